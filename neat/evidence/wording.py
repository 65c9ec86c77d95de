"""Evidence in words and table rows, the same on screen, in the terminal and in the report."""

from collections.abc import Iterable, Mapping

from neat.evidence.comparison import EffectComparison
from neat.evidence.coping import Strategy
from neat.evidence.records import DrugSummary, EffectEvidence, Prediction, Signal
from neat.evidence.timeline import Period
from neat.intervals import Estimate

Row = dict[str, str | int | float | None]

CAUTION = "These are reports in a forum. They do not show that a drug caused anything."
PREDICTION_NOTE = (
    "These are not reports. The network guesses a drug's listed effects from the wording of its "
    "threads, with the drug names removed. It learned from the reference table and from these "
    "same threads, so agreement with the table confirms nothing."
)
UNSTATED_EFFECT = "(not stated)"
ONLY_UNCLEAR = "Effects that nobody clearly puts down to this drug"
UNCLEAR_PRINTED = 10  # rows, where there is no room for all

EXPLANATIONS = {
    "Members": "Distinct members who say they had it. Repeated posts count once.",
    "Share": "Of the members who discuss the drug, with a 95% interval. Not a rate in patients.",
    "Confirmed": "Members with a report that a person has marked or accepted.",
    "Unclear": (
        "Further members who had it in a post about this drug, but put it down to no drug. Most "
        "have another cause, so they count towards nothing."
    ),
    "Weighted": "The same members counted by credibility, where an average member counts 1.",
    "Expected": "How many would report it if it were as common with this drug as with all drugs.",
    "PRR": "Proportional reporting ratio: its share of this drug's reports over other drugs'.",
    "ROR": "Reporting odds ratio: like the PRR, but with odds. 1 means no difference.",
    "IC": "Information component: log2 of observed over expected, shrunk towards 0 when few.",
    "Stands out": "The whole 95% interval of the information component lies above 0.",
    "Share helped": "Of the members who say whether it helped, if three do, with a 95% interval.",
    "Difference": "In percentage points, with a 95% interval that treats the groups as separate.",
    "Other threads": "The share of the forum's other threads for which NEAT predicts the same.",
    "Stated by": "Members who say in so many words that they had it.",
}


def percent(share: Estimate | None) -> str | None:
    """Such as "12% (8 to 17)"."""
    if share is None:
        return None
    value, low, high = (_points(part) for part in (share.value, share.low, share.high))
    return f"{value}% ({low} to {high})"


def _points(share: float) -> str:
    return f"{share * 100:.{1 if 0 < abs(share) < 0.0995 else 0}f}"


def ratio(estimate: Estimate | None, *, digits: int = 1) -> str:
    if estimate is None:
        return "undefined"
    return f"{estimate.value:.{digits}f} ({estimate.low:.{digits}f} to {estimate.high:.{digits}f})"


def listed_words(listed: bool | None, built_in: bool, listed_as: str | None = None) -> str:
    """The built-in table is short, so missing from it does not mean unlisted."""
    if listed is None:
        return "Unknown"
    if not listed:
        return "Not in built-in table" if built_in else "Not listed"
    return f"Listed as {listed_as}" if listed_as else "Listed"


def effect_listing(row: EffectEvidence, built_in: bool) -> str:
    return listed_words(
        row.listed, built_in, None if row.listed_as == row.effect else row.listed_as
    )


def reference_note(summary: DrugSummary) -> str:
    if not summary.in_reference:
        return (
            f"{summary.drug} is not in {summary.reference}, so whether an effect is listed for it "
            "is unknown."
        )
    if summary.reference_built_in:
        return (
            "Checked against the built-in table, which is model-compiled and holds common effects "
            "only: an effect that it lacks may well be on the label."
        )
    return f"Checked against {summary.reference}."


def effect_rows(
    effects: Iterable[EffectEvidence], unclear: Mapping[str, int], built_in: bool
) -> list[Row]:
    return [
        {
            "Side effect": row.effect,
            "Members": row.members,
            "Share": percent(row.share),
            "Confirmed": row.confirmed,
            "Weighted": None if row.weighted is None else round(row.weighted, 1),
            "Unclear": unclear.get(row.effect, 0),
            "Reference": effect_listing(row, built_in),
        }
        for row in effects
    ]


def only_unclear_rows(effects: Iterable[EffectEvidence], unclear: Mapping[str, int]) -> list[Row]:
    reported = {row.effect for row in effects}
    return [
        {"Effect": effect, "Unclear": members}
        for effect, members in unclear.items()
        if effect not in reported
    ]


def disproportion_rows(effects: Iterable[EffectEvidence], built_in: bool) -> list[Row]:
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
            "Reference": effect_listing(row, built_in),
        }
        for row in effects
        if (found := row.disproportion)
    ]


def strongest_first(effects: Iterable[EffectEvidence]) -> list[EffectEvidence]:
    """The effects that have been compared with other drugs, by the IC's lower bound."""
    lows = [(row.disproportion.ic.low, row) for row in effects if row.disproportion]
    return [row for _, row in sorted(lows, key=lambda pair: -pair[0])]


def coping_rows(strategies: Iterable[Strategy]) -> list[Row]:
    return [
        {
            "Side effect": row.effect or UNSTATED_EFFECT,
            "Strategy": row.name,
            "Mentioned by": row.members,
            "Helped": row.helped,
            "Did not help": row.not_helped,
            "Share helped": percent(row.helped_share) or "Too few say",
        }
        for row in strategies
    ]


def period_rows(periods: Iterable[Period]) -> list[Row]:
    """Periods without a post are left out."""
    return [
        {
            "Period": row.name,
            "Discussing": row.discussing,
            "Reporting": row.reporting,
            "Share": percent(row.share),
        }
        for row in periods
        if row.discussing
    ]


def prediction_rows(predictions: Iterable[Prediction], built_in: bool) -> list[Row]:
    return [
        {
            "Side effect": row.effect,
            "Threads": row.threads,
            "Of its threads": f"{_points(row.threads / row.out_of)}%",
            "Other threads": None if row.elsewhere is None else f"{_points(row.elsewhere)}%",
            "Stated by": row.members,
            "Reference": listed_words(row.listed, built_in),
        }
        for row in predictions
    ]


def comparison_rows(rows: Iterable[EffectComparison], drug: str, other: str) -> list[Row]:
    return [
        {
            "Side effect": row.effect,
            f"On {drug}": row.members,
            f"Share, {drug}": percent(row.share),
            f"On {other}": row.other_members,
            f"Share, {other}": percent(row.other_share),
            "Difference": (percent(row.difference) or "").replace("%", ""),
        }
        for row in rows
    ]


def review_state(signal: Signal) -> str:
    return signal.verdict.capitalize() + ("" if signal.current else ", no longer a signal")


def signal_row(signal: Signal, built_in: bool) -> Row:
    evidence = signal.evidence
    found = evidence.disproportion if evidence else None
    return {
        "Drug": signal.drug,
        "Side effect": signal.effect,
        "Members": evidence.members if evidence else 0,
        "Expected": round(found.expected, 1) if found else None,
        "IC": ratio(found.ic, digits=2) if found else None,
        "Reference": effect_listing(evidence, built_in) if evidence else None,
        "Review": review_state(signal),
    }
