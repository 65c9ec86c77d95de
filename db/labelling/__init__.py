"""Queries on people's answers, spans and checks, and on their history."""
