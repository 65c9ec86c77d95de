"""The report's figures, each a complete SVG image that also stands as a file."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import jinja2

from neat.evidence.checks.records import Check
from neat.evidence.records import DrugEvidence, Flow
from neat.evidence.table_rows import FEWEST_TAKERS, strongest_first
from neat.evidence.timeline import Period
from neat.evidence.wording import counted, percent, ratio
from neat.intervals import Estimate
from neat.text.mention_record import NO_CONCEPT

FIGURES = {
    "flow": "Flow diagram",
    "shares": "Forest plot of shares",
    "corrected": "Forest plot of corrected shares",
    "ratios": "Forest plot of odds ratios",
    "over-time": "Over time",
}
CHARTED_EFFECTS = 15


class Axis(NamedTuple):
    """From zero to a round number, in whole steps."""

    top: float
    ticks: list[float]


class ForestRow(NamedTuple):
    name: str
    members: str
    estimate: Estimate
    text: str


def axis(highest: float) -> Axis:
    rough = max(highest / 4, 1)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * multiple for multiple in (1, 2, 5, 10) if power * multiple >= rough)
    steps = max(1, math.ceil(highest / step))
    return Axis(steps * step, [number * step for number in range(steps + 1)])


def draw_figures(evidence: DrugEvidence, flow: Flow) -> dict[str, str]:
    """Those of FIGURES that have something to show."""
    drawn = {
        "flow": _flow(evidence, flow),
        "shares": _shares(evidence),
        "corrected": _corrected(evidence.check),
        "ratios": _ratios(evidence),
        "over-time": _over_time(evidence.over_time),
    }
    return {name: svg for name, svg in drawn.items() if svg}


def as_file(svg: str) -> str:
    return svg.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1)


def sizeable_periods(periods: Sequence[Period]) -> list[Period]:
    """The periods with enough takers for a share, if there are two to compare."""
    found = [period for period in periods if period.takers >= FEWEST_TAKERS]
    return found if len(found) > 1 else []


@cache
def templates() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def _draw(macro: str, *arguments: object) -> str:
    return str(getattr(templates().get_template("figures.jinja").module, macro)(*arguments))


def _flow(evidence: DrugEvidence, flow: Flow) -> str:
    """Each step is a box, and the lines beside the arrow that leads to it."""
    read, takers = flow.imported - evidence.unread, evidence.takers
    left_out = {
        "read": [(evidence.unread, "not yet read")],
        "about": [
            (read - flow.about_the_drug, "not about the drug"),
            (flow.about_the_drug - evidence.posts, "outside the cohort's filters"),
        ],
        "members": [(flow.copies, "copies, counted for their first writer")],
        "takers": [(evidence.discussing - takers, "do not say that they take it")],
        "reporting": [(takers - evidence.reporting, "have no clear or likely report")],
    }
    boxes = {
        "imported": (counted(flow.imported, "post"), "imported"),
        "about": (
            counted(evidence.posts, "post"),
            f"about {evidence.cohort.brand or evidence.drug}",
        ),
        "members": (counted(evidence.discussing, "member"), "wrote them"),
        "takers": (counted(takers, "taker"), "of it, now or earlier"),
        "reporting": (counted(evidence.reporting, "taker"), "with a side effect of their own"),
    }
    left_out["about"][:0] = left_out.pop("read")
    steps = [
        (*box, [f"{n:,} {why}" for n, why in left_out.get(step, ()) if n > 0])
        for step, box in boxes.items()
    ]
    return _draw("flow", steps)


def _shares(evidence: DrugEvidence) -> str | None:
    named = [row for row in evidence.effects if row.effect not in NO_CONCEPT][:CHARTED_EFFECTS]
    rows = [ForestRow(r.effect, f"{r.members:,}", r.share, percent(r.share) or "") for r in named]
    return _forest_of_shares(f"Model's share of {counted(evidence.takers, 'taker')}", rows)


def _corrected(check: Check | None) -> str | None:
    if not check or check.outdated:
        return None
    rows = [
        ForestRow(r.effect, f"{r.confirmed + r.added:,}", r.corrected, percent(r.corrected) or "")
        for r in check.effects
        if r.is_seen and r.effect not in NO_CONCEPT
    ]
    title = f"Corrected share of takers, from {counted(check.checked, 'checked member')}"
    return _forest_of_shares(title, rows[:CHARTED_EFFECTS])


def _forest_of_shares(title: str, rows: list[ForestRow]) -> str | None:
    if not rows:
        return None
    top, ticks = axis(min(100, 100 * max(row.estimate.high for row in rows)))
    marks = [(tick / 100, f"{tick:g}%") for tick in ticks]
    return _forest(title, rows, marks, lambda share: 100 * share / top, null=0)


def _ratios(evidence: DrugEvidence) -> str | None:
    rows = [
        ForestRow(row.effect, f"{row.members:,}", ror, ratio(ror))
        for row in strongest_first(evidence.effects)
        if row.disproportion and (ror := row.disproportion.ror)
    ][:CHARTED_EFFECTS]
    if not rows or not evidence.has_comparator:
        return None
    first = min(-1, math.floor(math.log10(min(row.estimate.low for row in rows))))
    last = max(1, math.ceil(math.log10(max(row.estimate.high for row in rows))))
    marks = [(10.0**power, f"{10.0**power:g}") for power in range(first, last + 1)]

    def place(odds: float) -> float:
        return (math.log10(odds) - first) / (last - first)

    return _forest("Reporting odds ratio against other drugs", rows, marks, place, null=1)


def _forest(
    title: str,
    rows: list[ForestRow],
    marks: list[tuple[float, str]],
    place: Callable[[float], float],
    *,
    null: float,
) -> str:
    """`place` turns a value into a position from 0 to 1."""
    return _draw("forest", title, rows, marks, place, null)


def _over_time(periods: Sequence[Period]) -> str | None:
    if not sizeable_periods(periods):
        return None
    taken = [at for at, period in enumerate(periods) if period.takers]
    shown = periods[taken[0] : taken[-1] + 1]
    return _draw("columns", shown, axis(max(period.takers for period in shown)))
