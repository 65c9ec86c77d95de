"""Which drug an effect is put down to. Naming both in one post is never enough."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from neat.text.cue_rules import CueRules, Outline
from neat.text.lexicon.phrases import Hit
from neat.text.lexicon.words import WordReader
from neat.text.passage import Passage, Sentence

_FARTHEST = 8  # sentences
_PRONOUN_REACH = 2  # sentences that "it" can point back over
_MEDICINE_REACH = 4  # ... and "this drug"
# A name that the vocabulary lacks, or no name at all: "taking Jardance", "a new BP med".
_UNKNOWN_MEDICINE = re.compile(
    r"\b(?:tak(?:e|ing)|took|started|tried|prescribed) ([A-Z][a-z]{4,})"
    r"|\b(?:an?|another) (?:\w+ ){0,2}(med|medication|medicine|drug)\b"
)
VAGUE_EFFECTS = ("pain", "feeling unwell")  # too common for anything but a stated link


class Link(NamedTuple):
    """`blamed`: the writer says that the drug caused the effect, not just that it came after."""

    drug: str | None = None
    blamed: bool = False


class Attribution:
    def __init__(self, cues: CueRules, reader: WordReader) -> None:
        self._rules, self._stem = cues.rules, reader.stem
        self._other_medicines = reader.stem_set(" ".join(cues.words("other_medicine")))
        self._other_causes = reader.stem_set(" ".join(cues.words("other_cause")))
        self._still_on_drug = reader.stem_set(" ".join(cues.words("still_on_drug")))

    def link(self, passage: Passage, index: int, outline: Outline, position: int) -> Link:
        """What its own sentence says about the effects at a position of the outline."""
        if not passage.drugs_discussed:
            return Link()
        view, sentence = outline.view(position), passage.sentences[index]
        if sentence.drugs:
            if match := self._rules["blames_drug"].match(view):
                return Link(_named(outline.drugs_in(match, position)), blamed=True)
            match = self._rules["follows_drug"].match(view)
            if match and not self._rules["predates"].match(view):
                return Link(_named(outline.drugs_in(match, position)))
        last_drug = partial(self._last_drug, passage, index, outline.groups[position][0].first)
        if self._rules["blames_medicine"].match(view):
            drug = last_drug(_MEDICINE_REACH, self._names_other_medicine)
            return Link(drug, blamed=drug is not None)
        if self._rules["lists_side_effects"].match(view):
            return Link(last_drug(_MEDICINE_REACH, self.names_other_cause))
        if self._rules["blames_it"].match(view) and outline.groups[position][0].concept != "pain":
            drug = last_drug(_PRONOUN_REACH, self.names_other_cause)
            return Link(drug, blamed=drug is not None)
        return Link()

    def names_other_cause(self, sentence: Sentence) -> bool:
        is_named = not self._other_causes.isdisjoint(sentence.stems)
        return is_named or self._names_other_medicine(sentence)

    def _names_other_medicine(self, sentence: Sentence) -> bool:
        if not self._other_medicines.isdisjoint(sentence.stems):
            return True
        unknown = () if sentence.drugs else _UNKNOWN_MEDICINE.finditer(sentence.text)
        return any(self._stem((m[1] or m[2]).lower()) in sentence.stems for m in unknown)

    def _last_drug(
        self, passage: Passage, index: int, word: int, reach: int, rival: Callable[[Sentence], bool]
    ) -> str | None:
        """The drug named last before a word, or else the thread's, if it is still the subject."""
        lead = _before(passage.sentences[index], word)
        for earlier in reversed([*passage.sentences[max(0, index - _FARTHEST) : index], lead]):
            if reach < 0 or rival(earlier):
                return None
            if earlier.drugs:
                return only(earlier.drugs)
            reach -= self._still_on_drug.isdisjoint(earlier.stems)
        in_reach = reach >= 0 and index <= _FARTHEST
        topic = passage.topic
        of_thread = {topic.suspect} if topic.suspect else topic.drugs
        return only(passage.drugs | of_thread) if in_reach else None


def only(names: Collection[str | None]) -> str | None:
    return next(iter(names)) if len(names) == 1 else None


def _before(sentence: Sentence, word: int) -> Sentence:
    hits = [hit for hit in sentence.hits if hit.first < word]
    return replace(sentence, stems=sentence.stems[:word], hits=hits)


def _named(drugs: Sequence[Hit]) -> str | None:
    return only({hit.concept for hit in drugs})
