"""Commands on the evidence: the forum's drugs, one drug, its report, and the signals."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from neat.cli.base import (
    PATH,
    Command,
    app,
    day_option,
    force_option,
    json_option,
    open_project,
    print_json,
    print_line,
    print_table,
    project_option,
    say,
    working,
)

if TYPE_CHECKING:
    from neat.evidence.records import DrugEvidence
    from neat.workflows.project import Project

SHOWN_ROWS = 15
TABLES = (
    "effects", "check", "organ-classes", "unclear", "split", "doses", "onset", "outcomes", "coping",
    "over-time", "predicted",
)  # fmt: skip

name_argument = click.argument("name", help="A generic name, a brand or a class.")
minimum_option = click.option(
    "--minimum",
    type=click.IntRange(1),
    default=3,
    help="Compare an effect with other drugs from this many members on.",
)
output_option = click.option(
    "--output", "-o", type=PATH, help="Write a .csv or .xlsx file instead."
)
quotes_option = click.option(
    "--quotes", is_flag=True, help="Let files hold posts' words, which can be traced to a person."
)


def cohort_options(*, prefix: str = "", brand: bool = True) -> Callable[[Command], Command]:
    """The filters of `find_cohort`, which a command gets as keywords."""
    options = [
        click.option(f"--{prefix}brand", help="Only posts that name this brand."),
        click.option(f"--{prefix}board", help="Only posts on this board."),
        click.option(f"--{prefix}condition", help="Only posts with this in the condition column."),
        click.option(f"--{prefix}source", help="Only posts of this source."),
        day_option(f"--{prefix}since", "Only posts from this day on."),
        day_option(f"--{prefix}until", "Only posts up to this day."),
    ]

    def add_options(command: Command) -> Command:
        for option in reversed(options if brand else options[1:]):
            command = option(command)
        return command

    return add_options


@app.command()
@cohort_options(brand=False)
@output_option
@force_option
@project_option
@json_option
def drugs(output: Path | None, project: Path | None, as_json: bool, **filters: Any) -> None:
    """List the forum's drugs: who takes each, who reports side effects, and whom it helped."""
    from neat.evidence.table_rows import drug_rows
    from neat.workflows.drug_evidence import discussed_drugs
    from neat.workflows.drug_files import write_overview
    from neat.workflows.evidence.cohorts import narrowed
    from neat.workflows.evidence.tally import EVERY_DRUG

    opened = analysed_project(project)
    among = narrowed(opened, EVERY_DRUG, **filters)
    if output:
        write_overview(opened, output, among=among)
        return _wrote(output, as_json)
    found = discussed_drugs(opened, among)
    title = "Members, by the model's reading"
    return print_json(found) if as_json else print_rows(opened, title, drug_rows(found), 40)


@app.command()
@name_argument
@click.option("--effect", help="Give doses, onset, coping and periods for this effect only.")
@cohort_options()
@minimum_option
@output_option
@click.option(
    "--table",
    type=click.Choice(TABLES),
    help="The table to write. Default: effects; in XLSX, all.",
)
@quotes_option
@force_option
@project_option
@json_option
def drug(
    name: str,
    effect: str | None,
    minimum: int,
    output: Path | None,
    table: str | None,
    quotes: bool,
    project: Path | None,
    as_json: bool,
    **filters: Any,
) -> None:
    """Show what a drug's takers report, at which dose and how soon, who stops, and what helps."""
    from neat.workflows.drug_evidence import drug_evidence, find_cohort

    opened = analysed_project(project)
    cohort = find_cohort(opened, name, **filters)
    if note := _brand_note(opened, name, cohort.brand):
        say(note) if output or as_json else print_line(note)
    if output:
        from neat.workflows.drug_files import write_drug_tables

        write_drug_tables(
            opened, cohort, output, table=table, effect=effect, minimum=minimum, quotes=quotes
        )
        return _wrote(output, as_json)
    evidence = drug_evidence(opened, cohort, effect=effect, minimum=minimum)
    return print_json(evidence) if as_json else _print_evidence(opened, evidence)


