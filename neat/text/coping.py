"""Coping strategies, the side effect that each is for, and whether it helped."""

from collections.abc import Iterator, Sequence

from neat.text.attribution import VAGUE_EFFECTS, only
from neat.text.cue_rules import built_in_rules
from neat.text.effect_status import EffectReader
from neat.text.lexicon.phrases import Hit, PhraseIndex, without_overlaps
from neat.text.lexicon.word_lists import word_lists
from neat.text.lexicon.words import WordReader
from neat.text.passage import Finding, Passage, Sentence

_REACH = 2  # sentences between a strategy and the effect that it is for
_SHORT_ANSWER = 10  # sentences
_NOT_TO_COPE_WITH = ("negated", "condition", "quoted", "withdrawal")


def strategy_wordings() -> dict[str, str]:
    """Every built-in wording, with the strategy that it counts as."""
    return {
        wording: name
        for group in ("medicine", "remedies")
        for name, wordings in word_lists("strategies")[group].items()
        for wording in (name, *wordings)
    }


class CopingReader:
    """Exercise is only a coping strategy where a drug's side effect is under discussion."""

    def __init__(self, reader: WordReader, effects: EffectReader) -> None:
        self._reader, self._effects, self._cues = reader, effects, built_in_rules()
        self._about_the_medicine = frozenset(word_lists("strategies")["medicine"])
        self._also_treatment = frozenset(word_lists("strategies")["also_treatment"])
        self._medicine_words = reader.stem_set("them drug med medication medicine")
        self._phrases = PhraseIndex(reader)
        for wording, name in strategy_wordings().items():
            self._phrases.add(" ".join(self._with_it(wording)), "coping", name)

    def read(self, passage: Passage, effects: Sequence[Finding]) -> Iterator[Finding]:
        blamed = dict(passage.topic.reports) | {
            found.hit.concept: found.drug
            for found in effects
            if found.drug and found.hit.concept and found.status == "experienced"
        }
        if not blamed:
            return
        troubles = [found for found in effects if self._is_trouble(found, passage, blamed)]
        for index, sentence in enumerate(passage.sentences):
            near = [found for found in troubles if index - _REACH <= found.sentence <= index + 1]
            if not sentence.quoted:
                yield from self._in_sentence(passage, index, near, blamed)

    def phrases_in(self, stems: Sequence[str]) -> list[Hit]:
        return self._phrases.find(["it" if s in self._medicine_words else s for s in stems])

    def changes_medicine(self, sentence: Sentence) -> bool:
        """Whether it speaks of taking a drug otherwise, for whatever reason."""
        found = self.phrases_in(_with_drugs_as_it(sentence))
        return any(hit.concept in self._about_the_medicine for hit in found)

    def _is_trouble(self, found: Finding, passage: Passage, blamed: dict[str, str]) -> bool:
        if found.hit.concept in blamed:
            return True
        treated = self._effects.is_treated(found.hit.concept, passage.drugs_discussed)
        return not treated and found.status not in _NOT_TO_COPE_WITH

    def _in_sentence(
        self, passage: Passage, index: int, near: list[Finding], blamed: dict[str, str]
    ) -> Iterator[Finding]:
        sentence = passage.sentences[index]
        likely = [f for f in near if f.sentence == index or f.hit.concept in blamed] or near
        for hit, view in self._strategies(sentence, blamed):
            effect = _nearest(likely, index, hit) or self._main_effect(passage, hit, blamed)
            outcome = self._outcome(view)
            drug = blamed.get(effect or "")
            if drug is None and effect and outcome and hit.concept not in self._also_treatment:
                drug = only({*blamed.values(), *passage.drugs_discussed})
            if drug and self._is_used(sentence, hit, view, drug, outcome):
                status = "experienced" if self._is_own(sentence, outcome) else "hypothetical"
                yield Finding(index, hit, status, drug, effect, outcome)

    def _is_used(
        self, sentence: Sentence, hit: Hit, view: str, drug: str, outcome: str | None
    ) -> bool:
        """Whether the words are about doing this for the side effects of this drug."""
        rules = self._cues.rules
        if rules["strategy_unused"].match(view):
            return False
        if hit.concept == "switch drug":
            new_drugs = {h.concept for h in sentence.hits if hit.first <= h.first < hit.last}
            return drug not in new_drugs
        if hit.concept in self._about_the_medicine:
            of_taking = hit.concept != "take with food" or rules["strategy_taking"].match(view)
            return bool(of_taking) and sentence.drugs <= {drug}
        is_drug = any(hit.first == other.first for other in sentence.hits)
        return bool(outcome or rules["remedy_for" if is_drug else "strategy_used"].match(view))

    def _main_effect(self, passage: Passage, strategy: Hit, blamed: dict[str, str]) -> str | None:
        """With no effect nearby, a short answer is about the first one that the thread reports."""
        if strategy.concept in self._also_treatment or len(passage.sentences) > _SHORT_ANSWER:
            return None
        return min(blamed, key=VAGUE_EFFECTS.__contains__)

    def _strategies(self, sentence: Sentence, blamed: dict[str, str]) -> Iterator[tuple[Hit, str]]:
        """Each strategy named in a sentence, with the words around it as the rules see them."""
        remedies = [
            Hit(hit.first, hit.last, "coping", f"take {hit.concept}")
            for hit in sentence.hits
            if hit.kind == "drug" and self._is_remedy(hit.concept, blamed)
        ]
        named = self.phrases_in(_with_drugs_as_it(sentence)) + self.phrases_in(sentence.stems)
        if not remedies and not named:
            return
        drugs = [hit for hit in sentence.hits if hit.kind == "drug"]
        others = [hit for hit in sentence.hits if hit.kind != "drug"]
        hits = without_overlaps(remedies + others + named + drugs)
        outline = self._cues.outline(self._reader.forms(sentence.text), hits)
        for position, group in outline.groups.items():
            yield from ((hit, outline.view(position)) for hit in group if hit.kind == "coping")

    def _is_remedy(self, drug: str | None, blamed: dict[str, str]) -> bool:
        """A second drug that treats what the first one is blamed for."""
        return drug not in blamed.values() and not self._effects.treats(drug).isdisjoint(blamed)

    def _outcome(self, view: str) -> str | None:
        rules = self._cues.rules
        if rules["not_helped"].match(view):
            return "not_helped"
        if rules["helped"].match(view) and not rules["outcome_open"].match(view):
            return "helped"
        return None

    def _is_own(self, sentence: Sentence, outcome: str | None) -> bool:
        """Something that the writer does, as opposed to advice."""
        forms = self._reader.forms(sentence.text)
        if not self._cues.words("others").isdisjoint(forms):
            return False
        return outcome is not None or not self._cues.words("personal").isdisjoint(forms)

    def _with_it(self, wording: str) -> list[str]:
        words = wording.split()
        return ["it" if self._reader.stem(word) in self._medicine_words else word for word in words]


def _with_drugs_as_it(sentence: Sentence) -> list[str]:
    stems = list(sentence.stems)
    for hit in sentence.hits:
        if hit.kind == "drug":
            stems[hit.first] = "it"
    return stems


def _nearest(troubles: list[Finding], index: int, strategy: Hit) -> str | None:
    """The effect in the same sentence, or else the last one before it, or else the next."""

    def distance(found: Finding) -> tuple[bool, int, int]:
        words = (
            abs(found.hit.first - strategy.first) if found.sentence == index else -found.hit.first
        )
        return found.sentence > index, abs(index - found.sentence), words

    return min(troubles, key=distance).hit.concept if troubles else None
