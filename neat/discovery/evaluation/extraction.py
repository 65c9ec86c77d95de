"""The paper's extraction test: of the effects that a thread names, pick those that are listed.

Every ranking method keeps as many as the paper's attention did, two a thread on average. That
cut-off belongs to this test. What a screen highlights is never filtered by what is listed.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from neat.discovery.baselines import PriorModel
from neat.discovery.evaluation.trials import Trial
from neat.discovery.highlights import Attended
from neat.discovery.models import fit_model
from neat.discovery.threads import DiscoveryPost, Thread, posts_of
from neat.discovery.variants import DEFAULT, PRIOR
from neat.text.mention_record import NO_CONCEPT

LEXICON = "lexicon"
KEPT_PER_THREAD = 2
STEM = 4

Extracted = list[list[str]]  # for each test thread


class ExtractionTrial(NamedTuple):
    trial: Trial
    candidates: Extracted  # what lexicon tagging finds


def mentioned(thread: Thread) -> list[str]:
    return sorted(
        {m.concept for post in thread.posts for m in post.mentions if m.concept} - {*NO_CONCEPT}
    )


def run_extraction(task: ExtractionTrial) -> dict[str, Extracted]:
    """What each of the model's methods extracts."""
    (name, fold, effects, settings), candidates = task
    unseen = [thread.unlabelled() for thread in fold.test]
    if name == PRIOR:
        shares = _of_candidates(
            PriorModel.fit(fold.training, effects).predict(unseen), effects, candidates
        )
        return {f"{LEXICON}-{PRIOR}": keep_best(candidates, shares)}
    probabilities, attended = fit_model(name, fold.training, effects, settings).read(unseen)
    by_post = map(_word_strengths, posts_of(unseen), attended)
    attention = [
        _attention_on(found, thread.posts, [next(by_post) for _ in thread.posts])
        for thread, found in zip(unseen, candidates, strict=True)
    ]
    extracted = {f"{name}-attention": keep_best(candidates, attention)}
    if name == DEFAULT:
        extracted[name] = keep_best(candidates, _of_candidates(probabilities, effects, candidates))
    return extracted


def keep_best(candidates: Extracted, scores: Sequence[np.ndarray]) -> Extracted:
    """Each thread's best candidate, then the best of the rest until the allowance is spent."""
    kept: Extracted = [[] for _ in candidates]
    rest = []
    for row, (names, values) in enumerate(zip(candidates, scores, strict=True)):
        order = np.argsort(-values, kind="stable")
        kept[row] += [names[number] for number in order[:1]]
        rest += [(-values[n], rank, row, names[n]) for rank, n in enumerate(order[1:])]
    for _, _, row, name in sorted(rest)[: (KEPT_PER_THREAD - 1) * sum(map(bool, kept))]:
        kept[row].append(name)
    return kept


def extraction_figures(extracted: Extracted, threads: Sequence[Thread]) -> dict[str, float]:
    """Precision is the mean over the threads from which anything was extracted."""
    sizes = np.array([len(names) for names in extracted])
    correct = np.array(
        [len(t.effects.intersection(names)) for t, names in zip(threads, extracted, strict=True)]
    )
    shares = correct[sizes > 0] / sizes[sizes > 0]
    return {
        "precision": float(shares.mean()) if len(shares) else 0.0,
        "coverage": float((sizes > 0).mean()),
        "correct": int(correct.sum()),
        "extracted": int(sizes.sum()),
    }


def words_naming(effect: str, post: DiscoveryPost) -> np.ndarray:
    """The words of its recognised mentions. Another tagger gives no positions, so for its names
    these are the words that begin as one of the name's words does."""
    spans = [post.words_in(*span[:2]) for span in post.mentions if span.concept == effect]
    if spans:
        return np.logical_or.reduce(spans)
    stems = {word[:STEM] for word in effect.split()}
    return np.array([word[:STEM] in stems for word in post.words], dtype=bool)


def side_by_side(thread: Thread, extracted: Mapping[str, list[str]]) -> dict[str, object]:
    """The post that names most of a thread's extracted effects, and who extracted each."""
    names = sorted(set().union(*extracted.values()))
    post = max(thread.posts, key=lambda p: len({s.concept for s in p.mentions} & set(names)))
    return {
        "thread_id": thread.id,
        "post_id": post.id,
        "effects": [
            {
                "effect": name,
                "listed": name in thread.effects,
                "methods": [method for method, found in extracted.items() if name in found],
                "words": post.bounds[words_naming(name, post)],
            }
            for name in names
        ],
    }


def _of_candidates(rows: np.ndarray, effects: list[str], candidates: Extracted) -> list[np.ndarray]:
    column = {effect: number for number, effect in enumerate(effects)}
    return [
        np.array([row[column[name]] if name in column else 0.0 for name in names])
        for row, names in zip(rows, candidates, strict=True)
    ]


def _word_strengths(post: DiscoveryPost, attended: Attended) -> np.ndarray:
    """Each word of an attended phrase gets the phrase's strength."""
    strengths = np.zeros(len(post.words))
    for (start, end), strength in zip(*attended, strict=True):
        strengths[post.words_in(start, end)] = strength
    return strengths


def _attention_on(
    names: list[str], posts: list[DiscoveryPost], strengths: list[np.ndarray]
) -> np.ndarray:
    """The strongest attention on each effect. One that cannot be found gets the others' median."""
    every = np.concatenate(strengths)
    places = [np.concatenate([words_naming(name, post) for post in posts]) for name in names]
    found = [every[place].max() for place in places if place.any()]
    typical = np.median(found) if found else 1.0
    return np.array([every[place].max() if place.any() else typical for place in places])
