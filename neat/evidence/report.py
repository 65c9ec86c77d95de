"""One drug's evidence as a single HTML file, with no scripts and nothing to load.

It prints what a reader can use. The rest is in the tables that go with it.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from markupsafe import Markup

from neat.evidence import statements, table_rows, wording
from neat.evidence.checks import wording as checking
from neat.evidence.coping import OTHER_STRATEGIES, CopingStrategy
from neat.evidence.figures import draw_figures, sizeable_periods, templates
from neat.evidence.records import DrugEvidence, Flow, Signal, Subgroup
from neat.evidence.table_rows import FEWEST_TAKERS
from neat.intervals import wilson
from neat.text import mention_record
from neat.text.references.meddra import StandardTerms

FEWEST_MEMBERS = 2  # for a row of its own
MOST_ROWS = 12  # in a table beside the main one
MOST_STRATEGIES = 4  # for one effect


@dataclass(frozen=True)
class Provenance:
    """Where the figures come from and how far they can be trusted."""

    written_on: str
    synthetic: bool
    minimum: int  # members, before an effect is compared with other drugs
    flow: Flow
    sources: dict[str, int]  # takers, the most first
    boards: dict[str, int]
    conditions: dict[str, int]
    dates: str | None  # of the cohort's posts
    comparators: dict[str, int]  # the other drugs' reporting members
    versions: dict[str, str]
    accuracy: list[table_rows.Row]
    second_reader_method: str = ""


def render_report(
    evidence: DrugEvidence,
    signals: list[Signal],
    provenance: Provenance,
    terms: StandardTerms,
    quotes: dict[str, list[str]] | None = None,
) -> str:
    """`quotes` are by effect. Without them, the report holds no sentence from any post."""
    named = [row for row in evidence.effects if row.effect not in mention_record.NO_CONCEPT]
    rare = [row for row in named if row.members < FEWEST_MEMBERS] if len(named) > MOST_ROWS else []
    times = Counter[str]()
    for onset in evidence.onsets:
        times[onset.effect] += onset.members
    timed = [effect for effect, n in times.most_common(MOST_ROWS) if n >= FEWEST_MEMBERS]
    course = table_rows.with_a_course(evidence.effects)
    course = [row for at, row in enumerate(course) if at < MOST_ROWS or row.serious]
    figures = draw_figures(evidence, provenance.flow)
    return (
        templates()
        .get_template("report.jinja")
        .render(
            drug=evidence,
            provenance=provenance,
            quotes=quotes,
            wording=wording,
            explanations=table_rows.EXPLANATIONS,
            check=evidence.check,
            checking=checking,
            terms=terms,
            limits={"record": mention_record, "copies": statements, "takers": FEWEST_TAKERS},
            wilson=wilson,
            with_meddra=partial(table_rows.with_meddra, terms=terms),
            figures={name: Markup(svg) for name, svg in figures.items()},
            named=named,
            rare=[row.effect for row in rare],
            effects=table_rows.effect_rows([row for row in evidence.effects if row not in rare]),
            organ_classes=table_rows.organ_class_rows(evidence.organ_classes),
            uncounted=table_rows.uncounted_rows(evidence.uncounted[:MOST_ROWS]),
            split=_sizeable("Drug" if evidence.cohort.is_class else "Brand", evidence.split),
            doses=_sizeable("Dose", evidence.doses),
            onsets=table_rows.onset_rows([row for row in evidence.onsets if row.effect in timed]),
            course=table_rows.course_rows(course),
            outcomes=table_rows.outcome_rows(evidence.outcomes),
            coping=table_rows.coping_rows(_shared_strategies(evidence.coping)),
            disproportion=table_rows.disproportion_rows(
                table_rows.strongest_first(evidence.effects)
            ),
            signals=[_signal_row(signal) for signal in signals],
            periods=table_rows.period_rows(sizeable_periods(evidence.over_time)),
        )
    )


def _sizeable(
    title: str, groups: Sequence[Subgroup]
) -> tuple[list[table_rows.Row], list[Subgroup]]:
    """Rows for the groups with enough takers for a share, and the other groups."""
    large = [group for group in groups if group.takers >= FEWEST_TAKERS]
    return table_rows.subgroup_rows(title, large), [group for group in groups if group not in large]


def _shared_strategies(strategies: Sequence[CopingStrategy]) -> list[CopingStrategy]:
    """The few most mentioned for each effect, of those that more than one member names."""
    kept, seen = [], Counter[str | None]()
    for row in strategies:
        named = row.name != OTHER_STRATEGIES and row.effect not in mention_record.NO_CONCEPT
        if named and row.members >= FEWEST_MEMBERS:
            seen[row.effect] += 1
            if seen[row.effect] <= MOST_STRATEGIES:
                kept.append(row)
    return kept


def _signal_row(signal: Signal) -> table_rows.Row:
    row = table_rows.signal_row(signal)
    kept = {
        title: row[title]
        for title in ("Drug", "Side effect", "Members", "Serious", "Why", "Review")
    }
    return kept | {"Note": signal.reviews[-1].note if signal.reviews else None}
