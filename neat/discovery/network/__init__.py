"""The NEAT network, its inputs and its training."""
