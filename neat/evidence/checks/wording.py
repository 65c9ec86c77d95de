"""A check in words and table rows, the same on screen, in the terminal and in the report."""

from collections.abc import Iterable

from neat.evidence.checks.records import FEWEST_CHECKED, Check, CheckedEffect
from neat.evidence.records import EffectEvidence
from neat.evidence.table_rows import CORRECTED, Row
from neat.evidence.wording import UNCHECKED, counted, percent, points_of
from neat.text.mention_record import NO_CONCEPT

VERDICTS = ("Right", "Wrong", "Missed")
FEW_SEEN = (
    "Where few checked members bear on an effect, its share rests on how the model does with the "
    "other effects. Go by the interval there."
)
OTHER_READER = (
    "The reader or its vocabulary has changed since the draw. The corrected shares still hold, "
    "since they rest on people's answers. Precision and recall are those of the earlier reader."
)


def progress_note(check: Check) -> str:
    """How far the check has come."""
    by = "two people each, blind to each other" if check.people == 2 else "one person each"
    sample = (
        f"All {counted(check.members, 'member')}"
        if check.size == check.members
        else f"A random sample of {check.size:,} of {counted(check.members, 'member')}"
    )
    state = "All are done." if check.settled == check.size else f"{check.settled:,} are done."
    notes = [f"{sample}, read by {by}. {state}"]
    if check.disputed:
        notes.append(f"For {counted(check.disputed, 'member')}, the answers differ.")
    if check.checked < check.settled:
        notes.append(
            f"Answers count in the order of the draw, up to the first member who is not done: "
            f"{check.checked:,} so far."
        )
    if not check.overall:
        notes.append(f"Figures appear from {min(FEWEST_CHECKED, check.members):,} on.")
    return " ".join(notes)


def outdated_note(check: Check) -> str:
    return f"This check is outdated, and describes the posts of {check.drawn_on}. {check.outdated}"


def shares_note(check: Check | None) -> str:
    """What stands beside a table of shares."""
    if check and check.outdated:
        return (
            f"{UNCHECKED} The drug's check is outdated, and corrects nothing until it is updated."
        )
    if not check or not check.overall:
        return UNCHECKED
    if not check.overall.takers.value:
        return f"{UNCHECKED} The drug's check found no taker, so there are no corrected shares."
    if check.is_complete:
        return (
            f"Corrected shares come from a reading of all {counted(check.members, 'member')}. "
            "The model's own shares can be off in both directions."
        )
    return (
        f"Corrected shares rest on a check of {check.checked:,} of {check.members:,} members, and "
        "their intervals include the model's errors. The model's own shares can be off in both "
        "directions, by more than their intervals show."
    )


def summary(check: Check) -> str:
    """The main figures, as sentences."""
    assert check.overall
    named = [row for row in check.effects if row.is_seen and row.effect not in NO_CONCEPT]
    commonest = "; ".join(f"{row.effect}, {percent(row.corrected)}" for row in named[:3])
    reporting = percent(check.overall.reporting)
    text = f"of {_takers(check)} takers, {reporting} report a side effect of their own."
    return f"{text} The most reported: {commonest}." if commonest else text


def _takers(check: Check) -> str:
    assert check.overall
    takers = check.overall.takers
    return f"{takers.value:,.0f}" + f" ({takers.low:,.0f} to {takers.high:,.0f})" * (
        not check.is_complete
    )


def only_found_by_people(check: Check | None, shown: Iterable[EffectEvidence]) -> str:
    """The effects that a table of the model's counts has no row for."""
    known = {row.effect for row in shown}
    found = [row.effect for row in check.effects if row.added] if check and check.corrected else []
    missing = [effect for effect in found if effect not in known]
    return f"Found by the check alone: {', '.join(missing)}." if missing else ""


def overall_rows(check: Check) -> list[Row]:
    if not (overall := check.overall):
        return []
    figures = [
        ("Takers", _takers(check), f"Corrected. The model counts {check.model_takers:,}."),
        ("Report any side effect", percent(overall.reporting), "Corrected share of the takers."),
        (
            "Precision",
            percent(overall.precision),
            "Of the reports that the model counts, the right ones.",
        ),
        ("Recall", percent(overall.recall), "Of the reports in the posts, those that it counts."),
        (
            "Precision for takers",
            percent(overall.taker_precision),
            "Of the model's takers, the right ones.",
        ),
        (
            "Recall for takers",
            percent(overall.taker_recall),
            "Of the takers, those that it counts.",
        ),
    ]
    if agreed := check.agreement:
        members = counted(agreed.everything.n, "member")
        figures += [
            ("Agreement in full", percent(agreed.everything), f"First answers for {members}."),
            ("Agreement on taking", percent(agreed.taking), "The same members."),
            ("Agreement on reports", percent(agreed.effects), "Of those that either saw, by both."),
        ]
    return [
        {"Measure": name, "Result": value, "Meaning": why} for name, value, why in figures if value
    ]


def effect_rows(effects: Iterable[CheckedEffect]) -> list[Row]:
    return [
        {
            "Side effect": row.effect,
            **dict(zip(VERDICTS, (row.confirmed, row.rejected, row.added), strict=True)),
            CORRECTED: percent(row.corrected),
            "Model said": _plain_percent(row.model_share),
        }
        for row in effects
    ]


def _plain_percent(share: float | None) -> str | None:
    return None if share is None else f"{points_of(share)}%"


def stratum_rows(check: Check) -> list[Row]:
    return [
        {"As the model read them": row.name, "In all": row.members, "Checked": row.checked}
        for row in check.strata
    ]


def plan_note(check: Check, effect: str, points: float, more: int) -> str:
    goal = f"The interval for {effect}"
    if not more:
        return f"{goal} is already no wider than {points:g} points."
    everybody = ", which is everybody" * (check.checked + more == check.members)
    return (
        f"{goal} needs about {counted(more, 'more member')} to be {points:g} points wide: "
        f"{check.checked + more:,} in all{everybody}."
    )
