"""Finding the vocabulary's names in a text, however they are spelt."""
