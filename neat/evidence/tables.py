"""Evidence as tables of unrounded values, for CSV files and workbooks."""

from collections.abc import Iterable
from typing import Any

from neat.corpus.writers.table import Table
from neat.evidence.comparison import EffectComparison
from neat.evidence.records import DrugEvidence, EffectEvidence, Signal
from neat.intervals import Estimate


def _interval(name: str) -> dict[str, type]:
    return {name: float, f"{name}_low": float, f"{name}_high": float}


def _bounds(estimate: Estimate | None) -> list[float | None]:
    return [estimate.value, estimate.low, estimate.high] if estimate else [None] * 3


_EFFECT_COLUMNS: dict[str, type] = {
    "members": int,
    "takers": int,
    **_interval("share"),
    "posts": int,
    "confirmed": int,
    "weighted": float,
    "listed": bool,
    "listed_as": str,
    **dict.fromkeys(("drug_with", "drug_without", "others_with", "others_without"), int),
    "expected": float,
    **_interval("prr"),
    **_interval("ror"),
    **_interval("ic"),
}


def _effect_cells(row: EffectEvidence | None) -> list[Any]:
    cells: list[Any] = []
    if row:
        cells += [row.members, row.share.n, *_bounds(row.share), row.posts, row.confirmed]
        cells += [row.weighted, row.listed, row.listed_as]
    if row and (found := row.disproportion):
        cells += [*found.counts, found.expected]
        cells += [*_bounds(found.prr), *_bounds(found.ror), *_bounds(found.ic)]
    return cells + [None] * (len(_EFFECT_COLUMNS) - len(cells))


def drug_tables(evidence: DrugEvidence) -> dict[str, Table]:
    """By name: effects, unclear, coping, over-time and predicted."""
    return {
        "effects": _effects(evidence),
        "unclear": _unclear(evidence),
        "coping": _coping(evidence),
        "over-time": _over_time(evidence),
        "predicted": _predicted(evidence),
    }


def _effects(evidence: DrugEvidence) -> Table:
    columns = {"drug": str, "effect": str, **_EFFECT_COLUMNS, "reference": str}
    rows = [[r.drug, r.effect, *_effect_cells(r), evidence.reference] for r in evidence.effects]
    return Table.of_rows(columns, rows)


def _unclear(evidence: DrugEvidence) -> Table:
    rows = [[evidence.drug, *count] for count in evidence.unclear.items()]
    return Table.of_rows({"drug": str, "effect": str, "unclear_members": int}, rows)


def _coping(evidence: DrugEvidence) -> Table:
    names = dict.fromkeys(("drug", "effect", "strategy", "wordings"), str)
    counts = dict.fromkeys(("members", "helped", "not_helped"), int)
    rows = [
        [
            *(evidence.drug, row.effect, row.name, "; ".join(row.wordings)),
            *(row.members, row.helped, row.not_helped, *_bounds(row.helped_share)),
        ]
        for row in evidence.coping
    ]
    return Table.of_rows({**names, **counts, **_interval("helped_share")}, rows)


def _over_time(evidence: DrugEvidence) -> Table:
    columns = {"drug": str, "period": str, "discussing": int, "reporting": int}
    rows = [
        [evidence.drug, row.name, row.discussing, row.reporting, *_bounds(row.share)]
        for row in evidence.over_time
    ]
    return Table.of_rows(columns | _interval("share"), rows)


def _predicted(evidence: DrugEvidence) -> Table:
    columns = {"drug": str, "effect": str, "threads": int, "out_of": int}
    rows = [
        [evidence.drug, row.effect, row.threads, row.out_of, row.elsewhere, row.members, row.listed]
        for row in evidence.predicted
    ]
    return Table.of_rows(columns | {"share_elsewhere": float, "members": int, "listed": bool}, rows)


def comparison_table(compared: Iterable[EffectComparison], drug: str, other: str) -> Table:
    columns = {
        "effect": str,
        "drug": str,
        "members": int,
        "discussing": int,
        **_interval("share"),
        "other_drug": str,
        "other_members": int,
        "other_discussing": int,
        **_interval("other_share"),
        **_interval("difference"),
    }
    rows = [
        [
            *(row.effect, drug, row.members, row.share.n, *_bounds(row.share)),
            *(other, row.other_members, row.other_share.n, *_bounds(row.other_share)),
            *_bounds(row.difference),
        ]
        for row in compared
    ]
    return Table.of_rows(columns, rows)


def signal_table(signals: Iterable[Signal], reference: str) -> Table:
    columns = {
        "drug": str,
        "effect": str,
        **_EFFECT_COLUMNS,
        "reference": str,
        "meets_rule": bool,
        "also_treated": bool,
        "verdict": str,
        "note": str,
        "reviewer": str,
    }
    rows = [
        [
            *(row.drug, row.effect, *_effect_cells(row.evidence), reference),
            *(row.current, row.treated, row.verdict),
            *((row.reviews[-1].note, row.reviews[-1].reviewer) if row.reviews else (None, None)),
        ]
        for row in signals
    ]
    return Table.of_rows(columns, rows)
