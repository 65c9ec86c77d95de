"""Everything that training takes besides the threads."""

from dataclasses import dataclass

from neat.discovery.network.word_vectors import WordVectors
from neat.progress import Progress, silent
from neat.text.encoders.sentence import DEFAULT_ENCODER


@dataclass(frozen=True)
class Settings:
    seed: int = 0
    # Validation holds out whole drugs, so that cut-offs suit drugs the model never saw.
    unseen_drugs: bool = False
    encoder: str = DEFAULT_ENCODER
    word_vectors: WordVectors | None = None  # by default the encoder's
    max_epochs: int = 15
    patience: int = 2
    threads_per_step: int = 16
    learning_rate: float = 0.003
    expertise_penalty: float = 1e-4  # lambda 1 of the paper's equation 7
    credibility_penalty: float = 1e-5  # lambda 2
    progress: Progress = silent
