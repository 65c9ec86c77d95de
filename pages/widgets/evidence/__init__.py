"""Parts of the Drugs and Signals screens."""
