"""Keeping names and contact details out of what is stored and exported."""
