"""Searching posts: the filters and the list of hits."""
