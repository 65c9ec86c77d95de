"""The project's files and the arrays that are kept beside its store."""
