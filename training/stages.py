"""Trains the shipped reader's network, stage by stage. A finished stage is kept and not redone."""

import json
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from neat.progress import Progress
from neat.text.lexicon.word_lists import word_lists
from neat.text.mention_record import NO_CONCEPT, UNCODED
from neat.text.reader.examples import examples_of
from neat.text.reader.layout import Choices, Hint
from neat.text.reader.network import ReaderNetwork
from neat.text.reader.training import Schedule, train
from neat.text.reader.windows import Windower
from training.labels import SYNTHETIC, TRAINING, Labelled
from training.variation import Swapper

# Stage n learns from the labels of rounds 0 to n. Later rounds were chosen by earlier stages.
STAGES = {
    1: Schedule(1_700_000, learning_rate=1.5e-4, seed=1),
    2: Schedule(2_300_000, learning_rate=1.3e-4, batch_tokens=2048, seed=2),
    3: Schedule(2_650_000, learning_rate=1e-4, batch_tokens=2048, seed=3),
}
# Reviews are dense with reports, and far easier than threads.
WEIGHTS = {"reviews": 0.35, "supplements": 0.45, "vaccine": 0.5, SYNTHETIC: 1.0}
# A window without findings teaches most if it names a drug and an effect all the same.
NEAR_MISS, PLAIN_MISS = 0.7, 0.2


def trained_network(
    encoder: Path, windower: Windower, labelled: Sequence[Labelled], work: Path
) -> tuple[ReaderNetwork, Choices]:
    choices = _choices(windower, work / "stage-1.safetensors")
    torch.manual_seed(0)
    network = ReaderNetwork(encoder, choices)
    for stage, schedule in STAGES.items():
        path = work / f"stage-{stage}.safetensors"
        if path.exists():
            network.load(load_file(path))
            continue
        chosen = [each for each in labelled if each.split == TRAINING and each.round <= stage]
        examples = []
        for each in chosen:
            for example in examples_of(each.item, windower, choices):
                example.weight = WEIGHTS.get(each.forum, 1.0)
                if not example.has_findings:
                    is_near = example.hints[:, [Hint.DRUG, Hint.EFFECT]].any(axis=0).all()
                    example.weight *= NEAR_MISS if is_near else PLAIN_MISS
                examples.append(example)
        epoch = sum(example.weight * len(example.ids) for example in examples)
        print(
            f"Stage {stage}: {len(chosen):,} posts, {epoch:,.0f} tokens an epoch", file=sys.stderr
        )
        for layer in network.get_submodule("encoder.encoder.layer").children():
            # Inductor's patterns would bring back the fused attention, which trains slowly.
            layer.compile(dynamic=True, options={"pattern_matcher": False})
        vary = Swapper(windower, choices)
        train(network, choices, examples, schedule, vary=vary, progress=_every_minute())
        named = {"effects": choices.effects, "strategies": choices.strategies}
        save_file(network.learned(), path, {"choices": json.dumps(named)})
    # The mean of the last two stages is less sure of itself than either, and more often right.
    before, last = (load_file(work / f"stage-{stage}.safetensors") for stage in list(STAGES)[-2:])
    return network.load({name: (before[name] + last[name]) / 2 for name in last}), choices


def _choices(windower: Windower, first_stage: Path) -> Choices:
    if first_stage.exists():
        with safe_open(first_stage, "numpy") as file:
            named = json.loads(file.metadata()["choices"])
        return Choices(tuple(named["effects"]), tuple(named["strategies"]))
    strategies = word_lists("strategies")
    return Choices(
        (*NO_CONCEPT, *windower.lexicon.vocabulary.effects),
        (UNCODED, *strategies["medicine"], *strategies["remedies"]),
    )


def _every_minute() -> Progress:
    shown = 0.0

    def progress(step: str, done: int, total: int) -> None:
        nonlocal shown
        if time.monotonic() > shown + 60:
            shown = time.monotonic()
            print(f"{time.strftime('%X')} {step}: {done:,} of {total:,} tokens", file=sys.stderr)

    return progress
