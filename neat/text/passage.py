"""A post as the mention finder sees it: sentences, their words and the phrases found in them."""

from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from neat.text.lexicon.phrases import Hit


class Topic(NamedTuple):
    """What a thread is about: its drugs, and the effects that its first post puts down to one."""

    drugs: frozenset[str] = frozenset()
    reports: tuple[tuple[str, str], ...] = ()  # effect and drug
    is_review: bool = False  # a lone post that is filed under a drug is about that drug
    suspect: str | None = None  # the one drug that the first post blames or finds fault with
    first_post: str = ""


NO_TOPIC = Topic()


@dataclass(slots=True)
class Sentence:
    start: int
    text: str
    stems: list[str]
    hits: list[Hit]
    quoted: bool

    @property
    def drugs(self) -> set[str]:
        return {hit.concept for hit in self.hits if hit.kind == "drug" and hit.concept}


@dataclass(slots=True)
class Passage:
    """`drugs` are those that the writer names, outside quotes."""

    text: str
    sentences: list[Sentence]
    topic: Topic
    drugs: set[str]
    _word_starts: list[int] = field(default_factory=list, init=False, compare=False)

    @classmethod
    def of(cls, text: str, sentences: list[Sentence], topic: Topic) -> "Passage":
        named = (s.drugs for s in sentences if s.hits and not s.quoted)
        return cls(text, sentences, topic, set().union(*named))

    @property
    def drugs_discussed(self) -> set[str] | frozenset[str]:
        return self.drugs or self.topic.drugs

    def word_number(self, sentence: int, word: int) -> int:
        """A word's place in the whole post."""
        if not self._word_starts:
            self._word_starts = [0, *accumulate(len(each.stems) for each in self.sentences)]
        return self._word_starts[sentence] + word


class Finding(NamedTuple):
    """A hit in the sentence with this index, and what was concluded about it."""

    sentence: int
    hit: Hit
    status: str
    drug: str | None = None
    effect: str | None = None
    outcome: str | None = None
