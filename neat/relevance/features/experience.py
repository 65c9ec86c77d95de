"""Whether a post shares personal experience, judged by its first-person phrases."""

import numpy as np
from scipy.sparse import csr_array

from neat.relevance.features.word_features import BUCKETS, phrase_buckets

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
PHRASES = [
    *(f"i {word}" for word in _AFTER_I.split()),
    *(f"my {word}" for word in _AFTER_MY.split()),
    *_OTHERS.split("|"),
]
# As in Dirkson et al. (2020).
EXPERIENCE_SHARE = 0.8


def shares_experience(words: csr_array) -> np.ndarray:
    """For each row of word features."""
    cues = np.zeros(BUCKETS, dtype=np.float32)
    cues[phrase_buckets(PHRASES)] = 1
    return words @ cues > 0


def mostly_experience(threads: np.ndarray, personal: np.ndarray) -> np.ndarray:
    """For each post, whether enough of its thread's posts are personal."""
    return (np.bincount(threads, personal) >= EXPERIENCE_SHARE * np.bincount(threads) - 1e-9)[
        threads
    ]
