"""Finds the vocabulary's drugs and effects in a text. It names things, and judges nothing."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from neat.text.lexicon.body_complaints import BodyComplaints
from neat.text.lexicon.misspellings import SHORTEST, sound_of
from neat.text.lexicon.phrases import Hit, PhraseIndex, rewordings, without_overlaps
from neat.text.lexicon.word_lists import word_lists
from neat.text.lexicon.words import WordReader
from neat.text.sentences import sentence_ends
from neat.text.vocabulary import Vocabulary, words_of

IGNORED = "ignored"
_SHORTEST_HARD_WORD = 7
_MEDICINE = re.compile(r"\b(?:them|drugs?|meds?|medications?|medicines?)\b", re.IGNORECASE)


class Name(NamedTuple):
    """Code points `start` to `end` name a drug or an effect, or are words to be ignored."""

    start: int
    end: int
    kind: str
    concept: str


class Lexicon:
    """Takes a second or so to build and gets quicker with use, so keep one."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        drugs, effects = _drug_names(vocabulary), effect_wordings(vocabulary)
        self._drugs = drugs
        self.words = WordReader(
            names=[name for name in drugs if name.isalpha()],
            hard_words=[name for name in effects if len(name) >= _SHORTEST_HARD_WORD],
        )
        self._phrases = _phrase_index(self.words, drugs, effects, vocabulary.ignored)
        self._body = BodyComplaints(self.words, vocabulary.effects)
        self._anchors = self._phrases.anchors | self._body.complaints.keys()

    def names(self, text: str) -> list[Name]:
        """In reading order, and without overlaps."""
        return self.scan(text)[0]

    def scan(self, text: str) -> tuple[list[Name], list[str]]:
        """The names in a text, and the stems of all its words."""
        names: list[Name] = []
        start, all_stems = 0, []
        for end in sentence_ends(text):
            sentence = text[start:end].rstrip()
            stems = self.words.stems(sentence)
            all_stems += stems
            if hits := self._hits(stems):
                at = self.words.bounds(sentence)
                names += (
                    Name(start + at[h.first][0], start + at[h.last - 1][1], h.kind, h.concept)
                    for h in hits
                    if h.concept
                )
            start = end
        return names, all_stems

    def concept_in(self, kind: str, wording: str) -> str | None:
        """The concept of the longest known name of this kind within a wording."""
        if kind == "coping":
            hits = self._strategies.find(self._with_it(wording))
            return max(hits, key=lambda hit: hit.last - hit.first).concept if hits else None
        names = [name for name in self.names(" ".join(wording.split())) if name.kind == kind]
        return max(names, key=lambda name: name.end - name.start).concept if names else None

    def misspelt_drug(self, word: str) -> str | None:
        """For a word that is known to name a treatment, which allows for a worse spelling."""
        if len(word) < SHORTEST or not word.isalpha():
            return None
        for name, edits, _ in process.extract(
            word, self._drugs.keys(), scorer=OSA.distance, score_cutoff=2
        ):
            if name[0] == word[0] and (edits == 1 or sound_of(name) == sound_of(word)):
                return self._drugs[name]
        return None

    @cached_property
    def _strategies(self) -> PhraseIndex:
        index = PhraseIndex(self.words)
        for group in ("medicine", "remedies"):
            for name, wordings in word_lists("strategies")[group].items():
                for wording in (name, *wordings):
                    index.add(_MEDICINE.sub("it", wording), "coping", name)
        return index

    def _with_it(self, wording: str) -> list[str]:
        """In a strategy's wording, "it" stands for any drug."""
        for name in reversed(self.names(wording)):
            if name.kind == "drug" and not self._strategies.find(self.words.stems(name.concept)):
                wording = f"{wording[: name.start]}it{wording[name.end :]}"
        return self.words.stems(_MEDICINE.sub("it", " ".join(wording.split())))

    def _hits(self, stems: list[str]) -> list[Hit]:
        if self._anchors.isdisjoint(stems):
            return []
        hits = self._phrases.find(stems)
        if placed := self._body.find(stems):
            # On a tie a listed phrase wins, but a lone word such as "weakness" yields to its place.
            lone = [hit for hit in hits if hit.concept and hit.last - hit.first == 1]
            others = [hit for hit in hits if not hit.concept or hit.last - hit.first > 1]
            hits = others + placed + lone
        return without_overlaps(hits)


def effect_wordings(vocabulary: Vocabulary) -> dict[str, str]:
    not_searched = word_lists("wording")["not_searched"]
    return {
        word.lower(): name
        for name, effect in vocabulary.effects.items()
        for word in (*words_of(effect), name)
        if word not in not_searched
    }


def _drug_names(vocabulary: Vocabulary) -> dict[str, str]:
    return {
        word.lower(): name
        for name, drug in vocabulary.drugs.items()
        for word in (name, *drug.synonyms)
        if word not in drug.lookup_only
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
        index.add(phrase, IGNORED, phrase)
    return index
