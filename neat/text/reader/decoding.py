"""From the network's answers for each token to the mentions and exposures of a post."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit, logit, softmax

from neat.text.lexicon.names import IGNORED, Lexicon, Name
from neat.text.mention_record import (
    LIKELY,
    UNCODED,
    UNSPECIFIC,
    Exposure,
    Mention,
    PostInContext,
    Reading,
    Status,
    overlap,
)
from neat.text.reader.context import quoted_mentions
from neat.text.reader.layout import Choices, Hint, Link, Tag
from neat.text.reader.naming import Namer
from neat.text.reader.spans import Span, joined, named_drugs, tagged_spans
from neat.text.reader.suspects import Suspects
from neat.text.reader.windows import Window
from neat.text.vocabulary import word_key

POSSIBLE = 0.15  # below this, a report is dropped
LIKELY_COPING = 0.25  # half of its F1, where that is highest
LIKELY_TAKEN = 0.5
SURE_OF_TREATMENT = 0.8
SHARED = 0.2  # how much a suspect loses by not being the only one
SAME_CLAUSE = 1.5  # log-odds that a drug gains as the suspect of an effect in its own clause
ALSO_SUSPECT = 0.6  # of the likeliest suspect's share
LIST_GAP = 12  # the most characters between two items of a list
SURE_OF_CONCEPT, SURE_OF_PLACE = 0.4, 0.85
# Log-odds that the lexicon's concept gains where it names a part of a span.
NAMED_IN_PART = 1.5
# The weights of what a span means in its context, and of what its words mean by themselves.
IN_CONTEXT, ALONE = 0.4, 0.75
# These are what the lexicon says of a bare word, which the context may place more exactly.
_BROAD = frozenset({"cramps", "pain", "swelling", "bleeding", "feeling unwell", "infection"})
_ANSWERED_NO = re.compile(r" ?[:?=–-] *(?:no|none|nope|never|nil) *(?:[\n.,;!]|$)", re.IGNORECASE)
_CLAUSE_END = re.compile(r"[,;!?\n]|\.(?!\d)|\b(?:but|whereas)\b")
_WITHIN_PHRASE = re.compile(r"[ -]+(?:(?!(?:and|or|with|then|plus) )[a-z]+ +)?", re.IGNORECASE)
_STRENGTH = re.compile(r"(?<=[a-z]{5}) ?(?:xr|xl|sr)?(?:\d+(?:mg)?)?$")

# A kind of finding and what speaks for it -> the probability that it is right.
Calibration = Callable[[str, Sequence[float]], float]


def logistic(weights: Mapping[str, Sequence[float]]) -> Calibration:
    """Each kind has a weight for each piece of evidence, and then an intercept."""
    return lambda kind, evidence: round(float(expit(np.dot(weights[kind], [*evidence, 1]))), 4)


class Decoder(NamedTuple):
    lexicon: Lexicon
    choices: Choices
    calibrated: Calibration
    namer: Namer
    suspect_weights: Mapping[str, float]

    def reading(
        self, post: PostInContext, windows: Iterable[tuple[Window, Sequence[np.ndarray]]]
    ) -> Reading:
        """`windows` are the post's, each with the network's two outputs."""
        mentions = quoted_mentions(self.lexicon, post.text)
        exposures: dict[str, Exposure] = {}
        for window, (answers, links) in windows:
            read = _WindowReading(self, window, answers, links)
            mentions += read.mentions()
            for exposure in read.exposures():
                exposures[exposure.drug] = _merged(exposure, exposures.get(exposure.drug))
        return Reading(
            sorted(with_coping_drugs(mentions, post), key=attrgetter("start", "end")),
            [*exposures.values()],
        )


class _WindowReading:
    def __init__(
        self, decoder: Decoder, window: Window, answers: np.ndarray, links: np.ndarray
    ) -> None:
        self._decoder, self._window, self._answers, self._links = decoder, window, answers, links
        self._tags = expit(answers[:, : len(Tag)])
        self._effect_names = [name for name in window.names if name.kind == "effect"]
        self._ignored = [name for name in window.names if name.kind == IGNORED]
        self._drugs = self._find_drugs()

    def mentions(self) -> list[Mention]:
        onsets = {str(span): [span] for span in self._spans(Tag.ONSET, least=0.4)}
        effects = self._effects()
        reports = [report for span in effects for report in self._reports(span, effects, onsets)]
        unreported = [n for n in self._effect_names if not any(overlap(n, r) for r in reports)]
        others = [
            Mention(*name, self._status(self._span_of(name)))
            for name in unreported
            if name.start >= 0
        ]
        drugs = [
            Mention(span.start, span.end, "drug", drug, wording=self._wording(span))
            for drug, spans in self._drugs.items()
            for span in spans
            if span.start >= 0
        ]
        return [*reports, *others, *drugs, *self._strategies([*reports, *unreported])]

    def exposures(self) -> Iterator[Exposure]:
        doses: dict[str | None, str] = {}
        for dose in sorted(self._spans(Tag.DOSE, least=0.4), key=lambda span: span.chance):
            doses[self._likeliest(Link.DOSE_OF, dose, self._drugs)] = self._words(dose)
        for drug, spans in self._drugs.items():
            in_post = [span for span in spans if span.start >= 0] or spans
            best = max(in_post, key=lambda span: self._tag(span, Tag.TAKES))
            chance = self._decoder.calibrated(
                "takes", [_log_odds(self._tag(best, Tag.TAKES)), self._is_unknown(drug)]
            )
            if chance >= LIKELY_TAKEN and not self._members_here(drug):
                stopped = self._tag(best, Tag.STOPPED) >= 0.5
                outcome = self._choice("drug_outcome", best)
                yield Exposure(drug, chance, stopped, doses.get(drug), outcome, self._wording(best))

    def _find_drugs(self) -> dict[str, list[Span]]:
        """Those that the lexicon names, and treatments that only the network sees."""
        names, drugs = self._window.names, defaultdict(list, named_drugs(self._window))
        known = list(drugs)
        for span in self._spans(
            Tag.TREATMENT, Tag.BEGINS_TREATMENT, least=SURE_OF_TREATMENT, in_context=True
        ):
            if len(key := self._wording(span)) > 1 and not any(overlap(span, n) for n in names):
                drugs[self._drug_called(key, known)].append(span)
        return dict(drugs)

    def _drug_called(self, key: str, nearby: Sequence[str]) -> str:
        """Beside Ozempic, "oz" is short for it."""
        vocabulary, key = self._decoder.lexicon.vocabulary, _STRENGTH.sub("", key)
        for drug in nearby:
            synonyms = vocabulary.drugs[drug].synonyms if drug in vocabulary.drugs else ()
            names = map(word_key, (drug, *synonyms))
            if any(
                name.startswith(key) or (len(name) > 4 and key.startswith(name)) for name in names
            ):
                return drug
        return vocabulary.resolve_drug(key) or self._decoder.lexicon.misspelt_drug(key) or key

    def _effects(self) -> dict[Span, str]:
        """The spans that may be reports, with their concepts."""
        tagged = self._spans(Tag.REPORT, Tag.BEGINS_REPORT)
        parts = joined(self._window, [p for span in tagged for p in self._one_effect_each(span)])
        effects = {
            span: self._concept(span)
            for span in parts
            if not any(overlap(span, name) for name in self._ignored)
            and not self._is_ticked_no(span)
        }
        coded = [span for span, concept in effects.items() if concept != UNCODED]
        return {
            span: concept
            for span, concept in effects.items()
            if concept != UNCODED or not any(self._is_one_phrase(span, other) for other in coded)
        }

    def _is_one_phrase(self, one: Span, other: Span) -> bool:
        """As "nasty" and "back pain" are, where the network starts a new span too soon."""
        between = self._window.text[min(one.end, other.end) : max(one.start, other.start)]
        return _WITHIN_PHRASE.fullmatch(between) is not None

    def _one_effect_each(self, span: Span) -> list[Span]:
        """A span is cut into the effects that it lists, or grown to hold the one it touches."""
        inside = {name.concept: name for name in self._effect_names if overlap(name, span)}
        if len(inside) < 2:
            start = min([span.start, *(name.start for name in inside.values())])
            end = max([span.end, *(name.end for name in inside.values())])
            return [Span(start, end, self._window.tokens(start, end), span.chance)]
        return [self._span_of(name)._replace(chance=span.chance) for name in inside.values()]

    def _reports(
        self, span: Span, effects: Mapping[Span, str], onsets: dict[str, list[Span]]
    ) -> Iterator[Mention]:
        concept, withdrawal = effects[span], self._tag(span, Tag.WITHDRAWAL)
        chance = span.chance * max(withdrawal, 1 - withdrawal)
        onset = self._likeliest(Link.ONSET_OF, span, onsets)
        of_effect = self._evidence_of_effect(span, effects)
        for drug, fit in self._fits(span).items():
            evidence = [_log_odds(chance * fit), _log_odds(fit), self._is_unknown(drug)]
            probability = self._decoder.calibrated("report", [*evidence, *of_effect])
            counted = Status.WITHDRAWAL if withdrawal >= 0.5 else Status.EXPERIENCED
            if probability >= POSSIBLE:
                yield Mention(
                    span.start,
                    span.end,
                    "effect",
                    concept,
                    counted if probability >= LIKELY else Status.POSSIBLE,
                    drug,
                    probability=probability,
                    whose="other" if self._tag(span, Tag.SOMEBODY_ELSE) >= 0.5 else "writer",
                    wording=self._wording(span) if concept == UNCODED else None,
                    onset=self._words(onsets[onset][0]) if onset else None,
                    passed=self._tag(span, Tag.PASSED) >= 0.5,
                    serious=self._tag(span, Tag.SERIOUS) >= 0.5,
                )

    def _evidence_of_effect(self, span: Span, effects: Mapping[Span, str]) -> list[float]:
        """What speaks for or against a report, whichever drug it blames."""
        others = [other for other in effects if other != span]
        withdrawal = self._tag(span, Tag.WITHDRAWAL)
        return [
            bool(self._window.hints[:, Hint.TAGGED].any()),  # a review of a drug
            _log_odds(self._tag(span, Tag.REPORT)),
            _log_odds(self._tags[self._window.first : -1, Tag.REPORT].max()),
            _log_odds(min(withdrawal, 1 - withdrawal)),
            _log_odds(softmax(self._logits("effect", span)).max()),
            effects[span] == UNCODED,
            effects[span] == UNSPECIFIC,
            any(overlap(span, name) for name in self._effect_names),
            bool(self._window.hints[span.tokens, Hint.TREATED].any()),
            any(max(o.start - span.end, span.start - o.end) <= LIST_GAP for o in others),
            math.log1p(sum(other.chance for other in others)),
            math.log(max(len(self._drugs), 1)),
        ]

    def _fits(self, span: Span) -> dict[str | None, float]:
        """A report's suspects, each with the chance that it is blamed."""
        shares = self._shares(Link.SUSPECT, span, self._drugs, favoured=self._clause_of(span))
        nobody = shares.pop(None)
        if len(shares) > 1:
            scores = self._suspects.scores(span, self._decoder.suspect_weights)
            odds = {d: shares[d] * math.exp(score) for d, score in scores.items()}
            scale = (1 - nobody) / sum(odds.values())
            shares = {drug: scale * each for drug, each in odds.items()}
        self._from_classes_to_members(shares)
        likeliest = max(shares.values(), default=0)
        suspects = {drug: s for drug, s in shares.items() if s >= ALSO_SUSPECT * likeliest}
        if nobody > (together := sum(suspects.values())):
            return {None: 1.0}
        # Equal shares may mean "both" or "one of them", so each is less sure than a lone suspect.
        return {drug: share**SHARED * together ** (1 - SHARED) for drug, share in suspects.items()}

    @cached_property
    def _suspects(self) -> Suspects:
        return Suspects(self._window, self._drugs)

    def _status(self, span: Span) -> str:
        return Status.NEGATED if self._is_ticked_no(span) else self._choice("status", span)

    def _is_ticked_no(self, span: Span) -> bool:
        """As in a checklist, "nausea: none", which the training posts hardly hold."""
        return _ANSWERED_NO.match(self._window.text, span.end) is not None

    def _clause_of(self, span: Span) -> range:
        text, reach = self._window.text, 200
        before = _CLAUSE_END.split(text[max(span.start - reach, 0) : span.start])[-1]
        after = _CLAUSE_END.split(text[span.end : span.end + reach])[0]
        return self._window.tokens(span.start - len(before), span.end + len(after))

    def _is_unknown(self, drug: str | None) -> bool:
        """Only the network takes it for a treatment."""
        return (
            drug is not None
            and self._drugs[drug][0].chance < 1
            and drug not in self._decoder.lexicon.vocabulary.drugs
        )

    def _from_classes_to_members(self, shares: dict[str | None, float]) -> None:
        """In "Cipro, an antibiotic", both words stand for one suspect."""
        for drug in self._drugs:
            if members := self._members_here(drug):
                share, total = shares.pop(drug), sum(shares[member] for member in members)
                for member in members:
                    shares[member] += share * shares[member] / total

    def _members_here(self, drug: str) -> list[str]:
        """Of a class, the drugs that the window names. None for any other drug."""
        members_of = self._decoder.lexicon.vocabulary.drugs_in_class
        return [m for m in members_of(drug) if m != drug and m in self._drugs and not members_of(m)]

    def _concept(self, span: Span) -> str:
        """The lexicon decides where it names the whole span, so that people's edits hold."""
        named = [name for name in self._effect_names if overlap(name, span)]
        for name in named:
            whole = name.end - name.start >= 0.8 * (span.end - span.start)
            is_own = name.concept not in self._decoder.choices.effects
            if is_own or (whole and name.concept not in _BROAD):
                return name.concept
            if whole:
                in_context = softmax(self._logits("effect", span)).max() >= SURE_OF_PLACE
                return self._choice("effect", span) if in_context else name.concept
        return self._named("effect", span, [name.concept for name in named])

    def _named(self, question: str, span: Span, by_lexicon: Sequence[str | None]) -> str:
        """Joins what the span means in its context to what its words mean by themselves."""
        answers = self._decoder.choices.answers[question]
        lead = np.array([NAMED_IN_PART * (answer in by_lexicon) for answer in answers])
        alone = self._decoder.namer.logits(question, self._words(span))
        chances = softmax(IN_CONTEXT * self._logits(question, span) + ALONE * alone + lead)
        return str(answers[chances.argmax()]) if chances.max() >= SURE_OF_CONCEPT else UNCODED

    def _strategies(self, named_effects: Sequence[Name | Mention]) -> Iterator[Mention]:
        effects = defaultdict(list)
        for each in named_effects:
            effects[each.concept or UNCODED].append(self._span_of(each))
        for span in self._spans(Tag.COPING, Tag.BEGINS_COPING):
            probability = self._decoder.calibrated(
                "coping", [_log_odds(span.chance), _log_odds(self._tag(span, Tag.COPING))]
            )
            if probability < LIKELY_COPING:
                continue
            known = self._decoder.lexicon.concept_in("coping", self._words(span))
            if (strategy := self._named("strategy", span, [known])) == UNCODED:
                taken = (d for d, at in self._drugs.items() if any(overlap(span, s) for s in at))
                strategy = next((f"take {drug}" for drug in taken), UNCODED)
            outcome = self._choice("coping_outcome", span)
            yield Mention(
                span.start,
                span.end,
                "coping",
                strategy,
                Status.HYPOTHETICAL if outcome == "advice" else Status.EXPERIENCED,
                effect=self._likeliest(Link.COPES_WITH, span, effects),
                outcome=None if outcome == "advice" else outcome,
                probability=probability,
            )

    def _spans(self, tag: Tag, begins: Tag | None = None, **options: Any) -> list[Span]:
        openings = None if begins is None else self._tags[:, begins] >= 0.5
        return tagged_spans(self._window, self._tags[:, tag], openings, **options)

    def _span_of(self, name: Name | Mention) -> Span:
        return Span(name.start, name.end, self._window.tokens(name.start, name.end))

    def _words(self, span: Span) -> str:
        return " ".join(self._window.words(span.start, span.end).split())

    def _wording(self, span: Span) -> str:
        return word_key(self._words(span))

    def _tag(self, span: Span, tag: Tag) -> float:
        return float(self._tags[span.tokens.start : span.tokens.stop, tag].mean())

    def _logits(self, question: str, span: Span) -> np.ndarray:
        columns = self._decoder.choices.columns[question]
        return self._answers[span.tokens.start : span.tokens.stop, columns].mean(axis=0)

    def _choice(self, question: str, span: Span) -> Any:
        return self._decoder.choices.answers[question][self._logits(question, span).argmax()]

    def _shares(
        self,
        link: Link,
        span: Span,
        among: Mapping[str, Sequence[Span]],
        favoured: range = range(0),
    ) -> dict[str | None, float]:
        logits = self._links[link, span.tokens.start : span.tokens.stop].mean(axis=0)
        logits[favoured.start : favoured.stop] += SAME_CLAUSE
        odds = np.exp((logits - logits.max()).astype(np.float64))
        totals = {
            name: sum(odds[t] for t in {s.tokens.start for s in spans})
            for name, spans in among.items()
        }
        total = odds[0] + sum(totals.values())
        return {None: odds[0] / total, **{name: part / total for name, part in totals.items()}}

    def _likeliest(self, link: Link, span: Span, among: Mapping[str, Sequence[Span]]) -> str | None:
        shares = self._shares(link, span, among)
        return max(shares, key=shares.__getitem__)


