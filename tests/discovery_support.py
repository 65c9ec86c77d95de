"""A made-up forum in which each of three drugs has its own words and effects."""

import zlib

import numpy as np

from neat.discovery.settings import Settings
from neat.discovery.threads import ThreadBuilder
from neat.text.mention_record import Mention

LISTED = {
    "alphazine": frozenset({"nausea", "rash", "headache"}),
    "betamycin": frozenset({"nausea", "tremor", "insomnia"}),
    "gammaprol": frozenset({"nausea", "cough", "dizziness"}),
}
TOPICS = {
    "alphazine": ["skin", "cream", "itchy", "sun"],
    "betamycin": ["night", "mood", "worry", "bed"],
    "gammaprol": ["heart", "pressure", "stairs", "pulse"],
}
FILLER = ["doctor", "week", "today", "morning", "tablet", "friend", "hope"]
EFFECTS = sorted(frozenset().union(*LISTED.values()))
BUILDER = ThreadBuilder(LISTED, LISTED.get)


def fixed_vectors(words):
    rngs = [np.random.default_rng(zlib.crc32(word.encode())) for word in words]
    return np.array([rng.normal(size=12) for rng in rngs], dtype=np.float32)


SETTINGS = Settings(word_vectors=fixed_vectors, max_epochs=6, learning_rate=0.01)


def make_post(text, member=1, post_id=0):
    spans, start = [], 0
    for word in text.split(" "):
        if word in LISTED or word in EFFECTS:
            kind = "drug" if word in LISTED else "effect"
            spans.append(Mention(start, start + len(word), kind, word))
        start += len(word) + 1
    return BUILDER.post(post_id, member, text, spans)


def make_threads(count=90, seed=0):
    """Thirty members, ten to a drug. Each thread has two posts that name its drug."""
    rng, threads = np.random.default_rng(seed), []
    for number in range(count):
        drug, posts = list(LISTED)[number % 3], []
        for member in 10 * (number % 3) + 1 + rng.choice(10, 2, replace=False):
            words = [drug, rng.choice(sorted(LISTED[drug]))]
            words += [*rng.choice(TOPICS[drug], 3), *rng.choice(FILLER, 4)]
            posts.append(make_post(" ".join(rng.permutation(words)), int(member)))
        threads.append(BUILDER.thread(1000 * seed + number, posts))
    return threads
