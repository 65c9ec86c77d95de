"""What the classifiers read in a post."""
