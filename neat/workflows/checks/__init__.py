"""The parts of a drug check. `neat.workflows.drug_check` is the way in."""
