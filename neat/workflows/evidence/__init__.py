"""What a drug's evidence is counted from, and what it says about itself."""
