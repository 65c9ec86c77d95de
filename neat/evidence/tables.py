"""Evidence as tables of unrounded values, for CSV files and workbooks."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from neat.corpus.writers.table import Table
from neat.evidence.comparison import EffectComparison
from neat.evidence.records import DiscussedDrug, DrugEvidence, EffectEvidence, Signal, Subgroup
from neat.intervals import Estimate
from neat.text.references.meddra import StandardTerms

TABLES = {
    "effects": "Effects",
    "check": "The check",
    "organ-classes": "Organ classes",
    "unclear": "Reports in no share",
    "split": "Brands, or a class's drugs",
    "doses": "Doses",
    "onset": "Onset",
    "outcomes": "Effect on the illness",
    "coping": "What helps",
    "over-time": "Over time",
    "predicted": "Predicted",
}
# The tables that can be narrowed to one effect.
BY_EFFECT = ("doses", "onset", "coping", "over-time")

Columns = dict[str, type]


def _interval(name: str) -> Columns:
    return {name: float, f"{name}_low": float, f"{name}_high": float}


def _bounds(estimate: Estimate | None) -> list[float | None]:
    return [estimate.value, estimate.low, estimate.high] if estimate else [None] * 3


def _counts(*names: str) -> Columns:
    return dict.fromkeys(names, int)


_DETAILS = ("clear", "likely", "possible", "passed", "stopped", "serious")
_EFFECT_COLUMNS: Columns = {
    **_counts("members", "takers"),
    **_interval("share"),
    **_counts("posts", "confirmed", *_DETAILS),
    "weighted": float,
    "listed": bool,
    "listed_as": str,
    "reference": str,
    **_counts("drug_with", "drug_without", "others_with", "others_without"),
    "expected": float,
    **_interval("prr"),
    **_interval("ror"),
    **_interval("ic"),
}
_SUBGROUP_COLUMNS = _counts("takers", "reporting") | _interval("share")


def _effect_cells(row: EffectEvidence | None) -> list[Any]:
    cells: list[Any] = []
    if row:
        cells += [row.members, row.share.n, *_bounds(row.share), row.posts, row.confirmed]
        cells += [getattr(row, detail) for detail in _DETAILS]
        cells += [row.weighted, row.listed, row.listed_as, row.reference]
    if row and (found := row.disproportion):
        cells += [*found.counts, found.expected]
        cells += [*_bounds(found.prr), *_bounds(found.ror), *_bounds(found.ic)]
    return cells + [None] * (len(_EFFECT_COLUMNS) - len(cells))


def _subgroup_cells(row: Subgroup) -> list[Any]:
    return [row.name, row.takers, row.reporting, *_bounds(row.share)]


def table_with_terms(
    columns: Mapping[str, type], rows: Iterable[Sequence[Any]], terms: StandardTerms
) -> Table:
    """With the standard terms of the `effect` column, if there is one, after the others."""
    if "effect" not in columns:
        return Table.of_rows(columns, list(rows))
    added = [
        "organ_class",
        *(["preferred_term", "meddra_code", "meddra_soc"] * bool(terms.release)),
    ]
    at, blank = list(columns).index("effect"), [None] * len(added)
    cells = [[*row, *(terms[row[at]][: len(added)] if row[at] else blank)] for row in rows]
    return Table.of_rows({**columns, **dict.fromkeys(added, str)}, cells)


def drug_tables(evidence: DrugEvidence, terms: StandardTerms) -> dict[str, Table]:
    """Each of TABLES. Every row starts with the drug and ends with the cohort's filters."""
    effect, check = evidence.effect, evidence.check
    parts: dict[str, tuple[Columns, Iterable[Sequence[Any]]]] = {
        "effects": (
            {"effect": str, **_EFFECT_COLUMNS, "discussing": int, **_interval("corrected")},
            (
                [row.effect, *_effect_cells(row), evidence.discussing, *_bounds(row.corrected)]
                for row in evidence.effects
            ),
        ),
        "check": (
            {"effect": str, **_interval("corrected"), "model_share": float}
            | _counts("model_members", "right", "wrong", "missed", "checked")
            | {"outdated": bool},
            (
                [
                    *(row.effect, *_bounds(row.corrected), row.model_share, row.members),
                    *(row.confirmed, row.rejected, row.added, row.corrected.n),
                    bool(check and check.outdated),
                ]
                for row in (check.effects if check else ())
            ),
        ),
        "organ-classes": (
            {"organ_class": str, **_SUBGROUP_COLUMNS},
            map(_subgroup_cells, evidence.organ_classes),
        ),
        "unclear": (
            {
                "effect": str,
                **_counts("unclear_members", "possible", "somebody_else", "withdrawal"),
            },
            (
                [r.effect, r.unclear, r.possible, r.somebody_else, r.withdrawal]
                for r in evidence.uncounted
            ),
        ),
        "split": ({"part": str, **_SUBGROUP_COLUMNS}, map(_subgroup_cells, evidence.split)),
        "doses": (
            {"dose": str, **_SUBGROUP_COLUMNS, "effect": str},
            ([*_subgroup_cells(row), effect] for row in evidence.doses),
        ),
        "onset": (
            {"effect": str, "onset": str, "members": int},
            ([row.effect, row.onset, row.members] for row in evidence.onsets),
        ),
        "outcomes": (
            {"outcome": str, **_counts("members", "stating"), **_interval("share")},
            ([r.outcome, r.members, r.share.n, *_bounds(r.share)] for r in evidence.outcomes),
        ),
        "coping": (
            dict.fromkeys(("effect", "strategy", "wordings"), str)
            | _counts("members", "used", "helped", "not_helped")
            | _interval("helped_share"),
            (
                [
                    *(row.effect, row.name, "; ".join(row.wordings), row.members, row.used),
                    *(row.helped, row.not_helped, *_bounds(row.helped_share)),
                ]
                for row in evidence.coping
            ),
        ),
        "over-time": (
            {"period": str, "discussing": int, **_SUBGROUP_COLUMNS, "effect": str},
            (
                [row.name, row.discussing, row.takers, row.reporting, *_bounds(row.share), effect]
                for row in evidence.over_time
                if row.discussing
            ),
        ),
        "predicted": (
            {"effect": str, **_counts("threads", "out_of"), "share_elsewhere": float}
            | {"members": int, "listed": bool},
            (
                [row.effect, row.threads, row.out_of, row.elsewhere, row.members, row.listed]
                for row in evidence.predicted
            ),
        ),
    }
    return {
        name: table_with_terms(
            {"drug": str, **columns, "cohort": str},
            ([evidence.drug, *row, evidence.cohort.label] for row in rows),
            terms,
        )
        for name, (columns, rows) in parts.items()
    }


