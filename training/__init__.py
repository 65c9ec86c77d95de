"""Rebuilds the weights that NEAT ships. See docs/reader.md."""
