"""Second readers at work: asking a model, importing a file, comparing and teaching."""
