"""Protocols and measures for side-effect discovery."""
