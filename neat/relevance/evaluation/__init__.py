"""Cross-validation, measures and replayed labelling."""
