"""What the labelling screens read and save besides answers and spans."""
