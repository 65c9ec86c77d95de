"""Finding drugs, side effects and coping strategies in posts."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter

from neat.text.coping import CopingReader
from neat.text.effect_status import EffectReader
from neat.text.lexicon.body_complaints import BodyComplaints
from neat.text.lexicon.phrases import Hit, PhraseIndex, rewordings, without_overlaps
from neat.text.lexicon.word_lists import word_lists
from neat.text.lexicon.words import WordReader
from neat.text.mention_record import Mention
from neat.text.passage import NO_TOPIC, Finding, Passage, Sentence, Topic
from neat.text.sentences import sentence_ends
from neat.text.vocabulary import Vocabulary, words_of

_QUOTE = re.compile(r" *>")
_SHORTEST_HARD_WORD = 7


class MentionFinder:
    """Takes a second or so to build and gets quicker with use, so keep one."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        drugs, effects = _drug_names(vocabulary), effect_wordings(vocabulary)
        self.reader = WordReader(
            names=[name for name in drugs if name.isalpha()],
            hard_words=[name for name in effects if len(name) >= _SHORTEST_HARD_WORD],
        )
        self._phrases = _phrase_index(self.reader, drugs, effects, vocabulary.ignored)
        self._body = BodyComplaints(self.reader, vocabulary.effects)
        self._anchors = self._phrases.anchors | self._body.complaints.keys()
        self._effects = EffectReader(vocabulary, self.reader)
        self.coping = CopingReader(self.reader, self._effects)

    def find(self, texts: Iterable[str], topic: Topic = NO_TOPIC) -> list[list[Mention]]:
        """The mentions of each text, in reading order."""
        return [self.mentions(self.read(text, topic)) for text in texts]

    def topic(
        self, first_post: str, tagged_drugs: Iterable[str] = (), *, alone: bool = False
    ) -> Topic:
        """What a thread is about, from its first post and the drugs that it is filed under."""
        passage = self.read(first_post, Topic(frozenset(tagged_drugs)))
        if not passage.drugs_discussed:
            return NO_TOPIC
        findings = self._effects_in(passage)
        reports = [
            (found.hit.concept, found.drug)
            for found in findings
            if found.status == "experienced" and found.hit.concept and found.drug
        ]
        tagged, suspect = passage.topic.drugs, self._effects.suspects.of_thread(passage, findings)
        drugs = tagged or frozenset(passage.drugs)
        return Topic(drugs, tuple(reports), alone and bool(tagged), suspect, first_post)

    def read(self, text: str, topic: Topic = NO_TOPIC) -> Passage:
        """The first step: the phrases of each sentence, with no judgement of them yet."""
        return Passage.of(text, list(self._sentences(text)), topic)

    def mentions(self, passage: Passage) -> list[Mention]:
        """The second step: each phrase with its status and its links."""
        findings = self._effects_in(passage)
        if passage.drugs_discussed:
            findings += list(self.coping.read(passage, findings))
        findings += _drugs_in(passage)
        findings.sort(key=lambda found: (found.sentence, found.hit.first))
        return list(self._located(passage, findings))

    def concept_in(self, kind: str, wording: str) -> str | None:
        """The concept of the longest known phrase of this kind within a wording."""
        stems = self.reader.stems(" ".join(wording.split()))
        hits = self.coping.phrases_in(stems) if kind == "coping" else self._hits(stems)
        hits = [hit for hit in hits if hit.kind == kind]
        return max(hits, key=lambda hit: hit.last - hit.first).concept if hits else None

    def word_class(self, stem: str) -> str:
        """What a word is apart from any phrase: a part of the body, a complaint, or ordinary."""
        if stem in self._body.regions:
            return "part"
        if stem in self._body.complaints:
            return "complaint"
        return "medical" if stem in self._phrases.anchors else "word"

    def _hits(self, stems: list[str]) -> list[Hit]:
        if self._anchors.isdisjoint(stems):
            return []
        hits = self._phrases.find(stems)
        if placed := self._body.find(stems):
            # On a tie a listed phrase wins, but a lone word such as "weakness" yields to its place.
            lone = [hit for hit in hits if hit.concept and hit.last - hit.first == 1]
            hits = [hit for hit in hits if hit not in lone] + placed + lone
        if len(hits) > 1:
            hits = without_overlaps(hits)
            self._body.place_bare_cramps(hits)
        return [hit for hit in hits if hit.concept]

    def _effects_in(self, passage: Passage) -> list[Finding]:
        findings = [
            found
            for index, sentence in enumerate(passage.sentences)
            if sentence.hits and any(hit.kind == "effect" for hit in sentence.hits)
            for found in self._effects.read(passage, index)
        ]
        return self._effects.suspects.attributed(passage, findings)

    def _located(self, passage: Passage, findings: list[Finding]) -> Iterator[Mention]:
        for index, group in groupby(findings, key=attrgetter("sentence")):
            sentence = passage.sentences[index]
            bounds, offset = self.reader.bounds(sentence.text), sentence.start
            for _, hit, status, drug, effect, outcome in group:
                start, end = offset + bounds[hit.first][0], offset + bounds[hit.last - 1][1]
                yield Mention(start, end, hit.kind, hit.concept, status, drug, effect, outcome)

    def _sentences(self, text: str) -> Iterator[Sentence]:
        start, quoted = 0, False
        for end in sentence_ends(text):
            if start == 0 or text[start - 1] == "\n":
                quoted = _QUOTE.match(text, start) is not None
            sentence = text[start:end].rstrip()
            if stems := self.reader.stems(sentence):
                yield Sentence(start, sentence, stems, self._hits(stems), quoted)
            start = end


def _drugs_in(passage: Passage) -> Iterator[Finding]:
    for index, sentence in enumerate(passage.sentences):
        status = "quoted" if sentence.quoted else "experienced"
        yield from (Finding(index, hit, status) for hit in sentence.hits if hit.kind == "drug")


def _drug_names(vocabulary: Vocabulary) -> dict[str, str]:
    return {
        word.lower(): name
        for name, drug in vocabulary.drugs.items()
        for word in (name, *drug.synonyms)
        if word not in drug.lookup_only
    }


def effect_wordings(vocabulary: Vocabulary) -> dict[str, str]:
    not_searched = word_lists("wording")["not_searched"]
    return {
        word.lower(): name
        for name, effect in vocabulary.effects.items()
        for word in (*words_of(effect), name)
        if word not in not_searched
    }


def _phrase_index(
    reader: WordReader, drugs: dict[str, str], effects: dict[str, str], ignored: Iterable[str]
) -> PhraseIndex:
    """Filled from the weakest claim on a phrase to the strongest."""
    index = PhraseIndex(reader)
    for phrase, concept in effects.items():
        for reworded in rewordings([phrase]):
            index.add(reworded, "effect", concept)
    lookalikes = word_lists("wording")["ignored"]
    for phrase in [*lookalikes, *rewordings(lookalikes)]:
        index.add(phrase, "effect", None)
    for kind, names in (("effect", effects), ("drug", drugs)):
        for phrase, concept in names.items():
            index.add(phrase, kind, concept)
    for phrase in ignored:
        index.add(phrase, "effect", None)
    return index
