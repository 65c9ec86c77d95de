"""Attribution from the rest of a post and from its thread, where a sentence leaves it open.

The drug that was named last is the suspect. The more the writer says against it, the farther from
it an effect may stand, and the less the effect's own words have to say.
"""

import re
from bisect import bisect
from collections.abc import Iterator
from enum import Enum, auto
from operator import attrgetter
from typing import NamedTuple

from neat.text.attribution import VAGUE_EFFECTS, Attribution, only
from neat.text.cue_rules import Outline, built_in_rules
from neat.text.lexicon.word_lists import word_lists
from neat.text.lexicon.words import WordReader
from neat.text.passage import Finding, Passage, Sentence
from neat.text.vocabulary import Vocabulary

_BRIEF = 100  # words in a reply that keeps to the thread's subject
_OPENING = 6  # sentences
_CLOSE, _NEAR, _FAR = 20, 40, 80  # words from a drug to an effect


class Stance(Enum):
    """What the writer says about a drug. The first whose rule in `cues.toml` matches holds."""

    CLEARED = auto()
    FAULTED = auto()
    STARTED = auto()
    TAKEN = auto()
    NAMED = auto()


class Suspect(NamedTuple):
    drug: str | None  # None for a list of drugs
    stance: Stance
    sentence: int
    word: int  # counted from the start of the post
    asked: bool  # "could it be the Lipitor?", which points back to the effects before it


class Report(NamedTuple):
    """An effect that somebody had, and that its own sentence puts down to no drug."""

    effect: str | None
    sentence: int
    word: int  # where its list of effects starts, counted from the start of the post
    view: str


