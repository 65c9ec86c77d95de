"""Evidence as table rows, the same on screen, in the terminal and in the report."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from neat.evidence.comparison import EffectComparison
from neat.evidence.coping import CopingStrategy
from neat.evidence.details import ONSETS
from neat.evidence.records import (
    DiscussedDrug,
    EffectEvidence,
    IllnessOutcome,
    Onset,
    Prediction,
    Signal,
    Subgroup,
    Uncounted,
)
from neat.evidence.timeline import Period
from neat.evidence.wording import OUTCOME_TITLES, percent, points_of, ratio
from neat.text.mention_record import CLEAR, LIKELY, NO_CONCEPT
from neat.text.references.meddra import StandardTerm

Row = dict[str, str | int | float | None]

UNSTATED_EFFECT = "(not stated)"
FEWEST_TAKERS = 10  # in a group whose share is worth printing
SHARE = "Model's share"
CORRECTED = "Corrected share"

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
            SHARE: _share_of_takers(row),
        }
        for row in groups
    ]


def _share_of_takers(group: Subgroup | Period) -> str | None:
    return percent(group.share) if group.takers >= FEWEST_TAKERS else "Too few takers"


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


def outcome_rows(outcomes: Iterable[IllnessOutcome]) -> list[Row]:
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
            SHARE: _share_of_takers(row),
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
