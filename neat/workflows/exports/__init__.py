"""Rows, files and downloads of the project's exports."""
