"""Evidence in words and table rows, the same on screen, in the terminal and in the report."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from neat.evidence.comparison import EffectComparison
from neat.evidence.coping import CopingStrategy
from neat.evidence.details import ONSETS
from neat.evidence.records import (
    DiscussedDrug,
    DrugSummary,
    EffectEvidence,
    Onset,
    Outcome,
    Prediction,
    Signal,
    Subgroup,
    Uncounted,
)
from neat.evidence.timeline import Period
from neat.intervals import Estimate, wilson
from neat.text.mention_record import CLEAR, LIKELY, NO_CONCEPT, UNCODED, UNSPECIFIC
from neat.text.published_accuracy import DETAIL_ACCURACY
from neat.text.references.meddra import StandardTerm

Row = dict[str, str | int | float | None]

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
UNSTATED_EFFECT = "(not stated)"
FEWEST_TAKERS = 10  # in a group whose share is worth printing
SHARE = "Model's share"
CORRECTED = "Corrected share"
OUTCOME_TITLES = {"helped": "Helped", "no_effect": "No effect", "worse": "Worse"}
DETAIL_TITLES = {
    "dose": "Dose",
    "onset": "Onset",
    "passed": "Passed",
    "stopped": "Stopped",
    "serious": "Serious",
    "outcome": "Effect on the illness",
}

EXPLANATIONS = {
    "Takers": "Members who say that they take or took it, or report an effect of their own.",
    "Members": "Takers with a clear or likely report of their own. Repeated posts count once.",
    SHARE: "Of the takers, with a 95% interval for chance alone. Not a rate in patients.",
    CORRECTED: "Of the takers, after allowing for false and missed reports and takers.",
    "Model said": "The model's own share, when the sample was drawn.",
    "Right": "Checked members whom the model counts, and people confirmed.",
    "Wrong": "Checked members whom the model counts, and people rejected.",
    "Missed": "Checked members who report it, but whom the model does not count.",
    "Clear": f"Members with a confirmed report, or one that the model gives {CLEAR:.0%} or more.",
    "Likely": f"The other members: their best report has {LIKELY:.0%} to {CLEAR:.0%}, or is by a "
    "reader that gives no probabilities.",
    "Possible": "Further members, whose reports are too doubtful to count.",
    "Confirmed": "Members with a report that a person has marked or accepted.",
    "Weighted": "The same members counted by credibility, where an average member counts 1.",
    "Drug unclear": "Further members who had it in a post about this drug, but blame no one drug.",
    "Somebody else": "Members who tell of another person who had it.",
    "On stopping": "Members who had it from stopping, lowering or missing the drug.",
    "Passed": "Members who say that it went away. Most do not say either way.",
    "Stopped": "Members who stopped the drug because of a side effect, and report this one there.",
    "Serious": "Members for whom it led to emergency care, a hospital stay or worse.",
    "Expected": "How many would report it if it were as common with this drug as with all drugs.",
    "PRR": "Proportional reporting ratio: its share of this drug's reports over other drugs'.",
    "ROR": "Reporting odds ratio: like the PRR, but with odds. 1 means no difference.",
    "IC": "Information component: log2 of observed over expected, shrunk towards 0 when few.",
    "Stands out": "The whole 95% interval of the information component lies above 0.",
    "Share helped": "Of the members who say whether it helped, if three do, with a 95% interval.",
    "Share who say so": "Of the takers who, as the model reads it, say what it did for an illness.",
    "Difference": "In percentage points, with a 95% interval that treats the groups as separate.",
    "Other threads": "The share of the forum's other threads for which NEAT predicts the same.",
    "Stated by": "Members who say in so many words that they had it.",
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


def listed_words(listed: bool | None, built_in: bool, listed_as: str | None = None) -> str:
    """The built-in table is short, so missing from it does not mean unlisted."""
    if listed is None:
        return "Unknown"
    if not listed:
        return "Not in built-in table" if built_in else "Not listed"
    return f"Listed as {listed_as}" if listed_as else "Listed"


def effect_listing(row: EffectEvidence) -> str | None:
    if row.effect in NO_CONCEPT:
        return None
    other_name = None if row.listed_as == row.effect else row.listed_as
    return listed_words(row.listed, row.reference_built_in, other_name)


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


def with_meddra(rows: Sequence[Row], terms: Mapping[str, StandardTerm]) -> list[Row]:
    """The rows with each side effect's preferred term and code beside it, if any has one."""
    coded = [terms.get(str(row.get("Side effect"))) for row in rows]
    if not any(term and term.code for term in coded):
        return list(rows)
    found = []
    for row, term in zip(rows, coded, strict=True):
        cells, at = list(row.items()), list(row).index("Side effect") + 1
        name = f"{term.preferred_term} ({term.code})" if term and term.code else "no term"
        found.append(dict([*cells[:at], ("MedDRA", name), *cells[at:]]))
    return found


