"""What word lists say of a post before any label: effects, medicines and personal experience."""

from functools import cache

import numpy as np
from scipy.sparse import csr_array

from neat.relevance.word_features import BUCKETS, phrase_buckets
from neat.text.vocabulary import load_vocabulary

TYPICAL_FEATURES = 100
_COMPLAINTS = (
    "pain painful ache aching achy sore hurt stiff weak cramp swelling swollen numb burning"
)
_MEDICINE_WORDS = "med medication medicine drug pill dose mg mcg"
# "I think", "I hope" and "I would" give an opinion, so a bare "I" does not count.
_AFTER_I = """
    have had was take took feel felt got get started stopped tried use used went noticed found did
    didnt couldnt eat ate quit switched lost gained developed experienced suffer also still
"""
_AFTER_MY = """
    doctor doc dr gp endo dose meds symptoms case experience body levels labs blood stomach last
    husband wife son daughter mom mum mother dad father
"""
_OTHERS = "ive|mine|myself|for me|gave me|made me|makes me|put me|helped me|im on|am on|been on"
_PERSONAL = [
    *(f"i {word}" for word in _AFTER_I.split()),
    *(f"my {word}" for word in _AFTER_MY.split()),
    *_OTHERS.split("|"),
]
# As in Dirkson et al. (2020).
EXPERIENCE_SHARE = 0.8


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


def shares_experience(words: csr_array) -> np.ndarray:
    """For each row of word features, whether it has a first-person phrase."""
    cues = np.zeros(BUCKETS, dtype=np.float32)
    cues[phrase_buckets(_PERSONAL)] = 1
    return words @ cues > 0


def mostly_experience(threads: np.ndarray, personal: np.ndarray) -> np.ndarray:
    """For each post, whether enough of its thread's posts are personal."""
    return (np.bincount(threads, personal) >= EXPERIENCE_SHARE * np.bincount(threads) - 1e-9)[
        threads
    ]
