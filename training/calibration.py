"""What is fitted after the network: its probabilities, its names for spans, and its first stage."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import logit
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from neat.text.lexicon.names import Lexicon, effect_wordings
from neat.text.lexicon.word_lists import word_lists
from neat.text.mention_record import covering
from neat.text.reader.context import scan_post
from neat.text.reader.first_stage import features, threshold_keeping
from neat.text.reader.layout import Choices
from neat.text.reader.naming import Namer
from neat.text.reader.scoring import Judge, Pair
from training.labels import DEVELOPMENT, TRAINING, Labelled

# Under it, decoding keeps nearly every faint finding, and the network's own odds can be recovered.
LENIENT = 2.0
UNCALIBRATED = dict.fromkeys(("report", "coping", "takes"), (1.0, LENIENT))
FEWEST_POSTS_WITH_WORD = 12


def fit_calibration(judge: Judge, pairs: Sequence[Pair]) -> dict[str, tuple[float, float]]:
    """Platt's scaling of readings that were made under `UNCALIBRATED`."""
    rows = defaultdict(list)
    for found, labelled in pairs:
        for mention in found.mentions:
            if mention.kind == "coping":
                rows["coping"].append(
                    (mention.probability, bool(covering(labelled.mentions, mention)))
                )
            elif mention.is_report and mention.drug:
                hits = judge.hits(mention, labelled)
                if hits is not None:
                    rows["report"].append((mention.probability, bool(hits)))
        for exposure in found.exposures:
            right = any(judge.same_drug(exposure.drug, each.drug) for each in labelled.exposures)
            rows["takes"].append((exposure.probability, right))
    fitted = {}
    for kind, judged in rows.items():
        chances, right = np.array(judged, dtype=float).T
        model = LogisticRegression(C=100).fit(logit(chances)[:, None] - LENIENT, right)
        fitted[kind] = round(float(model.coef_[0, 0]), 3), round(float(model.intercept_[0]), 3)
    return fitted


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