def drug_rows(drugs: Sequence[DiscussedDrug]) -> list[Row]:
    outcomes = OUTCOME_TITLES if any(row.outcomes for row in drugs) else {}
    return [
        {
            "Drug": row.drug,
            "Discussing": row.discussing,
            "Takers": row.takers,
            "Reporting": row.reporting,
            **{title: row.outcomes.get(outcome, 0) for outcome, title in outcomes.items()},
            "Most reported": ", ".join(row.top_effects) or None,
        }
        for row in drugs
    ]


def effect_rows(effects: Sequence[EffectEvidence]) -> list[Row]:
    any_confirmed = any(row.confirmed for row in effects)
    return [
        {
            "Side effect": row.effect,
            "Members": row.members,
            CORRECTED: percent(row.corrected),
            SHARE: percent(row.share),
            "Clear": row.clear,
            "Likely": row.likely,
            "Possible": row.possible,
            "Confirmed": row.confirmed if any_confirmed else None,
            "Weighted": None if row.weighted is None else round(row.weighted, 1),
            "Reference": effect_listing(row),
        }
        for row in effects
    ]


def uncounted_rows(uncounted: Iterable[Uncounted]) -> list[Row]:
    """Without the columns that hold nobody."""
    rows: list[Row] = [
        {
            "Side effect": row.effect,
            "Possible": row.possible,
            "Drug unclear": row.unclear,
            "Somebody else": row.somebody_else,
            "On stopping": row.withdrawal,
        }
        for row in uncounted
    ]
    used = {title for row in rows for title in row if row[title]}
    return [{title: row[title] for title in row if title in used} for row in rows]


def organ_class_rows(classes: Iterable[Subgroup]) -> list[Row]:
    return [
        {"Organ class": row.name, "Members": row.reporting, SHARE: percent(row.share)}
        for row in classes
    ]


def subgroup_rows(title: str, groups: Iterable[Subgroup]) -> list[Row]:
    return [
        {
            title: row.name,
            "Takers": row.takers,
            "Reporting": row.reporting,
            SHARE: percent(row.share) if row.takers >= FEWEST_TAKERS else "Too few takers",
        }
        for row in groups
    ]


def onset_rows(onsets: Sequence[Onset]) -> list[Row]:
    """A row for each effect, and a column for each time that anybody gives."""
    members: dict[str, dict[str, int]] = defaultdict(dict)
    for row in onsets:
        members[row.effect][row.onset] = row.members
    given = [onset for onset in ONSETS if any(row.onset == onset for row in onsets)]
    return [
        {"Side effect": effect, **{onset.capitalize(): times.get(onset, 0) for onset in given}}
        for effect, times in members.items()
    ]


def with_a_course(effects: Iterable[EffectEvidence]) -> list[EffectEvidence]:
    """The effects that passed, made somebody stop or were serious; the most stopped for first."""
    told = [row for row in effects if row.passed or row.stopped or row.serious]
    return sorted(told, key=lambda row: (row.effect in NO_CONCEPT, -row.stopped, -row.serious))


def course_rows(effects: Iterable[EffectEvidence]) -> list[Row]:
    return [
        {
            "Side effect": row.effect,
            "Members": row.members,
            "Passed": row.passed,
            "Stopped": row.stopped,
            "Serious": row.serious,
        }
        for row in effects
    ]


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


def outcome_note(outcomes: Sequence[Outcome]) -> str:
    helped = sum(row.members for row in outcomes if row.outcome == "helped")
    return _one_sided_note(helped, sum(row.members for row in outcomes) - helped)


