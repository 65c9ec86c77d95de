"""Parts of the screens about predictions, members and clusters."""