def with_coping_drugs(mentions: Sequence[Mention], post: PostInContext) -> Iterator[Mention]:
    """A strategy is for the drug of its effect, or else for the one that is under discussion."""
    reports = sorted(
        (m for m in mentions if m.is_report and m.drug), key=lambda m: -(m.probability or 1)
    )
    named = [
        mention
        for mention in mentions
        if mention.kind == "drug" and mention.status != Status.QUOTED
    ]
    for mention in mentions:
        if mention.kind == "coping" and mention.drug is None:
            remedies = {
                m.concept
                for m in named
                if overlap(m, mention) and mention.concept == f"take {m.concept}"
            }
            drugs = [
                *(report.drug for report in reports if report.concept == mention.effect),
                *(report.drug for report in reports),
                *post.tagged_drugs,
                *post.thread_drugs[:1],
                *(each.concept for each in named),
            ]
            mention = mention._replace(drug=next((d for d in drugs if d not in remedies), None))
        yield mention


def _log_odds(chance: float) -> float:
    return float(logit(min(max(chance, 1e-4), 0.999)))


def _merged(exposure: Exposure, earlier: Exposure | None) -> Exposure:
    if earlier is None:
        return exposure
    return earlier._replace(
        probability=max(earlier.probability or 0, exposure.probability or 0),
        stopped=earlier.stopped or exposure.stopped,
        dose=earlier.dose or exposure.dose,
        outcome=earlier.outcome or exposure.outcome,
    )