def coping_note(strategies: Sequence[CopingStrategy]) -> str:
    return _one_sided_note(sum(s.helped for s in strategies), sum(s.not_helped for s in strategies))


def outcome_rows(outcomes: Iterable[Outcome]) -> list[Row]:
    return [
        {
            "For the illness": OUTCOME_TITLES[row.outcome],
            "Said by": row.members,
            "Share who say so": percent(row.share),
        }
        for row in outcomes
    ]


def disproportion_rows(effects: Iterable[EffectEvidence]) -> list[Row]:
    """Only the effects with enough reports, in the order given."""
    return [
        {
            "Side effect": row.effect,
            "Members": row.members,
            "Expected": round(found.expected, 1),
            "PRR": ratio(found.prr),
            "ROR": ratio(found.ror),
            "IC": ratio(found.ic, digits=2),
            "Stands out": "Yes" if found.stands_out else "No",
            "Reference": effect_listing(row),
        }
        for row in effects
        if (found := row.disproportion)
    ]


def strongest_first(effects: Iterable[EffectEvidence]) -> list[EffectEvidence]:
    """The effects that have been compared with other drugs, by the IC's lower bound."""
    lows = [(row.disproportion.ic.low, row) for row in effects if row.disproportion]
    return [row for _, row in sorted(lows, key=lambda pair: -pair[0])]


def coping_rows(strategies: Iterable[CopingStrategy]) -> list[Row]:
    return [
        {
            "Side effect": row.effect or UNSTATED_EFFECT,
            "Strategy": row.name,
            "Mentioned by": row.members,
            "Used by": row.used,
            "Helped": row.helped,
            "Did not help": row.not_helped,
            "Share helped": percent(row.helped_share) or "Too few say",
        }
        for row in strategies
    ]


def period_rows(periods: Iterable[Period]) -> list[Row]:
    return [
        {
            "Period": row.name,
            "Discussing": row.discussing,
            "Takers": row.takers,
            "Reporting": row.reporting,
            SHARE: percent(row.share),
        }
        for row in periods
    ]


def prediction_rows(predictions: Iterable[Prediction], built_in: bool) -> list[Row]:
    return [
        {
            "Side effect": row.effect,
            "Threads": row.threads,
            "Of its threads": f"{points_of(row.threads / row.out_of)}%",
            "Other threads": None if row.elsewhere is None else f"{points_of(row.elsewhere)}%",
            "Stated by": row.members,
            "Reference": listed_words(row.listed, built_in),
        }
        for row in predictions
    ]


def comparison_rows(rows: Iterable[EffectComparison], first: str, second: str) -> list[Row]:
    return [
        {
            "Side effect": row.effect,
            f"On {first}": row.members,
            f"Share, {first}": percent(row.share),
            f"On {second}": row.other_members,
            f"Share, {second}": percent(row.other_share),
            "Difference": (percent(row.difference) or "").replace("%", ""),
        }
        for row in rows
    ]


def comparison_note(rows: Sequence[EffectComparison], first: str, second: str) -> str:
    return (
        f"The model's shares of {counted(rows[0].share.n, 'taker')} of {first} and "
        f"{rows[0].other_share.n:,} of {second}. The groups differ in other ways too, and a member "
        "can be in both, so a gap proves little."
    )


def review_state(signal: Signal) -> str:
    return signal.verdict.capitalize() + ("" if signal.current else ", no longer a signal")


def signal_row(signal: Signal) -> Row:
    evidence = signal.evidence
    found = evidence.disproportion if evidence else None
    return {
        "Drug": signal.drug,
        "Side effect": signal.effect,
        "Members": evidence.members if evidence else 0,
        "Serious": evidence.serious if evidence else 0,
        "Why": "; ".join(signal.reasons).capitalize() or None,
        "Expected": round(found.expected, 1) if found else None,
        "IC": ratio(found.ic, digits=2) if found else None,
        "Reference": effect_listing(evidence) if evidence else None,
        "Review": review_state(signal),
    }


def no_comparator_note(drugs: Sequence[str]) -> str:
    return (
        f"There is no comparator for {', '.join(drugs)}: too few of this forum's reports are about "
        "other drugs for an effect to stand out. Listed instead is every effect that is serious, "
        "or that enough members report and the reference lacks."
    )
