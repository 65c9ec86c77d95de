"""What the vocabulary says about a post before any label: does it name effects, or a medicine?"""

from functools import cache

import numpy as np

from neat.relevance.features.word_features import phrase_buckets
from neat.text.vocabulary import load_vocabulary

TYPICAL_FEATURES = 100
_COMPLAINTS = (
    "pain painful ache aching achy sore hurt stiff weak cramp swelling swollen numb burning"
)
_MEDICINE_WORDS = "med medication medicine drug pill dose mg mcg"


@cache
def cue_buckets() -> tuple[np.ndarray, np.ndarray]:
    """The word features that name an effect, and those that name a medicine."""
    vocabulary = load_vocabulary()
    effects = [word for item in vocabulary.effects.values() for word in (item.name, *item.phrases)]
    drugs = [word for item in vocabulary.drugs.values() for word in (item.name, *item.synonyms)]
    return (
        _with_plurals([*effects, *_COMPLAINTS.split()]),
        _with_plurals([*drugs, *_MEDICINE_WORDS.split(), "side effect"]),
    )


def _with_plurals(phrases: list[str]) -> np.ndarray:
    return phrase_buckets(phrases + [f"{phrase}s" for phrase in phrases])


def cue_columns(features: np.ndarray, effects: np.ndarray, medicines: np.ndarray) -> np.ndarray:
    """From each post's counts: its length, its density of effect words, whether it has one, and
    how long it goes on without naming a medicine."""
    size = (features + 10).astype(np.float32) / TYPICAL_FEATURES
    length = np.log(size)
    without_medicine = (medicines == 0) * (length + 1).clip(min=0)
    return np.column_stack([length, effects / (2 * np.sqrt(size)), effects > 0, without_medicine])
