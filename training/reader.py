"""Rebuild the reader's weights: python -m training.reader --data DIR [--data DIR] --work DIR

It takes about two hours on one core. With --score, it only scores the weights in the package, on
the development threads and on the forum that is set aside.
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path

from safetensors.numpy import save_file

from neat.text.encoders.files import REVISIONS, WEIGHTS_FILE, model_folder
from neat.text.lexicon.names import Lexicon
from neat.text.reader.context import named_reading, scan_post
from neat.text.reader.first_stage import FirstStage
from neat.text.reader.model import Reader
from neat.text.reader.scoring import Judge, describe
from neat.text.reader.weights import SHIPPED, Weights, file_digest, packed, shipped_weights
from neat.text.reader.windows import Windower
from neat.text.vocabulary import load_vocabulary
from training.calibration import fit_calibration, fit_first_stage, fit_naming, fit_suspects
from training.labels import DEVELOPMENT, TRAINING, UNSEEN, Labelled, load_labelled
from training.stages import STAGES, trained_network

ENCODER = "intfloat/e5-small-v2"


def build(lexicon: Lexicon, labelled: Sequence[Labelled], work: Path, output: Path) -> None:
    encoder = model_folder(ENCODER)
    windower = Windower(encoder, lexicon)
    network, choices = trained_network(encoder, windower, labelled, work)
    card = {
        "encoder": ENCODER,
        "revision": REVISIONS[ENCODER],
        "encoder_digest": file_digest(encoder / WEIGHTS_FILE),
        "posts": sum(each.split == TRAINING for each in labelled),
        "stages": [vars(schedule) for schedule in STAGES.values()],
        "effects": choices.effects,
        "strategies": choices.strategies,
        "first_stage": fit_first_stage(lexicon, labelled),
        "suspects": fit_suspects(windower, labelled),
        "calibration": {},
    }
    weights = packed(
        network.learned(), fit_naming(lexicon, encoder, choices, labelled), encoder, card
    )
    items = [e.item for e in labelled if e.split == DEVELOPMENT and e.forum != "vaccine"]
    calibrated = {**weights.card, "calibration": fit_calibration(Reader(lexicon, weights), items)}
    save_file(dict(weights.arrays or {}), output, {"card": json.dumps(calibrated)})


def score(lexicon: Lexicon, labelled: Sequence[Labelled], weights: Weights) -> None:
    judge, reader = Judge(lexicon.vocabulary), Reader(lexicon, weights)
    first_stage = FirstStage(weights.card["first_stage"])
    for split in (DEVELOPMENT, UNSEEN):
        items = [each.item for each in labelled if each.split == split]
        scanned = [scan_post(lexicon, item.post) for item in items]
        read = reader.read([item.post for item in items])
        found = [
            named_reading(lexicon, post) if first_stage.priority(post) is None else reading
            for post, reading in zip(scanned, read, strict=True)
        ]
        pairs = [(reading, item.reading) for reading, item in zip(found, items, strict=True)]
        detailed = [pair for pair, item in zip(pairs, items, strict=True) if item.detailed]
        every_post = judge.scores([(a, b) for a, (_, b) in zip(read, pairs, strict=True)])
        print(f"\n{split}: {len(items):,} posts, {len(detailed):,} with details")
        for name, scores in (judge.scores(pairs) | judge.details(detailed)).items():
            print(describe(name, scores))
        print(describe("no first stage", every_post["reports"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, action="append", required=True)
    parser.add_argument("--work", type=Path, default=Path("build/reader"))
    parser.add_argument("--score", action="store_true")
    options = parser.parse_args()
    lexicon = Lexicon(load_vocabulary())
    labelled = load_labelled(lexicon, options.data)
    if not options.score:
        options.work.mkdir(parents=True, exist_ok=True)
        build(lexicon, labelled, options.work, SHIPPED)
    score(lexicon, labelled, shipped_weights())


if __name__ == "__main__":
    main()
