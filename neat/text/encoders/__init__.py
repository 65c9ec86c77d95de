"""Pretrained encoders, and the ways to run them."""
