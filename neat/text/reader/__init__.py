"""The trained reader: from a post in its context to reports, coping and exposures."""
