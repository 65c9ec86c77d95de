"""Says from a post's words alone whether the network should read it, and how soon."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from neat.text.lexicon.names import Lexicon
from neat.text.mention_record import PostInContext
from neat.text.reader.context import Scanned, scan_post

BRIEF_WORDS = 25


class FirstStage:
    """A logistic regression on `features`, for posts with a report, coping or an exposure."""

    def __init__(self, settings: Mapping[str, Any]) -> None:
        self._weights: dict[str, float] = settings["weights"]
        self._threshold: float = settings["threshold"]

    def chance(self, scanned: Scanned) -> float:
        weights = self._weights
        odds = sum(
            weights[name] * value for name, value in features(scanned).items() if name in weights
        )
        return 1 / (1 + math.exp(-max(odds, -30)))

    def priority(self, scanned: Scanned) -> float | None:
        """From 0 to 1, or None for a post that can be skipped."""
        if not scanned.stems:
            return None
        chance = self.chance(scanned)
        # A brief post costs next to nothing, and "no nausea" deserves its status.
        is_brief = scanned.names and len(scanned.stems) <= BRIEF_WORDS
        return round(chance, 4) if chance >= self._threshold or is_brief else None


def threshold_keeping(
    posts: Sequence[PostInContext], lexicon: Lexicon, settings: Mapping[str, Any]
) -> float:
    """The highest threshold that skips at most three in a hundred of these posts."""
    stage = FirstStage(settings)
    chances = sorted(stage.chance(scan_post(lexicon, post)) for post in posts)
    return chances[len(chances) * 3 // 100]


def features(scanned: Scanned) -> dict[str, float]:
    """The post's word stems, and facts whose names no stem can have."""
    post, stems = scanned.post, set(scanned.stems)
    kinds = {name.kind for name in scanned.names}
    nearby = bool(post.tagged_drugs or post.thread_drugs or scanned.board_names_drug)
    drug = "named" if "drug" in kinds else "nearby" if nearby else "nowhere"
    facts = [
        f"drug {drug}",
        f"drug {drug}, effect {'effect' in kinds}",
        f"drug {drug}, first person {not stems.isdisjoint(('i', 'me', 'my'))}",
        f"drug {drug}, length {min(len(scanned.stems).bit_length(), 9)}",
        f"drug {drug}, own {bool(post.own_drugs)}",
        f"tagged {bool(post.tagged_drugs or scanned.board_names_drug)}",
    ]
    # Under a square root, a long post's many words would drown its one telling sentence.
    return dict.fromkeys(stems, (len(stems) + 10) ** -0.25) | dict.fromkeys(facts, 1.0)
