"""Evidence in words, the same on screen, in the terminal and in the report."""

from collections.abc import Iterable, Sequence

from neat.evidence.comparison import EffectComparison
from neat.evidence.coping import CopingStrategy
from neat.evidence.records import (
    DrugSummary,
    IllnessOutcome,
)
from neat.intervals import Estimate, wilson
from neat.text.mention_record import UNCODED, UNSPECIFIC
from neat.text.published_accuracy import DETAIL_ACCURACY

CAUTION = "These are reports in a forum. They do not show that a drug caused anything."
UNCHECKED = (
    "The shares are the model's reading of the posts. It both misses reports and finds false ones, "
    "so they can be off in both directions, by more than their intervals show."
)
NO_COMPARATOR = (
    "There is no comparator: too few of this forum's reports are about other drugs. That little "
    "or nothing stands out is therefore no reassurance."
)
PREDICTION_NOTE = (
    "These are not reports. NEAT guesses a drug's listed effects from the words and symptoms in "
    "its threads, with the drug names removed. Only guesses well above the forum's base rate "
    "count. It learned from the reference table and from these same threads, so agreement with the "
    "table confirms nothing."
)
DOSE_NOTE = (
    "A dose goes with the reports in the same post. Members who state one are no sample of those "
    "who take it, so these shares show no dose response."
)
ONSET_NOTE = "Members who say how soon it began. Few say whether after the first dose or the last."
COPING_NOTE = (
    "What members use or advise, with similar wordings counted together. It is not medical advice."
)
UNCOUNTED = "Reports that are in no share"
OUTCOME_TITLES = {"helped": "Helped", "no_effect": "No effect", "worse": "Worse"}
DETAIL_TITLES = {
    "dose": "Dose",
    "onset": "Onset",
    "passed": "Passed",
    "stopped": "Stopped",
    "serious": "Serious",
    "outcome": "Effect on the illness",
}

_TOO_MANY_TO_AGREE = 20
_UNNAMED = {
    UNCODED: "is a report that fits no effect in the vocabulary",
    UNSPECIFIC: 'is one that names none, such as "could not tolerate it"',
}


def counted(count: int, one: str, many: str = "") -> str:
    """Such as "1 member takes" and "1,200 members take"."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def capital(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters of a name as they are."""
    return text[:1].upper() + text[1:]


def percent(share: Estimate | None) -> str | None:
    """Such as "12% (8 to 17)"."""
    if share is None:
        return None
    value, low, high = (points_of(part) for part in (share.value, share.low, share.high))
    return f"{value}%" if share.low == share.high else f"{value}% ({low} to {high})"


def points_of(share: float) -> str:
    """With a decimal where a whole number would be coarse, or would read as none or all."""
    if 0 < abs(share) < 0.0005:
        return f"{share * 100:.2f}"
    return f"{share * 100:.{1 if 0 < abs(share) < 0.0995 or 0.995 <= share < 1 else 0}f}"


def ratio(estimate: Estimate | None, *, digits: int = 1) -> str:
    return "undefined" if estimate is None else f"{estimate:.{digits}f}"


def reference_note(summary: DrugSummary) -> str:
    if not summary.in_reference:
        return (
            f"{summary.drug} is not in {summary.reference}, so whether an effect is listed for it "
            "is unknown."
        )
    note = f'"Listed" comes from {summary.reference}'
    note += ", and means listed for any drug of the class." if summary.cohort.is_class else "."
    if summary.reference_built_in:
        note += (
            " The built-in table is model-compiled and holds common effects only: an effect that "
            "it lacks may well be on the label."
        )
    return note


def brand_note(brand: str, drug: str) -> str:
    return f"{brand} is {drug}. These counts are for all {drug}, whatever the brand."


def unnamed_note(effects: Iterable[str]) -> str:
    """Says what the rows that name no effect are, if there are any."""
    shown = set(effects)
    return " ".join(
        f'"{name.capitalize()}" {_UNNAMED[name]}.' for name in _UNNAMED if name in shown
    )


def detail_accuracy(*details: str) -> str:
    measured = (
        f"{DETAIL_TITLES[d].lower()}: {DETAIL_ACCURACY.get(d, 'not measured')}" for d in details
    )
    return f"Read by the model. Its accuracy for {'; '.join(measured)}."


def course_note(summary: DrugSummary) -> str:
    stopped = percent(wilson(summary.stopped, summary.takers))
    serious = f"{counted(summary.serious, 'tells', 'tell')} of a serious outcome."
    none_found = "The model found no serious outcome, but it can miss them."
    return (
        f"Of {counted(summary.takers, 'taker')}, {summary.stopped:,} stopped because of a side "
        f"effect: {stopped}. {serious if summary.serious else none_found}"
    )


def _one_sided_note(helped: int, otherwise: int) -> str:
    """A warning where many say whether something helped, and not one says no."""
    if otherwise or helped < _TOO_MANY_TO_AGREE:
        return ""
    return (
        "Every one of these is read as having helped. The model may be missing the opposite, so "
        "read the posts before you quote a share."
    )


def outcome_note(outcomes: Sequence[IllnessOutcome]) -> str:
    helped = sum(row.members for row in outcomes if row.outcome == "helped")
    return _one_sided_note(helped, sum(row.members for row in outcomes) - helped)


def coping_note(strategies: Sequence[CopingStrategy]) -> str:
    return _one_sided_note(sum(s.helped for s in strategies), sum(s.not_helped for s in strategies))


def comparison_note(rows: Sequence[EffectComparison], first: str, second: str) -> str:
    return (
        f"The model's shares of {counted(rows[0].share.n, 'taker')} of {first} and "
        f"{rows[0].other_share.n:,} of {second}. The groups differ in other ways too, and a member "
        "can be in both, so a gap proves little."
    )


def no_comparator_note(drugs: Sequence[str]) -> str:
    return (
        f"There is no comparator for {', '.join(drugs)}: too few of this forum's reports are about "
        "other drugs for an effect to stand out. Listed instead is every effect that is serious, "
        "or that enough members report and the reference lacks."
    )
