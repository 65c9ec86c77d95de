"""Tables of the side effects that are already listed for each drug."""
