"""The demo's members. Each has one medical history, so their posts agree with each other."""

import random
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import product

from neat.corpus.demo.phrasebook import material

UNRELIABLE_SHARE = 0.15
PLANTED_SHARE = 0.45  # of the reliable members who take a drug with a planted effect


@dataclass
class Experience:
    effect: str
    remedy: str | None  # what the member tried for it
    helped: bool
    told: bool = False


@dataclass
class Treatment:
    drug: str
    name: str  # what this member calls the drug
    dose: str
    experiences: list[Experience]
    started: datetime | None = None  # settled when the member first speaks of it

    def duration(self, now: datetime, rng: random.Random) -> str:
        if self.started is None:
            self.started = now - timedelta(days=rng.choice([12, 20, 35, 60, 100, 200, 400, 900]))
        days = (now - self.started).days
        for unit, length in (("years", 365), ("months", 30), ("weeks", 7)):
            if days >= 2 * length:
                return f"{days // length} {unit}"
        return "a week" if days >= 6 else "a few days"


@dataclass(eq=False)
class DemoMember:
    handle: str
    board: str
    reliable: bool
    activity: float
    casual: bool  # types without capitals or apostrophes
    onset: str  # how their illness began
    treatments: dict[str, Treatment]
    has_posted: bool = False


def make_members(count: int, rng: random.Random) -> list[DemoMember]:
    communities = material("communities")
    total = sum(community["size"] for community in communities.values())
    boards = [
        board
        for board, community in communities.items()
        for _ in range(max(8, round(count * community["size"] / total)))
    ]
    handles = _handles(len(boards), rng)
    return [_member(handle, board, rng) for handle, board in zip(handles, boards, strict=True)]


def pick_remedy(drug: str, effect: str, rng: random.Random) -> tuple[str, bool]:
    """Something to try for a drug's side effect, and whether it works this time."""
    about_drug, about_effect = material("drugs")[drug], material("effects")[effect]
    if rng.random() < 0.3:
        return rng.choice(about_effect["doubtful"]), rng.random() < 0.2
    remedies = about_effect["helps"] + 2 * about_drug.get("remedies", {}).get(effect, [])
    suitable = [remedy for remedy in remedies if remedy not in about_drug.get("unsuitable", [])]
    return rng.choice(suitable), rng.random() < 0.85


def usual_effects(drug: str) -> list[str]:
    about = material("drugs")[drug]
    return about["effects"] + ([about["planted"]] if "planted" in about else [])


def _handles(count: int, rng: random.Random) -> list[str]:
    words = material("moves")
    pairs = list(product(words["handle_start"], words["handle_end"]))
    rng.shuffle(pairs)
    handles = []
    for place in range(count):
        lap, index = divmod(place, len(pairs))
        number = 100 + lap if lap else rng.choice(["", "", rng.randrange(2, 100)])
        handles.append(rng.choice(["", "_"]).join(pairs[index]) + str(number))
    return handles


def _member(handle: str, board: str, rng: random.Random) -> DemoMember:
    community = material("communities")[board]
    reliable = rng.random() > UNRELIABLE_SHARE
    first, *others = community["regimen"]
    drugs = [rng.choice(first), *(rng.choice(group) for group in others if rng.random() < 0.65)]
    return DemoMember(
        handle=handle,
        board=board,
        reliable=reliable,
        activity=min(rng.lognormvariate(0, 1.4), 30),
        casual=rng.random() < 0.12,
        onset=rng.choice(community["onset"]),
        treatments={drug: _treatment(drug, reliable, rng) for drug in drugs},
    )


def _treatment(drug: str, reliable: bool, rng: random.Random) -> Treatment:
    about = material("drugs")[drug]
    experiences = []
    for effect in _true_effects(drug, rng) if reliable else _foreign_effects(drug, rng):
        remedy, helped = pick_remedy(drug, effect, rng) if rng.random() < 0.6 else (None, False)
        experiences.append(Experience(effect, remedy, helped))
    return Treatment(drug, rng.choice(about["names"]), rng.choice(about["doses"]), experiences)


def _true_effects(drug: str, rng: random.Random) -> list[str]:
    about = material("drugs")[drug]
    effects = [e for rank, e in enumerate(about["effects"]) if rng.random() < 0.6 * 0.7**rank]
    if "planted" in about and rng.random() < PLANTED_SHARE:
        effects.append(about["planted"])
    return effects


def _foreign_effects(drug: str, rng: random.Random) -> list[str]:
    foreign = [effect for effect in material("effects") if effect not in usual_effects(drug)]
    return rng.sample(foreign, rng.randint(2, 4))
