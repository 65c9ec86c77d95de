"""What one post adds to the counts. Each number in the evidence counts who says something."""

import difflib
import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from neat.evidence.details import dose_of, onset_of
from neat.text.mention_record import (
    CLEAR,
    LIKELY,
    NO_CONCEPT,
    UNCODED,
    Exposure,
    Mention,
    Reading,
    Status,
)
from neat.text.vocabulary import Drug, Vocabulary, word_key, words_of

# Two people may write the same short sentence, so a text is a copy only from this many words on.
COPY_WITHOUT_AUTHOR = 6
COPY_BY_ANOTHER_MEMBER = 25

_LEAVING = ("stop the drug", "switch drug")


class Kind(StrEnum):
    # About the drug. The last three have a value.
    DISCUSSES = "discusses"
    TAKES = "takes"
    REPORTS_ANY = "reports_any"
    STOPPED = "stopped"
    SERIOUS_ANY = "serious_any"
    BRAND = "brand"  # of a taker
    DOSE = "dose"
    OUTCOME = "outcome"
    # About an effect that the writer had. The last two have a value.
    REPORTS = "reports"  # clearly or likely
    CLEAR = "clear"
    CONFIRMED = "confirmed"
    PASSED = "passed"
    SERIOUS = "serious"
    STOPPED_FOR = "stopped_for"
    ONSET = "onset"
    AT_DOSE = "at_dose"
    # About an effect, but in no share.
    POSSIBLE = "possible"
    UNCLEAR = "unclear"  # put down to no drug
    SOMEBODY_ELSE = "somebody_else"
    WITHDRAWAL = "withdrawal"
    # About a strategy, which is the value. The effect is empty where the post names none.
    COPING = "coping"  # used or advised
    USED = "used"
    HELPED = "helped"
    NOT_HELPED = "not_helped"


class Topic(NamedTuple):
    """Something that a post can say."""

    kind: str
    drug: str
    effect: str = ""
    value: str = ""


class Said(NamedTuple):
    """A post's topics, each with its probability if it has one, and the brand of each drug."""

    topics: dict[Topic, float | None]
    brands: dict[str, str | None]


def what_is_said(
    reading: Reading, tagged: Sequence[tuple[str, str]], vocabulary: Vocabulary, *, denied: bool
) -> Said:
    """`tagged` has a drug and its name as written for each entry of the thread's drugs column.

    A post that people `denied` has any side effect reports only what a person marked in it.
    """
    mentions = [m for m in reading.mentions if m.status != Status.QUOTED]
    exposures = [e for e in reading.exposures if e.probability is None or e.probability >= LIKELY]
    written = [*tagged, *((m.concept or "", m.wording) for m in mentions if m.kind == "drug")]
    drugs = {drug for drug, _ in written} | {e.drug for e in exposures}
    drugs |= {m.drug for m in mentions if m.drug and m.status != Status.POSSIBLE}
    found: list[tuple[Topic, float | None]] = [(Topic(Kind.DISCUSSES, d), None) for d in drugs]
    reports = defaultdict(list)
    for mention in mentions:
        if mention.kind == "coping":
            found += [(topic, None) for topic in _coping(mention, vocabulary)]
        elif mention.kind == "effect" and (mention.confirmed or not denied):
            effect = coded_effect(mention.concept, vocabulary)
            if (kind := report_kind(mention)) == Kind.REPORTS:
                reports[mention.drug].append(mention._replace(concept=effect))
            elif kind:
                suspects = [mention.drug] if mention.drug else drugs
                found += [(Topic(kind, drug, effect), mention.probability) for drug in suspects]
    brands, blamed = {}, set(reports)
    for drug in {topic.drug for topic, _ in found}:
        taken = [exposure for exposure in exposures if exposure.drug == drug]
        names = [name for named, name in written if named == drug]
        brands[drug] = brand = _one_brand(drug, names, taken, vocabulary)
        if taken or reports[drug]:
            left_for = {m.effect for m in mentions if m.drug == drug and m.concept in _LEAVING}
            stopped = _stopped(drug, taken, blamed, denied=denied)
            found += _case(drug, brand, taken, reports[drug], left_for, stopped=stopped)
    topics: dict[Topic, float | None] = {}
    for topic, probability in found:
        topics[topic] = max(topics.get(topic) or 0, probability or 0) or None
    return Said(topics, brands)