@app.command()
@name_argument
@click.argument("other", help="A generic name, a brand or a class.")
@cohort_options()
@cohort_options(prefix="other-")
@output_option
@force_option
@project_option
@json_option
def compare(
    name: str,
    other: str,
    output: Path | None,
    project: Path | None,
    as_json: bool,
    **filters: Any,
) -> None:
    """Set two drugs, two brands or any two cohorts side by side.

    The --other options filter the second. Without any, it has the first's filters but for a brand.
    """
    from neat.evidence.table_rows import comparison_rows
    from neat.evidence.wording import comparison_note
    from neat.workflows.drug_evidence import compare_drugs
    from neat.workflows.drug_files import write_comparison
    from neat.workflows.evidence.cohorts import compared_cohorts

    opened = analysed_project(project)
    others = {key: filters.pop(f"other_{key}") for key in list(filters) if "other" not in key}
    first, second = compared_cohorts(opened, name, other, filters, others)
    for typed, side, option in ((name, first, "--brand"), (other, second, "--other-brand")):
        if note := _brand_note(opened, typed, side.brand, option):
            say(note) if output or as_json else print_line(note)
    if output:
        write_comparison(opened, first, second, output)
        return _wrote(output, as_json)
    compared = compare_drugs(opened, first, second)
    if as_json:
        return print_json(compared)
    if compared:
        print_line(comparison_note(compared, first.label, second.label))
    rows = comparison_rows(compared, first.label, second.label)
    return print_rows(opened, "Takers who report it", rows)


@app.command()
@name_argument
@click.option("--output", "-o", type=PATH, required=True, help="An .html file, or .csv or .xlsx.")
@click.option("--figures", type=PATH, metavar="FOLDER", help="Also write the figures as SVG files.")
@cohort_options()
@quotes_option
@minimum_option
@force_option
@project_option
@json_option
def report(
    name: str,
    output: Path,
    figures: Path | None,
    quotes: bool,
    minimum: int,
    project: Path | None,
    as_json: bool,
    **filters: Any,
) -> None:
    """Write a drug's evidence as one self-contained file that prints well."""
    from neat.workflows.drug_evidence import find_cohort
    from neat.workflows.drug_files import write_figures, write_report

    opened = analysed_project(project)
    cohort = find_cohort(opened, name, **filters)
    if note := _brand_note(opened, name, cohort.brand):
        say(note)
    evidence = write_report(opened, cohort, output, quotes=quotes, minimum=minimum)
    drawn = write_figures(opened, cohort, figures, minimum=minimum) if figures else []
    say(f"Wrote {', '.join(map(str, (output, *drawn)))}")
    if as_json:
        print_json(evidence)


@app.command()
@minimum_option
@output_option
@force_option
@project_option
@json_option
def signals(minimum: int, output: Path | None, project: Path | None, as_json: bool) -> None:
    """List the side effects to read: not known to be listed, and standing out or serious."""
    from neat.evidence.table_rows import signal_row
    from neat.evidence.wording import no_comparator_note
    from neat.workflows.drug_files import write_signals
    from neat.workflows.signals import drugs_without_comparator, find_signals

    opened = analysed_project(project)
    if alone := drugs_without_comparator(opened):
        (say if output or as_json else print_line)(no_comparator_note(alone))
    if output:
        write_signals(opened, output, minimum=minimum)
        return _wrote(output, as_json)
    found = find_signals(opened, minimum=minimum)
    rows = [signal_row(signal) for signal in found]
    return print_json(found) if as_json else print_rows(opened, "Signals", rows, len(rows))