class Suspects:
    def __init__(self, vocabulary: Vocabulary, reader: WordReader, links: Attribution) -> None:
        self._cues, self._reader = built_in_rules(), reader
        self._rules, self._names_other_cause = self._cues.rules, links.names_other_cause
        self._doubt = re.compile("|".join(word_lists("cues")["doubts"]))
        self._overshoots = {
            (name, effect)
            for effect, classes in word_lists("cues")["overshoots"].items()
            for name, drug in vocabulary.drugs.items()
            if drug.drug_class in classes or name in classes
        }

    def of_thread(self, opening: Passage, findings: list[Finding]) -> str | None:
        """The one drug that a first post blames, finds fault with or wonders about."""
        blamed = {found.drug for found in findings if _is_grievance(found)}
        faulted = {s.drug for s in self._in(opening, findings) if s.stance == Stance.FAULTED}
        return only(blamed or faulted or {self._doubted_subject(opening)})

    def attributed(self, passage: Passage, findings: list[Finding]) -> list[Finding]:
        """The findings, with a drug for those open reports that the context settles."""
        if not (passage.drugs or passage.topic.drugs) or not any(map(_is_open, findings)):
            return findings
        suspects, done = list(self._in(passage, findings)), list[Finding]()
        for found in findings:
            drug = self._implied(passage, found, suspects, done) if _is_open(found) else None
            done.append(found._replace(drug=drug) if drug else found)
        return _with_repeats(done)

    def _implied(
        self, passage: Passage, found: Finding, suspects: list[Suspect], done: list[Finding]
    ) -> str | None:
        sentence, topic = passage.sentences[found.sentence], passage.topic
        if topic.is_review and (reviewed := only(topic.drugs | sentence.drugs)):
            return reviewed
        place = passage.word_number(found.sentence, found.hit.first)
        split = bisect(suspects, place, key=attrgetter("word"))
        last, after = (
            suspects[at] if 0 <= at < len(suspects) else None for at in (split - 1, split)
        )
        is_near = any(s and abs(place - s.word) <= _FAR for s in (last, after))
        in_reach = is_near or _is_answer(passage)
        if found.hit.concept in VAGUE_EFFECTS or not (in_reach or (done and done[-1].drug)):
            return None
        report = self._report(passage, found)
        if self._says("otherwise_explained", report):
            return None
        if self._says("follows_effect", report) and _is_attributed(done[-1]):
            return done[-1].drug
        if after and after.asked and after.word - place <= _CLOSE:
            return after.drug
        return self._by_last(passage, report, last)

    def _by_last(self, passage: Passage, report: Report, last: Suspect | None) -> str | None:
        between = passage.sentences[last.sentence if last else 0 : report.sentence + 1]
        if any(map(self._names_other_cause, between)):
            return None
        if last is None:
            return self._by_thread(passage, report)
        return last.drug if report.word - last.word <= self._reach(passage, last, report) else None

    def _by_thread(self, passage: Passage, report: Report) -> str | None:
        """A brief reply that names no other drug speaks of the one that the thread blames."""
        topic = passage.topic
        if not _is_answer(passage) or not passage.drugs <= {topic.suspect}:
            return None
        same = (report.effect, topic.suspect) in topic.reports
        told = self._says("is_new", report) or self._says("called_side_effect", report)
        return topic.suspect if same or told else None

    def _reach(self, passage: Passage, suspect: Suspect, report: Report) -> int:
        """How many words after a drug an effect may stand, to be put down to it."""
        if suspect.stance == Stance.CLEARED:
            return 0
        if self._says("called_side_effect", report):
            return _FAR
        if (suspect.drug, report.effect) in self._overshoots:
            return _NEAR if self._says("own_overshoot", report) else 0
        is_new, started = self._says("is_new", report), suspect.stance == Stance.STARTED
        if suspect.stance == Stance.FAULTED:
            return _NEAR if is_new else _CLOSE
        if is_new and suspect.drug == self._doubted_subject(passage):
            return _FAR
        if suspect.stance == Stance.NAMED or not self._has_doubts(passage, suspect, report):
            return _CLOSE if started and is_new else 0
        if is_new:
            return _NEAR
        return _CLOSE if started or _is_answer(passage) else 0

    def _has_doubts(self, passage: Passage, suspect: Suspect, report: Report) -> bool:
        """Whether side effects are the subject: of the thread, the title or the words around."""
        if _is_answer(passage) and suspect.drug == passage.topic.suspect:
            return True
        around = passage.sentences[suspect.sentence : report.sentence + 2]
        return self._wonders(passage.sentences[:1] + around)

    def _doubted_subject(self, passage: Passage) -> str | None:
        """The only drug of a post that opens with it and wonders about side effects."""
        opens = any(sentence.drugs for sentence in passage.sentences[:1])
        return (
            only(passage.drugs) if opens and self._wonders(passage.sentences[:_OPENING]) else None
        )

    def _wonders(self, sentences: list[Sentence]) -> bool:
        return any(self._doubt.search(sentence.text.lower()) for sentence in sentences)

    def _in(self, passage: Passage, findings: list[Finding]) -> Iterator[Suspect]:
        """Each naming of a drug, or of a list of drugs, in reading order."""
        blamed = {(found.sentence, found.drug) for found in findings if _is_grievance(found)}
        for index, sentence in enumerate(passage.sentences):
            if sentence.quoted or not sentence.hits or not sentence.drugs:
                continue
            outline = self._outline(sentence)
            for position, hits in outline.groups.items():
                if hits[0].kind == "drug":
                    drug, view = only({hit.concept for hit in hits}), outline.view(position)
                    stance = Stance.FAULTED if (index, drug) in blamed else self._stance(view)
                    asked = self._rules["drug_suspected"].match(view) is not None
                    word = passage.word_number(index, hits[0].first)
                    yield Suspect(drug, stance, index, word, asked)

    def _stance(self, view: str) -> Stance:
        stated = (stance for stance in Stance if stance != Stance.NAMED)
        matching = (s for s in stated if self._rules[f"drug_{s.name.lower()}"].match(view))
        return next(matching, Stance.NAMED)

    def _report(self, passage: Passage, found: Finding) -> Report:
        outline = self._outline(passage.sentences[found.sentence])
        position, hits = next(group for group in outline.groups.items() if found.hit in group[1])
        word = passage.word_number(found.sentence, hits[0].first)
        return Report(found.hit.concept, found.sentence, word, outline.view(position))

    def _says(self, rule: str, report: Report) -> bool:
        return self._rules[rule].match(report.view) is not None

    def _outline(self, sentence: Sentence) -> Outline:
        return self._cues.outline(self._reader.forms(sentence.text), sentence.hits)


def _is_open(found: Finding) -> bool:
    return found.status == "experienced" and not found.drug


def _is_attributed(found: Finding) -> bool:
    return found.status == "experienced" and found.drug is not None


def _is_grievance(found: Finding) -> bool:
    """An allergy is usually named in passing, and says nothing about the effects around it."""
    return _is_attributed(found) and found.hit.concept != "allergic reaction"


def _is_answer(passage: Passage) -> bool:
    """A brief reply in a thread that blames a drug."""
    topic = passage.topic
    is_reply = topic.suspect is not None and passage.text != topic.first_post
    return is_reply and passage.word_number(len(passage.sentences), 0) <= _BRIEF


def _with_repeats(findings: list[Finding]) -> list[Finding]:
    """An effect that is put down to a drug once is the same effect wherever the post repeats it."""
    drugs = {
        found.hit.concept: found.drug
        for found in findings
        if _is_attributed(found) and found.hit.concept not in VAGUE_EFFECTS
    }
    return [f._replace(drug=drugs.get(f.hit.concept)) if _is_open(f) else f for f in findings]
