"""Commands on the evidence: one drug, its report, and the signals of all drugs."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from neat.cli.base import (
    ForceOption,
    JsonOption,
    ProjectOption,
    app,
    open_project,
    print_json,
    print_line,
    print_table,
    say,
    working,
)

if TYPE_CHECKING:
    from neat.evidence.records import DrugEvidence
    from neat.workflows.project import Project

SHOWN_ROWS = 15

NameArgument = Annotated[str, typer.Argument(help="A generic name or a brand.")]
MinimumOption = Annotated[
    int, typer.Option(min=1, help="Compare an effect with other drugs from this many members on.")
]
OutputOption = Annotated[
    Path | None, typer.Option("--output", "-o", help="Write a .csv or .xlsx file instead.")
]


class TableName(StrEnum):
    EFFECTS = "effects"
    UNCLEAR = "unclear"
    COPING = "coping"
    OVER_TIME = "over-time"
    PREDICTED = "predicted"


class Verdict(StrEnum):
    CONFIRMED = "confirmed"
    DISMISSED = "dismissed"
    OPEN = "open"


@app.command()
def drug(
    name: NameArgument,
    minimum: MinimumOption = 3,
    output: OutputOption = None,
    table: Annotated[
        TableName | None, typer.Option(help="The table to write. Default: effects; in XLSX, all.")
    ] = None,
    force: ForceOption = False,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show the side effects that members report for a drug, and how they cope."""
    from neat.workflows.drug_evidence import drug_evidence

    opened = _analysed(project)
    if output:
        from neat.workflows.drug_files import write_drug_tables

        write_drug_tables(opened, name, output, table=table, minimum=minimum)
        return _wrote(output, as_json)
    evidence = drug_evidence(opened, name, minimum=minimum)
    return print_json(evidence) if as_json else _print_evidence(evidence)


@app.command()
def compare(
    name: NameArgument,
    other: NameArgument,
    output: OutputOption = None,
    force: ForceOption = False,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Set two drugs' reported side effects side by side."""
    from neat.evidence.wording import comparison_rows
    from neat.workflows.drug_evidence import compare_drugs, find_drug
    from neat.workflows.drug_files import write_comparison

    opened = _analysed(project)
    if output:
        write_comparison(opened, name, other, output)
        return _wrote(output, as_json)
    compared = compare_drugs(opened, name, other)
    rows = comparison_rows(compared, find_drug(opened, name), find_drug(opened, other))
    return print_json(compared) if as_json else _print_rows("Members who report it", rows)


@app.command()
def report(
    name: NameArgument,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="An .html file, or .csv or .xlsx.")
    ],
    quotes: Annotated[
        bool, typer.Option("--quotes", help="Quote posts, which can be searched back to a person.")
    ] = False,
    minimum: MinimumOption = 3,
    force: ForceOption = False,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write a drug's evidence as one self-contained file that prints well."""
    from neat.workflows.drug_files import write_report

    evidence = write_report(_analysed(project), name, output, quotes=quotes, minimum=minimum)
    say(f"Wrote {output}")
    if as_json:
        print_json(evidence)


@app.command()
def signals(
    minimum: MinimumOption = 3,
    output: OutputOption = None,
    force: ForceOption = False,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the side effects that stand out for a drug and are not known to be listed."""
    from neat.evidence.wording import signal_row
    from neat.workflows.drug_files import write_signals
    from neat.workflows.knowledge import project_reference
    from neat.workflows.signals import find_signals

    opened = _analysed(project)
    if output:
        write_signals(opened, output, minimum=minimum)
        return _wrote(output, as_json)
    found, reference = find_signals(opened, minimum=minimum), project_reference(opened)
    rows = [signal_row(signal, reference.built_in) for signal in found]
    title = f"Standing out, and not in {reference.name}"
    return print_json(found) if as_json else _print_rows(title, rows, len(rows))


@app.command("review-signal")
def review(
    name: NameArgument,
    effect: str,
    verdict: Verdict,
    note: Annotated[str, typer.Option(help="Why. Needed to confirm or dismiss.")] = "",
    project: ProjectOption = None,
) -> None:
    """Confirm a signal, dismiss it or open it again."""
    from neat.workflows.signals import review_signal

    review_signal(_analysed(project), name, effect, verdict.value, note)
    say(f"The signal is {verdict.value}.")


def _analysed(folder: Path | None) -> "Project":
    """The project with its posts read and counted."""
    from neat.workflows.evidence.counting import catch_up, is_behind

    project = open_project(folder)
    if is_behind(project):
        with working(project, "Finding mentions") as progress:
            catch_up(project, progress)
    else:
        catch_up(project)
    return project


def _wrote(path: Path, as_json: bool) -> None:
    print_json({"file": path}) if as_json else say(f"Wrote {path}")


def _print_evidence(evidence: "DrugEvidence") -> None:
    from neat.evidence import wording

    built_in, compared = evidence.reference_built_in, wording.strongest_first(evidence.effects)
    print_line(
        f"{evidence.drug}: {evidence.discussing:,} members discuss it, and {evidence.reporting:,} "
        f"report a side effect.\n{wording.CAUTION}\n{wording.reference_note(evidence)}"
    )
    if evidence.unclear:
        print_line(f"Unclear: {wording.EXPLANATIONS['Unclear']}")
    if built_in:
        print_line("For a full table: neat reference fetch sider")
    sections = {
        "Reported": wording.effect_rows(evidence.effects, evidence.unclear, built_in),
        wording.ONLY_UNCLEAR: wording.only_unclear_rows(evidence.effects, evidence.unclear),
        "Against other drugs": wording.disproportion_rows(compared, built_in),
        "What helps": wording.coping_rows(evidence.coping),
        "Predicted by NEAT, not stated": wording.prediction_rows(evidence.predicted, built_in),
    }
    for title, rows in sections.items():
        print_line()
        _print_rows(title, rows)


def _print_rows(title: str, rows: list[dict[str, Any]], limit: int = SHOWN_ROWS) -> None:
    print_line(title if rows else f"{title}: none")
    if rows:
        cells = (
            [f"{c:.1f}" if isinstance(c, float) else c for c in row.values()]
            for row in rows[:limit]
        )
        print_table(list(rows[0]), cells)
    if len(rows) > limit:
        print_line(f"... and {len(rows) - limit:,} more: use --json or --output")
