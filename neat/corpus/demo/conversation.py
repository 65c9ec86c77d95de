"""One thread while it is being written: who speaks, when, to whom, and how they are thanked."""

import random
from collections import ChainMap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from neat.corpus.demo.members import DemoMember, Experience
from neat.corpus.demo.phrasebook import Phrasebook, material


@dataclass(eq=False)
class DemoPost:
    author: DemoMember
    created_at: datetime
    text: str
    thanks: int
    parent: "DemoPost | None"


class Conversation:
    def __init__(
        self, members: Sequence[DemoMember], start: datetime, book: Phrasebook, rng: random.Random
    ) -> None:
        self.members = members
        self.book = book
        book.start_thread()
        self.rng = rng
        self.now = start
        self.board = ""
        self.title = ""
        self.drug = ""  # the drug under discussion, if any
        self.subject: dict[str, Any] = {}  # phrases that hold for the whole thread
        self.posts: list[DemoPost] = []

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def new_voice(self, fits: Callable[[DemoMember], object] = bool) -> DemoMember | None:
        """A member who has not spoken here yet; active members speak more often."""
        spoken = {post.author for post in self.posts}
        candidates = [member for member in self.members if member not in spoken and fits(member)]
        if not candidates:
            return None
        return self.rng.choices(candidates, [member.activity for member in candidates])[0]

    def neighbour(self, fits: Callable[[DemoMember], object] = bool) -> DemoMember | None:
        """As `new_voice`, among the members of this board."""
        return self.new_voice(lambda member: member.board == self.board and fits(member))

    def open(
        self, author: DemoMember, title: str, template: str, about: Experience | None
    ) -> DemoPost:
        self.board = self.board or author.board
        self.title = self.word(author, title, about)
        return self.say(author, template, about=about, worth=1)

    def say(
        self,
        author: DemoMember,
        template: str,
        *,
        to: DemoPost | None = None,
        about: Experience | None = None,
        worth: float = 0.5,
    ) -> DemoPost:
        """Add a post that earns `worth` thanks on average, fewer if its author is unreliable."""
        if self.posts:
            self.now += timedelta(minutes=2 + round(self.rng.expovariate(1 / 200)))
        text = self.word(author, template, about)
        if author.casual:
            text = text.lower().replace("'", "").removesuffix(".")
        thanks = round(self.rng.expovariate(1) * worth * (1 if author.reliable else 0.45))
        parent = to or (self.posts[0] if self.posts else None)
        self.posts.append(DemoPost(author, self.now, text, thanks, parent))
        author.has_posted = True
        return self.posts[-1]

    def word(self, author: DemoMember, template: str, about: Experience | None) -> str:
        phrases = ChainMap(
            self._own_facts(author),
            _experience_phrases(about) if about else {},
            self.subject,
            material("communities")[author.board],
            material("moves"),
        )
        return self.book.write(template, phrases, past=bool(about and about.helped))

    def _own_facts(self, author: DemoMember) -> dict[str, Any]:
        facts = {"onset": author.onset, "drug": self.drug}
        if treatment := author.treatments.get(self.drug):
            duration = treatment.duration(self.now, self.rng)
            facts |= {"drug": treatment.name, "dose": treatment.dose, "duration": duration}
        return facts


def _experience_phrases(experience: Experience) -> dict[str, Any]:
    story = "" if not experience.remedy else "{worked}." if experience.helped else "{failed}."
    remedy = {"remedy": experience.remedy, "remedy_story": story}
    return material("effects")[experience.effect] | remedy
