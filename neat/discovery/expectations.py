"""Puts a prediction into words: the family of drugs whose listed effects it is most like."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from neat.discovery.threads import Thread, effect_matrix

# A prediction is an expectation only this far above the effect's share of all drug threads.
MARGIN = 0.15
FEWEST_THREADS = 5
MOST_FAMILIES = 40
# To be given as a reason, a family must be this alike: more so if the thread names none of it.
LEAST_LIKENESS, LEAST_FOR_UNNAMED = 0.45, 0.8


class Family(NamedTuple):
    """A class of drugs, or a drug that stands alone, as the training threads discuss it."""

    name: str
    drugs: list[str]  # most discussed first; the class may be among them
    shares: Sequence[float]  # by effect, the share of its drugs that list it, by their threads


def drug_families(
    threads: Sequence[Thread],
    effects: list[str],
    family_of: Callable[[str], str],
    listed: Callable[[Iterable[str]], frozenset[str]],
) -> list[Family]:
    counts = Counter(drug for thread in threads for drug in sorted(thread.drugs) if listed([drug]))
    drugs = defaultdict(list)
    for drug, _ in counts.most_common():
        drugs[family_of(drug)].append(drug)
    families = []
    for name, own in list(drugs.items())[:MOST_FAMILIES]:
        weights = [counts[drug] for drug in own]
        if sum(weights) >= FEWEST_THREADS:
            rows = effect_matrix((listed([drug]) for drug in own), effects)
            families.append(Family(name, own, np.average(rows, 0, weights).round(2).tolist()))
    return families


def likenesses(
    probabilities: np.ndarray, prior: np.ndarray, families: Sequence[Family]
) -> np.ndarray:
    """How well a thread's probabilities correlate with each family's list.

    What any thread would show is taken out first: the base rates, and the rise of all effects
    together that comes with naming more drugs.
    """
    common = np.column_stack([np.ones_like(prior), prior, prior * (1 - prior)])
    columns = np.column_stack([probabilities, *(family.shares for family in families)])
    own = columns - common @ np.linalg.lstsq(common, columns)[0]
    own /= np.linalg.norm(own, axis=0).clip(min=1e-6)
    return own[:, 0] @ own[:, 1:]
