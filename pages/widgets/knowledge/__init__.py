"""Parts of the Vocabulary screen."""
