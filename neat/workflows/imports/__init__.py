"""The steps of an import, from an upload to published posts."""