def report_kind(mention: Mention) -> Kind | None:
    """Where a mention of an effect is counted, if anywhere."""
    own = mention.whose == "writer"
    if mention.status == Status.EXPERIENCED:
        if not mention.drug:
            return Kind.UNCLEAR if own else None
        return Kind.REPORTS if own else Kind.SOMEBODY_ELSE
    apart = {Status.POSSIBLE: Kind.POSSIBLE, Status.WITHDRAWAL: Kind.WITHDRAWAL}
    return apart.get(mention.status) if own and mention.drug else None  # type: ignore[call-overload]


def coded_effect(concept: str | None, vocabulary: Vocabulary) -> str:
    """An effect outside the vocabulary is named in a post's own words, which no table prints."""
    if concept in vocabulary.effects or concept in NO_CONCEPT:
        return concept
    return vocabulary.resolve_effect(concept or "") or UNCODED


def coded_strategy(mention: Mention) -> str:
    """One that fits no known strategy keeps its own words only if a person marked them."""
    own_words = mention.wording if mention.confirmed and mention.concept == UNCODED else None
    return own_words or mention.concept or UNCODED


def _stopped(
    drug: str, taken: Sequence[Exposure], blamed: set[str | None], *, denied: bool
) -> bool:
    """Whether the writer stopped the drug for a side effect. The post reports some of `blamed`."""
    stops = [exposure for exposure in taken if exposure.stopped]
    if drug in blamed:
        return bool(stops)
    # In "on A and B, since I could not tolerate C" the built-in reader takes all three for stopped.
    return not denied and any(stop.probability is None or not blamed for stop in stops)


def _case(
    drug: str,
    brand: str | None,
    taken: Sequence[Exposure],
    reports: Sequence[Mention],
    left_for: set[str | None],
    *,
    stopped: bool,
) -> Iterator[tuple[Topic, float | None]]:
    """The writer takes the drug: they say so, or they report an effect of it."""
    for probability in (*(e.probability for e in taken), *(r.probability for r in reports)):
        yield Topic(Kind.TAKES, drug), probability
    doses = [dose for exposure in taken if (dose := dose_of(exposure.dose))]
    about_the_drug = {
        Kind.BRAND: [brand or ""],
        Kind.DOSE: doses,
        Kind.OUTCOME: [exposure.outcome for exposure in taken if exposure.outcome],
        Kind.STOPPED: [""] if stopped else [],
        Kind.REPORTS_ANY: [""] if reports else [],
        Kind.SERIOUS_ANY: [""] if any(report.serious for report in reports) else [],
    }
    for kind, values in about_the_drug.items():
        yield from ((Topic(kind, drug, "", value), None) for value in values)
    # Unless the post says which effect made them stop, it is each one that it reports.
    effects = {report.concept for report in reports}
    blamed = effects & left_for or effects
    for report in reports:
        effect, probability = report.concept or UNCODED, report.probability
        holds = {
            Kind.REPORTS: True,
            Kind.CLEAR: report.confirmed or (probability or 0) >= CLEAR,
            Kind.CONFIRMED: report.confirmed,
            Kind.PASSED: report.passed,
            Kind.SERIOUS: report.serious,
            Kind.STOPPED_FOR: stopped and effect in blamed,
        }
        probability = 1.0 if report.confirmed else probability
        yield from ((Topic(kind, drug, effect), probability) for kind in holds if holds[kind])
        yield from ((Topic(Kind.AT_DOSE, drug, effect, dose), None) for dose in doses)
        if report.onset:
            yield Topic(Kind.ONSET, drug, effect, onset_of(report.onset)), None


