"""From the network's answers for each token to the mentions and exposures of a post."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit, logit, softmax

from neat.text.lexicon.names import IGNORED, Lexicon, Name
from neat.text.mention_record import (
    LIKELY,
    UNCODED,
    Exposure,
    Mention,
    PostInContext,
    Reading,
    Status,
)
from neat.text.reader.context import quoted_mentions
from neat.text.reader.layout import Choices, Link, Tag
from neat.text.reader.windows import Window
from neat.text.vocabulary import word_key

POSSIBLE = 0.15  # below this, a report is dropped
LIKELY_COPING = 0.3  # where its F1 is highest
FAINTEST = 0.03  # a token's chance from which a span is looked at
ALSO_SUSPECT = 0.4  # of the likeliest suspect's share
SURE_OF_CONCEPT = 0.4
# Log-odds that the lexicon's concept gains where it names a part of a span.
NAMED_IN_PART = 2.5
# These are what the lexicon says of a bare word, which the context may place more exactly.
_BROAD = frozenset({"cramps", "pain", "swelling", "bleeding", "feeling unwell", "infection"})
_REST_OF_WORD = re.compile(r"[^\W_]{0,30}")

Calibration = Mapping[str, Sequence[float]]  # kind of finding -> slope and intercept, on log-odds


class Span(NamedTuple):
    start: int
    end: int
    tokens: range
    chance: float = 1.0


class Decoder(NamedTuple):
    lexicon: Lexicon
    choices: Choices
    calibration: Calibration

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
                exposures[exposure.drug] = _joined(exposure, exposures.get(exposure.drug))
        return Reading(sorted(with_coping_drugs(mentions, post), key=_place), [*exposures.values()])

    def calibrated(self, kind: str, chance: float) -> float:
        slope, intercept = self.calibration[kind]
        return round(float(expit(slope * logit(min(max(chance, 1e-4), 0.999)) + intercept)), 5)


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
        reports = [
            report
            for span in self._spans(Tag.REPORT, Tag.BEGINS_REPORT)
            for part in self._one_effect_each(span)
            if not any(_overlap(part, name) for name in self._ignored)
            for report in self._reports(part, onsets)
        ]
        others = [
            Mention(*name, self._choice("status", self._span_of(name))[0])
            for name in self._effect_names
            if name.start >= 0 and not any(_overlap(name, report) for report in reports)
        ]
        drugs = [
            Mention(span.start, span.end, "drug", drug, wording=self._wording(span))
            for drug, spans in self._drugs.items()
            for span in spans
            if span.start >= 0
        ]
        return [*reports, *others, *drugs, *self._strategies(reports)]

    def exposures(self) -> Iterator[Exposure]:
        doses: dict[str | None, str] = {}
        for dose in sorted(self._spans(Tag.DOSE, least=0.4), key=lambda span: span.chance):
            doses[self._likeliest(Link.DOSE_OF, dose, self._drugs)] = self._words(dose)
        for drug, spans in self._drugs.items():
            in_post = [span for span in spans if span.start >= 0] or spans
            best = max(in_post, key=lambda span: self._tag(span, Tag.TAKES))
            chance = self._decoder.calibrated("takes", self._tag(best, Tag.TAKES))
            if chance >= LIKELY:
                stopped = self._tag(best, Tag.STOPPED) >= 0.5
                outcome, _ = self._choice("drug_outcome", best)
                yield Exposure(drug, chance, stopped, doses.get(drug), outcome, self._wording(best))

    def _find_drugs(self) -> dict[str, list[Span]]:
        """Those that the lexicon names, and treatments that only the network sees."""
        names, drugs = self._window.names, defaultdict(list)
        for name in names:
            if name.kind == "drug":
                drugs[name.concept].append(self._span_of(name))
        known = list(drugs)
        for span in self._spans(Tag.TREATMENT, Tag.BEGINS_TREATMENT, least=0.5, in_context=True):
            if len(key := self._wording(span)) > 1 and not any(_overlap(span, n) for n in names):
                drugs[self._drug_called(key, known)].append(span)
        return dict(drugs)

    def _drug_called(self, key: str, nearby: Sequence[str]) -> str:
        """Beside Ozempic, "oz" is short for it."""
        vocabulary = self._decoder.lexicon.vocabulary
        for drug in nearby:
            synonyms = vocabulary.drugs[drug].synonyms if drug in vocabulary.drugs else ()
            if any(word_key(name).startswith(key) for name in (drug, *synonyms)):
                return drug
        return vocabulary.resolve_drug(key) or self._decoder.lexicon.misspelt_drug(key) or key

    def _one_effect_each(self, span: Span) -> list[Span]:
        inside = {
            n.concept: n for n in self._effect_names if span.start <= n.start < n.end <= span.end
        }
        if len(inside) < 2:
            return [span]
        return [self._span_of(name)._replace(chance=span.chance) for name in inside.values()]

    def _reports(self, span: Span, onsets: dict[str, list[Span]]) -> Iterator[Mention]:
        shares = self._shares(Link.SUSPECT, span, self._drugs)
        nobody, likeliest = shares.pop(None), max(shares.values(), default=0)
        suspects = {drug: s for drug, s in shares.items() if s >= ALSO_SUSPECT * likeliest}
        together = sum(suspects.values())
        # Equal shares may mean "both" or "one of them", so each is less sure than a lone suspect.
        fits = {drug: (share * together) ** 0.5 for drug, share in suspects.items()}
        withdrawal = self._tag(span, Tag.WITHDRAWAL)
        chance = span.chance * max(withdrawal, 1 - withdrawal)
        concept = self._concept(span)
        onset = self._likeliest(Link.ONSET_OF, span, onsets)
        for drug, fit in ({None: 1.0} if nobody > together else fits).items():
            probability = self._decoder.calibrated("report", chance * fit)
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

    def _concept(self, span: Span) -> str:
        """The lexicon decides where it names the whole span, so that people's edits hold."""
        effects = self._decoder.choices.effects
        lead = np.zeros(len(effects))
        for name in self._effect_names:
            if _overlap(name, span):
                whole = min(name.end, span.end) - max(name.start, span.start) >= 0.8 * (
                    span.end - span.start
                )
                if name.concept not in effects or (whole and name.concept not in _BROAD):
                    return name.concept
                lead[effects.index(name.concept)] = NAMED_IN_PART
        concept, chance = self._choice("effect", span, lead)
        return concept if concept and chance >= SURE_OF_CONCEPT else UNCODED

    def _strategies(self, reports: Sequence[Mention]) -> Iterator[Mention]:
        effects = defaultdict(list)
        unreported = [n for n in self._effect_names if not any(_overlap(n, r) for r in reports)]
        named: list[Name | Mention] = [*reports, *unreported]
        for each in named:
            effects[each.concept or UNCODED].append(self._span_of(each))
        for span in self._spans(Tag.COPING, Tag.BEGINS_COPING):
            probability = self._decoder.calibrated("coping", span.chance)
            if probability < LIKELY_COPING:
                continue
            strategy, chance = self._choice("strategy", span)
            if strategy == UNCODED or chance < SURE_OF_CONCEPT:
                taken = (d for d, at in self._drugs.items() if any(_overlap(span, s) for s in at))
                strategy = next((f"take {drug}" for drug in taken), UNCODED)
            outcome, _ = self._choice("coping_outcome", span)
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

    def _spans(
        self, tag: Tag, begins: Tag | None = None, least: float = FAINTEST, in_context: bool = False
    ) -> list[Span]:
        """Around each peak, the tokens that reach half its height, as whole words."""
        window, chances = self._window, self._tags[:, tag].copy()
        chances[: 1 if in_context else window.first] = chances[-1] = 0
        pieces: list[range] = []
        for run in _runs(chances >= least / 2):
            part = chances[run.start : run.stop]
            for core in _runs(part >= part.max() / 2, run.start):
                cuts = [token for token in core[1:] if self._opens_span(token, begins)]
                pieces += map(range, [core.start, *cuts], [*cuts, core.stop])
        spans: list[Span] = []
        for tokens in pieces:
            span = self._whole_words(tokens, float(chances[tokens].max()))
            if span and span.chance >= least:
                if spans and _overlap(spans[-1], span):
                    span = max(spans.pop(), span, key=lambda each: each.chance)
                spans.append(span)
        return spans

    def _opens_span(self, token: int, begins: Tag | None) -> bool:
        window = self._window
        if token == window.first:
            return True
        after_gap = not window.words(window.starts[token] - 1, window.starts[token]).isalnum()
        return begins is not None and after_gap and self._tags[token, begins] >= 0.5

    def _whole_words(self, tokens: range, chance: float) -> Span | None:
        window = self._window
        start, end = int(window.starts[tokens.start]), int(window.ends[tokens.stop - 1])
        letters = [at for at, each in enumerate(window.words(start, end)) if each.isalnum()]
        if not letters:
            return None
        text, shift = (window.context, len(window.context)) if start < 0 else (window.text, 0)
        decimal = letters[0] > 0 and re.match(r"\.\d", window.words(start + letters[0] - 1, end))
        first, last = start + shift + letters[0] - bool(decimal), start + shift + letters[-1] + 1
        first -= len(_REST_OF_WORD.findall(text[max(first - 30, 0) : first][::-1])[0])
        last += len(_REST_OF_WORD.findall(text[last : last + 30])[0])
        return Span(first - shift, last - shift, tokens, chance)

    def _span_of(self, name: Name | Mention) -> Span:
        return Span(name.start, name.end, self._window.tokens(name.start, name.end))

    def _words(self, span: Span) -> str:
        return " ".join(self._window.words(span.start, span.end).split())

    def _wording(self, span: Span) -> str:
        return word_key(self._words(span))

    def _tag(self, span: Span, tag: Tag) -> float:
        return float(self._tags[span.tokens.start : span.tokens.stop, tag].mean())

    def _choice(self, question: str, span: Span, lead: np.ndarray | float = 0) -> tuple[Any, float]:
        choices = self._decoder.choices
        logits = self._answers[span.tokens.start : span.tokens.stop, choices.columns[question]]
        chances = softmax(logits.mean(axis=0) + lead)
        return choices.answers[question][chances.argmax()], float(chances.max())

    def _shares(
        self, link: Link, span: Span, among: Mapping[str, Sequence[Span]]
    ) -> dict[str | None, float]:
        logits = self._links[link, span.tokens.start : span.tokens.stop].mean(axis=0)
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
                if m.overlaps(mention) and mention.concept == f"take {m.concept}"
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


def _joined(exposure: Exposure, earlier: Exposure | None) -> Exposure:
    if earlier is None:
        return exposure
    return earlier._replace(
        probability=max(earlier.probability or 0, exposure.probability or 0),
        stopped=earlier.stopped or exposure.stopped,
        dose=earlier.dose or exposure.dose,
        outcome=earlier.outcome or exposure.outcome,
    )


def _runs(flags: np.ndarray, shift: int = 0) -> Iterator[range]:
    edges = (np.flatnonzero(np.diff(flags, prepend=False, append=False)) + shift).tolist()
    return map(range, edges[::2], edges[1::2])


def _overlap(one: Span | Name | Mention, other: Span | Name | Mention) -> bool:
    return one.start < other.end and other.start < one.end


def _place(mention: Mention) -> tuple[int, int]:
    return mention.start, mention.end
