"""Forgetting a member, and removing posts with all that was made from them."""