def _coping(mention: Mention, vocabulary: Vocabulary) -> list[Topic]:
    if not mention.drug or mention.status not in (Status.EXPERIENCED, Status.HYPOTHETICAL):
        return []
    holds = {
        Kind.COPING: True,
        Kind.USED: mention.status == Status.EXPERIENCED,
        Kind.HELPED: mention.outcome == "helped",
        Kind.NOT_HELPED: mention.outcome == "not_helped",
    }
    effect = coded_effect(mention.effect, vocabulary) if mention.effect else ""
    strategy = coded_strategy(mention)
    return [Topic(kind, mention.drug, effect, strategy) for kind in holds if holds[kind]]


def _one_brand(
    drug: str, names: Iterable[str | None], taken: Sequence[Exposure], vocabulary: Vocabulary
) -> str | None:
    """The brand that the post names, else its context's. With two, nothing says which is meant."""
    for wordings in (names, [exposure.wording for exposure in taken]):
        if found := {
            brand for name in wordings if name and (brand := brand_in(name, drug, vocabulary))
        }:
            return found.pop() if len(found) == 1 else None
    return None


def brands_of(drug: str, vocabulary: Vocabulary) -> list[str]:
    return list(dict.fromkeys(filter(None, _brands_by_word(vocabulary.drugs.get(drug)).values())))


def brand_in(wording: str, drug: str, vocabulary: Vocabulary) -> str | None:
    """Which of the drug's brands the words name, however they spell it."""
    return _brand_in(wording, vocabulary.drugs.get(drug))


@lru_cache(maxsize=10_000)
def _brand_in(wording: str, drug: Drug | None) -> str | None:
    brands, words = _brands_by_word(drug), word_key(wording)
    if held := [key for key in brands if brands[key] and f" {key} " in f" {words} "]:
        return brands[max(held, key=len)]
    near = difflib.get_close_matches(words, brands, n=1, cutoff=0.75)
    return brands[near[0]] if near else None


@lru_cache(maxsize=1000)
def _brands_by_word(drug: Drug | None) -> dict[str, str | None]:
    """The vocabulary lists brands among other names: "oz" and "Ozempic pen" are both Ozempic."""
    if drug is None:
        return {}
    words = {word_key(word): word for word in words_of(drug)}
    short = {k for k, w in words.items() if len(k) <= (6 if w.islower() else 4) and not w.istitle()}
    full = words.keys() - short
    brands: dict[str, str | None] = {key: words[min({key, key.split()[0]} & full)] for key in full}
    for key in short:
        alike = {brands[name] for name in full if name[:2] == key[:2]}
        brands[key] = alike.pop() if len(alike) == 1 and key[:2] != drug.name[:2] else None
    return dict(sorted(brands.items())) | {word_key(drug.name): None}


class CountedPost(NamedTuple):
    """What decides for whom a post counts, and whether it must be counted again."""

    post: int
    facts: int
    denied: bool
    text_digest: int | None
    long: bool
    key: str
    created_at: int | None
    writer: int
    reporter: int


def writer_of(member_id: int | None, thread_id: int) -> int:
    """A thread's posts without an author share one negative id: they may all be by one person,
    and leaving them out would empty a forum that has no authors."""
    return member_id or -thread_id


def text_digest(text: str, title_length: int) -> tuple[int | None, bool]:
    """What copies of a text share, and whether it is too long for two members to write alike."""
    words = text[title_length:].casefold().split() or text.casefold().split()
    if len(words) < COPY_WITHOUT_AUTHOR:
        return None, False
    digest = hashlib.blake2b(" ".join(words).encode(errors="replace"), digest_size=7).digest()
    return int.from_bytes(digest), len(words) >= COPY_BY_ANOTHER_MEMBER


def reporters_of(posts: Sequence[CountedPost]) -> dict[int, int]:
    """For whom each post counts: a copy for the writer of the first post with its text."""
    first: dict[int | None, int] = {}
    for post in sorted(posts, key=lambda p: (p.writer < 0, p.created_at or 0, p.key)):
        first.setdefault(post.text_digest, post.writer)
    return {
        post.post: first[post.text_digest]
        if post.text_digest is not None and (post.long or post.writer < 0)
        else post.writer
        for post in posts
    }
