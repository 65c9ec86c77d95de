"""How often a check's intervals hold the truth, and how many checks they save.

    python -m benchmarks.drug_check --data DIR [--data DIR] [--rounds 100]

The reader reads the labelled posts that it was not trained on. Each post and drug stands for a
member, and the labels for a person's answer. Forums of 2,000 such members are drawn from them.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from neat.evidence.checks.answers import Answer
from neat.evidence.checks.estimates import Population, Sample
from neat.evidence.checks.sampling import Level, checking_order, stratum_of
from neat.evidence.statements import Kind, coded_effect, what_is_said
from neat.intervals import Z_95, Estimate, wilson
from neat.text.mention_record import NO_CONCEPT, Reading, Status
from neat.text.vocabulary import Vocabulary, load_vocabulary

MEMBERS = 2000
SIZES = (100, 300)
BANDS = {"5% or more": 0.05, "1 to 5%": 0.01, "under 1%": 0.0}
EFFECTS_A_BAND = 4  # in each round
LEVELS = {Kind.POSSIBLE: Level.POSSIBLE, Kind.REPORTS: Level.LIKELY, Kind.CLEAR: Level.CLEAR}
BLIND_SPOT = "blind spot"


class Member(NamedTuple):
    levels: dict[str, int]
    takes: bool
    discusses: bool
    truth: Answer


def members_of(pairs: Iterable[tuple[Any, Reading]], vocabulary: Vocabulary) -> Iterator[Member]:
    """Each pair is a labelled post and the reader's reading of it."""
    for labelled, found in pairs:
        post = labelled.item.post
        tags = [(drug, drug) for drug in post.tagged_drugs]
        said, true = (
            what_is_said(reading, tags, vocabulary, denied=False).topics
            for reading in (found, labelled.item.reading)
        )
        named = {
            coded_effect(mention.concept, vocabulary): Level.NAMED
            for mention in found.mentions
            if mention.kind == "effect" and mention.status != Status.QUOTED
        }
        for drug in sorted({topic.drug for topic in said}.union(post.thread_drugs[:1])):
            kinds = {topic.kind for topic in said if topic.drug == drug}
            levels = named | {
                topic.effect: level
                for kind, level in LEVELS.items()
                for topic in said
                if topic[:2] == (kind, drug)
            }
            takes = any(topic[:2] == (Kind.TAKES, drug) for topic in true)
            effects = frozenset(t.effect for t in true if t[:2] == (Kind.REPORTS, drug))
            yield Member(
                levels, Kind.TAKES in kinds, Kind.DISCUSSES in kinds, Answer(takes, effects)
            )


def checked(forum: Sequence[Member], size: int, rng: np.random.Generator, draws: int) -> Sample:
    strata = np.array([stratum_of(m.levels, takes=m.takes, discusses=m.discusses) for m in forum])
    order = checking_order(strata, rng.random(len(forum)))
    population = Population(strata[order].tolist(), [forum[at].levels for at in order])
    return Sample(population, [forum[at].truth for at in order[:size]], draws)


def plain_sample_for(width: float, share: float, takers: int, rng: np.random.Generator) -> float:
    """The members that a plain random sample needs for a Wilson interval of this mean width.

    It too is allowed the correction for a finite population.
    """
    sizes = np.geomspace(10, MEMBERS - 1, 40)
    drawn = np.maximum(1, np.round(sizes * takers / MEMBERS)).astype(int)
    reporting = round(share * takers)
    seen = rng.hypergeometric(reporting, takers - reporting, drawn, (50, len(drawn))) / drawn
    n = drawn / (1 - sizes / MEMBERS)
    widths = 2 * Z_95 * np.sqrt(seen * (1 - seen) / n + Z_95**2 / (4 * n**2)) / (1 + Z_95**2 / n)
    return float(np.interp(-width, -np.minimum.accumulate(widths.mean(axis=0)), sizes))


def true_overall(forum: Sequence[Member]) -> dict[str, float]:
    counted = [{e for e, level in m.levels.items() if level >= Level.LIKELY} for m in forum]
    right = sum(len(each & m.truth.effects) for each, m in zip(counted, forum, strict=True))
    takers = sum(m.truth.takes for m in forum)
    return {
        "takers": takers,
        "reporting": sum(bool(m.truth.effects) for m in forum) / takers,
        "precision": right / sum(map(len, counted)),
        "recall": right / sum(len(m.truth.effects) for m in forum),
    }


