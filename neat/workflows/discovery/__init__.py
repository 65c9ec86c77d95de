"""The discovery model's inputs, results and evaluations."""