@app.command("review-signal")
@name_argument
@click.argument("effect")
@click.argument("verdict", type=click.Choice(["confirmed", "dismissed", "open"]))
@click.option("--note", default="", help="Why. Needed to confirm or dismiss.")
@project_option
def review(name: str, effect: str, verdict: str, note: str, project: Path | None) -> None:
    """Confirm a signal, dismiss it or open it again."""
    from neat.workflows.signals import review_signal

    review_signal(analysed_project(project), name, effect, verdict, note)
    say(f"The signal is {verdict}.")


def analysed_project(folder: Path | None) -> "Project":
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


def _brand_note(project: "Project", name: str, chosen: str | None, option: str = "--brand") -> str:
    """Says so when a brand's name is answered for the whole drug."""
    from neat.evidence.wording import brand_note
    from neat.workflows.evidence.cohorts import brand_named, find_drug

    if chosen or not (brand := brand_named(project, name)):
        return ""
    return f'{brand_note(brand, find_drug(project, name))} For {brand} alone: {option} "{brand}"'


def _print_evidence(project: "Project", found: "DrugEvidence") -> None:
    from neat.evidence import table_rows, wording
    from neat.evidence.checks.wording import only_found_by_people, shares_note

    print_line(
        f"{found.cohort.label}: discussed by {wording.counted(found.discussing, 'member')}, taken "
        f"by {found.takers:,}, with side effects reported by {found.reporting:,}."
    )
    notes = [found.out_of_date, wording.CAUTION, found.read_by, shares_note(found.check)]
    notes += [only_found_by_people(found.check, found.effects), wording.reference_note(found)]
    print_line("\n".join(filter(None, notes)))
    part, effect = "Drug" if found.cohort.is_class else "Brand", found.effect or "any side effect"
    compared = table_rows.disproportion_rows(table_rows.strongest_first(found.effects))
    helped = f"Did it help the illness? {wording.outcome_note(found.outcomes)}"
    sections = {
        f"By {part.lower()}": []
        if found.cohort.brand
        else table_rows.subgroup_rows(part, found.split),
        "Reported": table_rows.effect_rows(found.effects),
        "By organ class": table_rows.organ_class_rows(found.organ_classes),
        wording.UNCOUNTED: table_rows.uncounted_rows(found.uncounted),
        f"Takers who state a dose, and report {effect}": table_rows.subgroup_rows(
            "Dose", found.doses
        ),
        "Time to onset": table_rows.onset_rows(found.onsets),
        wording.course_note(found): table_rows.course_rows(table_rows.with_a_course(found.effects)),
        helped.strip(): table_rows.outcome_rows(found.outcomes),
        f"What helps? {wording.coping_note(found.coping)}".strip(): table_rows.coping_rows(
            found.coping
        ),
        "Against other drugs": compared if found.has_comparator else [],
        "Predicted by NEAT, not stated": table_rows.prediction_rows(
            found.predicted, found.reference_built_in
        ),
    }
    for title, rows in sections.items():
        if rows or title == "Reported":
            print_line()
            print_rows(project, title, rows)
    if not found.has_comparator:
        print_line(f"\n{wording.NO_COMPARATOR}")
    if found.takers:
        print_line(f"\n{wording.detail_accuracy(*wording.DETAIL_TITLES)}")


def print_rows(
    project: "Project", title: str, rows: list[dict[str, Any]], limit: int = SHOWN_ROWS
) -> None:
    from neat.evidence.table_rows import with_meddra
    from neat.workflows.knowledge import standard_terms

    print_line(title if rows else f"{title}: none")
    if shown := with_meddra(rows[:limit], standard_terms(project)):
        titles = [name for name in shown[0] if any(row[name] is not None for row in shown)]
        cells = ([row[name] for name in titles] for row in shown)
        print_table(titles, ([f"{c:.1f}" if isinstance(c, float) else c for c in r] for r in cells))
    if len(rows) > limit:
        print_line(f"... and {len(rows) - limit:,} more: use --json or --output")
