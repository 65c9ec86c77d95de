"""Readers that users bring: a language model behind a chat server, or any extractor's file."""
