"""Synthetic, model-labelled posts that trained nothing, on which any reader can be scored."""

import hashlib
import json
from pathlib import Path

from neat.text.mention_record import Exposure, Mention, PostInContext, Reading
from neat.text.reader.examples import LabelledPost

SAMPLES = Path(__file__).with_name("samples.jsonl")


def sample_posts() -> list[LabelledPost]:
    posts = []
    for row in map(json.loads, SAMPLES.read_text(encoding="utf-8").splitlines()):
        post = {name: tuple(v) if isinstance(v, list) else v for name, v in row["post"].items()}
        reading = Reading(
            [Mention(**each) for each in row["mentions"]],
            [Exposure(**each) for each in row["exposures"]],
        )
        posts.append(LabelledPost(PostInContext(**post), reading))  # type: ignore[arg-type]
    return posts


def named_samples() -> dict[str, LabelledPost]:
    """A name changes with its post, so that a stored reading never meets another text."""
    return {
        f"sample-{hashlib.sha256(json.dumps(each.post).encode()).hexdigest()[:12]}": each
        for each in sample_posts()
    }
