"""From a table's columns and cells to the fields of a post."""