def overview_table(drugs: Iterable[DiscussedDrug]) -> Table:
    outcomes = ("helped", "no_effect", "worse")
    columns = {"drug": str, **_counts("discussing", "takers", "reporting", *outcomes)}
    rows = [
        [
            *(row.drug, row.discussing, row.takers, row.reporting),
            *(row.outcomes.get(outcome, 0) for outcome in outcomes),
            "; ".join(row.top_effects),
        ]
        for row in drugs
    ]
    return Table.of_rows(columns | {"most_reported": str}, rows)


def comparison_table(
    compared: Iterable[EffectComparison], first: str, second: str, terms: StandardTerms
) -> Table:
    columns = {
        "effect": str,
        "drug": str,
        **_counts("members", "takers"),
        **_interval("share"),
        "other_drug": str,
        **_counts("other_members", "other_takers"),
        **_interval("other_share"),
        **_interval("difference"),
    }
    rows = [
        [
            *(row.effect, first, row.members, row.share.n, *_bounds(row.share)),
            *(second, row.other_members, row.other_share.n, *_bounds(row.other_share)),
            *_bounds(row.difference),
        ]
        for row in compared
    ]
    return table_with_terms(columns, rows, terms)


def signal_table(signals: Iterable[Signal], terms: StandardTerms) -> Table:
    columns = {
        "drug": str,
        "effect": str,
        **_EFFECT_COLUMNS,
        "meets_rule": bool,
        "reasons": str,
        "also_treated": bool,
        "verdict": str,
        "note": str,
        "reviewer": str,
    }
    rows = [
        [
            *(row.drug, row.effect, *_effect_cells(row.evidence)),
            *(row.current, "; ".join(row.reasons), row.treated, row.verdict),
            *((row.reviews[-1].note, row.reviews[-1].reviewer) if row.reviews else (None, None)),
        ]
        for row in signals
    ]
    return table_with_terms(columns, rows, terms)
