"""Members' expertise, clusters and credibility."""
