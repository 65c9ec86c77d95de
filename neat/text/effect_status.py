"""Whether somebody had an effect, or denies it, fears it, is treated for it or was rid of it."""

import re
from collections.abc import Collection, Iterable, Iterator

from neat.text.attribution import Attribution, Link, only
from neat.text.cue_rules import built_in_rules
from neat.text.lexicon.phrases import Hit
from neat.text.lexicon.word_lists import word_lists
from neat.text.lexicon.words import WordReader
from neat.text.passage import Finding, Passage
from neat.text.suspects import Suspects
from neat.text.vocabulary import Vocabulary

_FIRST_PERSON = re.compile(r"\b(?:I|i|[Mm]y|me)\b")
_ASKING = frozenset({"what", "why", "how", "which", "is", "are", "can", "does", "do", "any"})
_LONGEST_NOTE = 8  # words besides the effects in "Muscle pain, mostly at night, and some nausea"


class EffectReader:
    def __init__(self, vocabulary: Vocabulary, reader: WordReader) -> None:
        cues = built_in_rules()
        self._cues, self._rules, self._reader = cues, cues.rules, reader
        self._attribution = Attribution(cues, reader)
        self.suspects = Suspects(vocabulary, reader, self._attribution)
        self._personal = cues.words("personal")
        self._general = cues.words("others") | cues.words("generality")
        self._illnesses = frozenset(word_lists("cues")["illnesses"])
        self._treats = {
            name: frozenset(map(vocabulary.resolve_effect, drug.treats))
            for name, drug in vocabulary.drugs.items()
        }

    def read(self, passage: Passage, index: int) -> Iterator[Finding]:
        """Each effect of a sentence, with its status and its drug."""
        sentence = passage.sentences[index]
        forms = self._reader.forms(sentence.text)
        outline = self._cues.outline(forms, sentence.hits)
        status, link = None, Link()
        for position, hits in outline.groups.items():
            if hits[0].kind != "effect":
                continue
            view = outline.view(position)
            if status is None or not self._rules["continues_list"].match(view):
                link = self._attribution.link(passage, index, outline, position)
                status = "quoted" if sentence.quoted else self._stated(view, link)
                if status == "experienced" and self._is_general(passage, forms, outline.symbols):
                    status = "hypothetical"
            drugs = [link.drug] if link.drug else self._treatments(passage, index, hits)
            for hit in hits:
                own = self._for_concept(hit.concept, status, link, view, drugs)
                own = "experienced" if hit.certain else own
                yield Finding(index, hit, own, self._drug(own, link, sentence.drugs))

    def _stated(self, view: str, link: Link) -> str:
        """The status that the surrounding words give, whatever the effect is."""
        rules = self._rules
        if rules["negated"].match(view) and not rules["negation_undone"].match(view):
            return "negated"
        if rules["benefit"].match(view):
            return "benefit"
        if rules["hypothetical"].match(view) and not rules["own"].match(view):
            return "hypothetical"
        if rules["withdrawal"].match(view) and not (
            rules["improved"].match(view) or rules["reason_to_stop"].match(view)
        ):
            return "withdrawal"
        if rules["names_medicine" if link.blamed else "condition"].match(view):
            return "condition"
        return "experienced"

    def _is_general(self, passage: Passage, forms: list[str], symbols: str) -> bool:
        """A sentence about nobody in particular, as opposed to a clipped note of one's own."""
        if not self._personal.isdisjoint(forms):
            return False
        if not self._general.isdisjoint(forms) or (forms[-1] == "?" and forms[0] in _ASKING):
            return True
        is_note = passage.topic.is_review or len(symbols) <= _LONGEST_NOTE
        return not is_note and not _FIRST_PERSON.search(passage.text)

    def _treatments(self, passage: Passage, index: int, hits: list[Hit]) -> Collection[str]:
        """The drugs that may be taken for these effects. In a list of mostly other complaints,
        one that a drug elsewhere in the post happens to treat is a complaint like the rest."""
        drugs = passage.drugs_discussed
        if len(hits) > 2 and 2 * sum(self.is_treated(h.concept, drugs) for h in hits) < len(hits):
            return passage.sentences[index].drugs
        return drugs

    def _for_concept(
        self, concept: str | None, status: str, link: Link, view: str, drugs: Iterable[str]
    ) -> str:
        if status != "experienced":
            return status
        if concept == "withdrawal symptoms":
            return "withdrawal"
        if concept == "weight loss":
            wanted = not link.blamed or "weight gain" in self.treats(link.drug)
            return "benefit" if wanted else status
        treated = self.is_treated(concept, drugs)
        if treated and self._rules["improved"].match(view):
            return "benefit"
        return "condition" if treated and not link.blamed else status

    def treats(self, drug: str | None) -> frozenset[str | None]:
        return self._treats.get(drug or "", frozenset())

    def is_treated(self, concept: str | None, drugs: Iterable[str]) -> bool:
        """Whether the concept is an illness, or something that one of the drugs is taken for."""
        return concept in self._illnesses or any(concept in self.treats(drug) for drug in drugs)

    @staticmethod
    def _drug(status: str, link: Link, in_sentence: set[str]) -> str | None:
        """Only reports get counted against a drug, so the other statuses need less evidence."""
        return link.drug if status == "experienced" else link.drug or only(in_sentence)
