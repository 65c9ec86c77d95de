"""Training, keeping and applying the post classifiers."""
