"""What is fitted beside the network: probabilities, suspects, names for spans, the first stage."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import vstack
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from neat.text.lexicon.names import Lexicon, effect_wordings
from neat.text.lexicon.word_lists import word_lists
from neat.text.mention_record import Reading, covering
from neat.text.reader.context import scan_post
from neat.text.reader.examples import LabelledPost
from neat.text.reader.first_stage import features, threshold_keeping
from neat.text.reader.layout import Choices
from neat.text.reader.model import Reader
from neat.text.reader.naming import Namer
from neat.text.reader.scoring import Judge
from neat.text.reader.spans import Span, named_drugs
from neat.text.reader.suspects import Features, Suspects
from neat.text.reader.windows import Window, Windower
from training.labels import DEVELOPMENT, TRAINING, Labelled

FEWEST_POSTS_WITH_WORD = 12
FEWEST_PAIRS_WITH_FEATURE = 5


def fit_calibration(reader: Reader, items: Sequence[LabelledPost]) -> dict[str, list[float]]:
    """A logistic regression for each kind of finding, from its evidence to whether it is right."""
    evidence_of: dict[float | None, tuple[str, Sequence[float]]] = {}

    def keep_all(kind: str, evidence: Sequence[float]) -> float:
        """A probability that lets the finding through, and by which its evidence is found again."""
        token = 0.5 + len(evidence_of) / 10**9
        evidence_of[token] = kind, evidence
        return token

    reader.decoder = reader.decoder._replace(calibrated=keep_all)
    judge, rows = Judge(reader.decoder.lexicon.vocabulary), defaultdict(list)
    for found, item in zip(reader.read([item.post for item in items]), items, strict=True):
        for token, right in _judged(judge, found, item.reading):
            kind, evidence = evidence_of[token]
            # Reviews are easier than threads. Only a report's evidence tells the two apart.
            if kind == "report" or not item.post.tagged_drugs:
                rows[kind].append((*evidence, right))
    fitted = {}
    for kind, table in ((kind, np.array(judged, dtype=float)) for kind, judged in rows.items()):
        model = LogisticRegression().fit(table[:, :-1], table[:, -1])
        fitted[kind] = np.append(model.coef_, model.intercept_).round(3).tolist()
    return fitted


def _judged(judge: Judge, found: Reading, labelled: Reading) -> Iterator[tuple[float | None, bool]]:
    for mention in found.mentions:
        under = covering(labelled.mentions, mention)
        if mention.kind == "coping":
            yield mention.probability, bool(under)
        elif mention.is_report and mention.drug:
            suspects = (each.drug for each in under if each.is_report)
            yield (
                mention.probability,
                any(judge.same_drug(mention.drug, d) for d in suspects),
            )
    for exposure in found.exposures:
        right = any(judge.same_drug(exposure.drug, each.drug) for each in labelled.exposures)
        yield exposure.probability, right


def fit_suspects(windower: Windower, labelled: Sequence[Labelled]) -> dict[str, float]:
    """From pairs of a report's suspect and another drug in its window: which is the suspect?"""
    judge = Judge(windower.lexicon.vocabulary)
    pairs = [
        pair
        for each in labelled
        if each.split == TRAINING and any(m.drug for m in each.item.reading.mentions)
        for window in windower.windows(each.item.post)
        for pair in _suspects_and_others(judge, window, each.item.reading)
    ]
    pairs_with = Counter(name for suspect, other in pairs for name in suspect | other)
    columns = DictVectorizer().fit(
        [{name: 1 for name, count in pairs_with.items() if count >= FEWEST_PAIRS_WITH_FEATURE}]
    )
    suspects, others = map(columns.transform, zip(*pairs, strict=True))
    model = LogisticRegression(C=0.05, fit_intercept=False, max_iter=500)
    model.fit(vstack([suspects - others, others - suspects]), np.repeat([1, 0], len(pairs)))
    weights = zip(columns.feature_names_, model.coef_[0].round(2).tolist(), strict=True)
    return {name: weight for name, weight in weights if weight}


def _suspects_and_others(
    judge: Judge, window: Window, labelled: Reading
) -> Iterator[tuple[Features, Features]]:
    blamed = defaultdict(list)
    for start, end, kind, _, _, drug, *_ in labelled.mentions:
        if kind == "effect" and drug and (tokens := window.tokens(start, end)):
            blamed[Span(start, end, tokens)].append(drug)
    suspects = Suspects(window, named_drugs(window))
    for effect, drugs in blamed.items():
        features = suspects.features(effect)
        right = [drug for drug in features if any(judge.same_drug(drug, d) for d in drugs)]
        others = [features[drug] for drug in features if drug not in right]
        yield from product((features[drug] for drug in right), others)


def fit_naming(
    lexicon: Lexicon, encoder: Path, choices: Choices, labelled: Sequence[Labelled]
) -> dict[str, np.ndarray]:
    """From the vocabulary's wordings and the labelled spans, each distinct pair counted once."""
    strategies = word_lists("strategies")["medicine"] | word_lists("strategies")["remedies"]
    named = {
        "effect": {
            *effect_wordings(lexicon.vocabulary).items(),
            *((e, e) for e in choices.effects),
        },
        "strategy": {
            (words, name) for name, known in strategies.items() for words in (name, *known)
        },
    }
    for item in (each.item for each in labelled if each.split == TRAINING):
        for start, end, kind, concept, *_ in item.reading.mentions:
            if concept and kind != "drug":
                words = " ".join(item.post.text[start:end].lower().split())
                named["effect" if kind == "effect" else "strategy"].add((words, concept))
    namer, fitted = Namer(encoder, {}), {}
    for question, pairs in named.items():
        answers = choices.answers[question]
        known = sorted((words, answers.index(name)) for words, name in pairs if name in answers)
        vectors = namer.vectors([words for words, _ in known])
        centre, spread = vectors.mean(axis=0), vectors.std(axis=0)
        model = LogisticRegression(C=0.03, max_iter=150)
        model.fit((vectors - centre) / spread, [answer for _, answer in known])
        weights = (model.coef_ / spread).astype(np.float16).astype(np.float32)
        fitted[question] = np.column_stack([weights, model.intercept_ - weights @ centre])
    return fitted


def fit_first_stage(lexicon: Lexicon, labelled: Sequence[Labelled]) -> dict[str, Any]:
    """Its threshold keeps 97% of the development posts with a report, and of those with a taker."""
    training = [each.item for each in labelled if each.split == TRAINING]
    rows = [features(scan_post(lexicon, item.post)) for item in training]
    posts_with = Counter(name for row in rows for name in row)
    common = [
        {n: v for n, v in row.items() if posts_with[n] >= FEWEST_POSTS_WITH_WORD} for row in rows
    ]
    wanted = [
        bool(item.reading.exposures)
        or any(m.is_report or m.kind == "coping" for m in item.reading.mentions)
        for item in training
    ]
    columns = DictVectorizer()
    model = LogisticRegression(C=1.5, fit_intercept=False, max_iter=500)
    model.fit(columns.fit_transform(common), wanted)
    weights = dict(zip(columns.feature_names_, model.coef_[0].round(3).tolist(), strict=True))
    settings = {"weights": weights, "threshold": 0.0}
    real = [e.item for e in labelled if e.split == DEVELOPMENT]
    reporting = [
        item.post for item in real if any(m.is_report and m.drug for m in item.reading.mentions)
    ]
    taking = [item.post for item in real if item.reading.exposures]
    threshold = min(threshold_keeping(posts, lexicon, settings) for posts in (reporting, taking))
    return settings | {"threshold": round(threshold, 4)}
