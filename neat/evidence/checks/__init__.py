"""Checking a drug: which members to read, and what their answers say about all the others."""
