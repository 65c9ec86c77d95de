"""Turns a labelled post into the answers that the network should give for each token."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from neat.text.lexicon.names import Name
from neat.text.mention_record import UNCODED, Exposure, Mention, PostInContext, Reading, Status
from neat.text.reader.layout import OTHER_STATUSES, Choices, Hint, Link, Tag
from neat.text.reader.windows import Window, Windower

NO_ANSWER = -100
REPORTED = (Status.EXPERIENCED, Status.WITHDRAWAL)
# A yes to these counts for more, or the network would learn to say no to all of them.
_RARE = (Tag.PASSED, Tag.SERIOUS, Tag.STOPPED)


class LabelledPost(NamedTuple):
    """A strategy or an effect whose concept is None teaches where it is, but not what it is."""

    post: PostInContext
    reading: Reading
    detailed: bool = True  # doses, onsets, courses and outcomes are labelled too
    weight: float = 1.0  # how often training should draw it


class LinkChoice(NamedTuple):
    link: Link
    source: range
    candidates: list[int]  # tokens
    right: list[list[int]]  # one of each group of candidates


@dataclass
class Example:
    ids: np.ndarray
    hints: np.ndarray
    tags: np.ndarray  # tokens x tags
    tag_weights: np.ndarray  # zero where the answer is unknown
    choices: dict[str, np.ndarray]
    choice_weights: np.ndarray  # by token, so that a long span counts as much as a short one
    weight: float
    links: list[LinkChoice] = field(default_factory=list)
    drugs: list[list[range]] = field(default_factory=list)  # the mentions of each
    reports: list[range] = field(default_factory=list)

    @property
    def has_findings(self) -> bool:
        return bool(self.tags[:, [Tag.REPORT, Tag.COPING]].any())


def examples_of(labelled: LabelledPost, windower: Windower, choices: Choices) -> Iterator[Example]:
    windows = windower.windows(labelled.post)
    for window in windows:
        yield _Labeller(labelled, window, choices, whole_post=len(windows) == 1).example


class _Labeller:
    def __init__(
        self, labelled: LabelledPost, window: Window, choices: Choices, *, whole_post: bool
    ) -> None:
        self._window, self._choices, self._detailed = window, choices, labelled.detailed
        size = len(window.ids)
        self.example = Example(
            window.ids,
            window.hints,
            np.zeros((size, len(Tag)), dtype=bool),
            np.zeros((size, len(Tag)), dtype=np.float16),
            {question: np.full(size, NO_ANSWER, dtype=np.int16) for question in choices.answers},
            np.ones(size, dtype=np.float16),
            labelled.weight,
        )
        searched = [Tag.REPORT, Tag.COPING, *([Tag.DOSE, Tag.ONSET] if self._detailed else [])]
        self.example.tag_weights[window.first : -1, searched] = 1
        self.example.tag_weights[1:-1, Tag.TREATMENT] = 0.3
        self._drugs = self._find_drugs(labelled.reading)
        spans: dict[range, list[Mention]] = defaultdict(list)
        strategies = {}
        for mention in labelled.reading.mentions:
            if tokens := window.tokens(mention.start, mention.end):
                if mention.kind == "coping":
                    strategies[tokens] = mention
                elif mention.kind == "effect" and mention.status in REPORTED:
                    spans[tokens].append(mention)
                elif mention.kind == "effect" and mention.status in OTHER_STATUSES:
                    self._choose("status", tokens, mention.status)
        self._reports(spans)
        for tokens, strategy in strategies.items():
            self._strategy(tokens, strategy, spans)
        self._exposures({each.drug: each for each in labelled.reading.exposures}, whole_post)

    def _find_drugs(self, reading: Reading) -> dict[str, list[range]]:
        """The lexicon's drugs, and labelled ones that it lacks wherever their name stands."""
        window, drugs = self._window, defaultdict[str, list[range]](list)
        marked = [Name(m.start, m.end, m.kind, m.concept or "") for m in reading.mentions]
        for start, end, kind, concept in window.names + marked:
            tokens = window.tokens(start, end)
            if kind == "drug" and tokens and tokens not in drugs[concept]:
                drugs[concept].append(tokens)
        labelled = {m.drug for m in reading.mentions if m.drug} | {
            e.drug for e in reading.exposures
        }
        for drug in sorted(labelled - drugs.keys()):
            if places := [t for t in self._places(drug) if not window.hints[t, Hint.DRUG].any()]:
                drugs[drug] = places
        for places in drugs.values():
            for tokens in places:
                self._span(tokens, Tag.TREATMENT, Tag.BEGINS_TREATMENT, weight=0.3)
        self.example.drugs = list(drugs.values())
        return dict(drugs)

    def _places(self, words: str | None, *, in_post: bool = False) -> list[range]:
        if not words:
            return []
        window = self._window
        pattern = re.compile(rf"(?<![^\W\d]){re.escape(words)}(?![^\W\d]{{2}})", re.IGNORECASE)
        found = [hit.span() for hit in pattern.finditer(window.text)]
        if not in_post:
            size = len(window.context)
            found += [(h.start() - size, h.end() - size) for h in pattern.finditer(window.context)]
        return [tokens for start, end in found if (tokens := window.tokens(start, end))]

    def _reports(self, spans: dict[range, list[Mention]]) -> None:
        onsets = {
            tokens: min(places, key=lambda place: abs(place.start - tokens.start))
            for tokens, (report, *_) in spans.items()
            if (places := self._places(report.onset, in_post=True))
        }
        for onset in onsets.values():
            self._span(onset, Tag.ONSET)
        for tokens, reports in spans.items():
            report = reports[0]
            self.example.reports.append(tokens)
            self._span(tokens, Tag.REPORT, Tag.BEGINS_REPORT, weight=2)
            self._answer(tokens, Tag.WITHDRAWAL, report.status == Status.WITHDRAWAL)
            self._answer(tokens, Tag.SOMEBODY_ELSE, report.whose == "other")
            self._choose("effect", tokens, report.concept and self._known("effect", report.concept))
            suspects = {each.drug for each in reports if each.drug}
            if not suspects or suspects & self._drugs.keys():
                self._link(Link.SUSPECT, tokens, self._drugs, suspects)
            if self._detailed:
                self._answer(tokens, Tag.PASSED, report.passed)
                self._answer(tokens, Tag.SERIOUS, report.serious)
                if onsets:
                    candidates = {str(onset): [onset] for onset in onsets.values()}
                    self._link(Link.ONSET_OF, tokens, candidates, [str(onsets.get(tokens))])

    def _strategy(
        self, tokens: range, strategy: Mention, reports: dict[range, list[Mention]]
    ) -> None:
        self._span(tokens, Tag.COPING, Tag.BEGINS_COPING, weight=2)
        self._choose(
            "strategy", tokens, strategy.concept and self._known("strategy", strategy.concept)
        )
        if self._detailed or strategy.outcome:
            advised = strategy.status == Status.HYPOTHETICAL
            outcome = "advice" if advised else strategy.outcome
            self._choose("coping_outcome", tokens, outcome, none_is_answer=True)
        if self._detailed:
            effects = defaultdict(list)
            for place, (report, *_) in reports.items():
                effects[report.concept or ""].append(place)
            for start, end, kind, concept in self._window.names:
                place = self._window.tokens(start, end)
                if kind == "effect" and not self.example.tags[place, Tag.REPORT].any():
                    effects[concept].append(place)
            self._link(Link.COPES_WITH, tokens, effects, [strategy.effect or "none"])

    def _exposures(self, exposures: dict[str, Exposure], whole_post: bool) -> None:
        for drug, places in self._drugs.items():
            exposure = exposures.get(drug)
            named_here = any(tokens.start >= self._window.first for tokens in places)
            for dose in self._places(exposure and exposure.dose, in_post=True):
                self._span(dose, Tag.DOSE)
                self._link(Link.DOSE_OF, dose, self._drugs, [drug])
            if exposure and not (whole_post or named_here):
                continue  # another window of the post may hold the reason
            for tokens in places:
                share = len(places) ** -0.5
                self._answer(tokens, Tag.TAKES, exposure is not None, weight=2 * share)
                if exposure:
                    self._answer(tokens, Tag.STOPPED, exposure.stopped, weight=share)
                if exposure and self._detailed:
                    self._choose("drug_outcome", tokens, exposure.outcome, none_is_answer=True)

    def _known(self, question: str, concept: str) -> str:
        return concept if concept in self._choices.answers[question] else UNCODED

    def _span(
        self, tokens: range, inside: Tag, begins: Tag | None = None, weight: float = 1
    ) -> None:
        self.example.tags[tokens, inside] = True
        self.example.tag_weights[tokens, inside] = weight * len(tokens) ** -0.4
        if begins is not None:
            self.example.tags[tokens.start, begins] = True
            self.example.tag_weights[tokens, begins] = 0.25 * weight

    def _answer(self, tokens: range, tag: Tag, answer: bool, weight: float = 1) -> None:
        if answer and tag in _RARE:
            weight *= 4
        self.example.tags[tokens, tag] = answer
        self.example.tag_weights[tokens, tag] = weight / len(tokens)

    def _choose(
        self, question: str, tokens: range, answer: str | None, *, none_is_answer: bool = False
    ) -> None:
        if answer is not None or none_is_answer:
            self.example.choices[question][tokens] = self._choices.answers[question].index(answer)
            self.example.choice_weights[tokens] = 1 / len(tokens)

    def _link(
        self, link: Link, source: range, among: dict[str, list[range]], right: Iterable[str]
    ) -> None:
        firsts = {name: [tokens.start for tokens in places] for name, places in among.items()}
        candidates = [0, *(token for tokens in firsts.values() for token in tokens)]
        groups = [firsts[name] for name in sorted(right) if name in firsts] or [[0]]
        self.example.links.append(LinkChoice(link, source, candidates, groups))