def with_blind_spot(forum: Sequence[Member], effect: str, rng: np.random.Generator) -> list[Member]:
    """The reader overlooks three in four of the mentions of one effect that it used to see."""
    return [
        m._replace(levels={e: level for e, level in m.levels.items() if e != effect})
        if effect in m.levels and rng.random() < 0.75
        else m
        for m in forum
    ]


def simulate(pool: Sequence[Member], size: int, rounds: int, draws: int) -> None:
    rng = np.random.default_rng(size)
    covered, by_model, needed, errors = (defaultdict(list) for _ in range(4))

    def holds(estimate: Estimate | None, truth: float) -> bool:
        return estimate is not None and estimate.low - 1e-9 <= truth <= estimate.high + 1e-9

    for _ in range(rounds):
        forum = [pool[at] for at in rng.integers(len(pool), size=MEMBERS)]
        sample, truth = checked(forum, size, rng, draws), true_overall(forum)
        overall, takers = sample.overall()._asdict(), int(truth["takers"])
        for name, value in truth.items():
            covered[name].append(holds(overall[name], value))
        reports = Counter(effect for m in forum for effect in m.truth.effects)
        shares = {e: reports[e] / takers for e in sample.effects if e not in NO_CONCEPT}
        model_takers, bands = sum(m.takes for m in forum), defaultdict(list)
        for effect, share in shares.items():
            members, _, _, added = sample.verdicts(effect)
            if members or added:  # otherwise no table has a row for it
                bands[next(band for band, least in BANDS.items() if share >= least)].append(effect)
        for band, effects in bands.items():
            for effect in rng.permutation(effects)[:EFFECTS_A_BAND].tolist():
                estimate, share = sample.share(effect), shares[effect]
                assert estimate
                covered[band].append(holds(estimate, share))
                by_model[band].append(
                    holds(wilson(sample.verdicts(effect)[0], model_takers), share)
                )
                errors[band].append(100 * (estimate.value - share))
                needed[band].append((estimate.high - estimate.low, share, takers))
        effect = str(rng.choice([e for e, share in shares.items() if share >= 0.01]))
        blind = checked(with_blind_spot(forum, effect, rng), size, rng, draws)
        if effect in blind.effects:
            covered[BLIND_SPOT].append(holds(blind.share(effect), shares[effect]))

    for name in filter(covered.get, (*BANDS, BLIND_SPOT, *truth)):
        held = covered[name]
        line = f"  {size} checks, {name:11} covers {np.mean(held):.1%} of {len(held):,}"
        if needed[name]:
            plain = np.median([plain_sample_for(*each, rng) for each in needed[name]])
            line += f"; the model alone {np.mean(by_model[name]):.0%}"
            line += f"; mean error {np.mean(errors[name]):+.2f} points"
            line += f"; a plain sample needs {plain:,.0f} ({plain / size:.1f} times)"
        print(line, flush=True)


def main() -> None:
    from neat.text.lexicon.names import Lexicon
    from neat.text.reader.model import Reader
    from neat.text.reader.weights import shipped_weights
    from training.labels import DEVELOPMENT, UNSEEN, load_labelled

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, action="append", required=True)
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument(
        "--draws", type=int, default=500, help="fewer than the product's, for speed"
    )
    options = parser.parse_args()
    lexicon = Lexicon(load_vocabulary())
    labelled, reader = load_labelled(lexicon, options.data), Reader(lexicon, shipped_weights())
    posts = [each for each in labelled if each.split in (DEVELOPMENT, UNSEEN)]
    pairs = list(zip(posts, reader.read([each.item.post for each in posts]), strict=True))
    for name in (DEVELOPMENT, "ozempic", UNSEEN):
        chosen = [pair for pair in pairs if name in (pair[0].split, pair[0].forum)]
        pool = list(members_of(chosen, lexicon.vocabulary))
        print(f"{name}: {len(pool):,} members from {len(chosen):,} posts")
        for size in SIZES:
            simulate(pool, size, options.rounds, options.draws)


if __name__ == "__main__":
    main()
