"""The command that checks a drug."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from neat.cli.base import ForceOption, JsonOption, ProjectOption, app, print_json, print_line, say
from neat.cli.drug import NameArgument, analysed_project, print_rows
from neat.errors import NeatError
from neat.plain_data import plain

if TYPE_CHECKING:
    from neat.evidence.checks.records import Check
    from neat.workflows.project import Project

EVERYBODY = 2**31


def _flag(name: str, summary: str) -> Any:
    return typer.Option(name, help=summary)


def _file(summary: str) -> Any:
    return typer.Option(metavar="FILE", help=summary)


@app.command()
def check(
    name: NameArgument,
    start: Annotated[bool, _flag("--start", "Draw the sample.")] = False,
    again: Annotated[bool, _flag("--again", "Draw a new sample in place of the last.")] = False,
    update: Annotated[bool, _flag("--update", "Take in the posts that have changed.")] = False,
    size: Annotated[int | None, typer.Option(min=1, help="Members in the sample.")] = None,
    everybody: Annotated[bool, _flag("--all", "Check every member.")] = False,
    people: Annotated[
        int | None, typer.Option(min=1, max=2, help="How many must read each member.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Of a new sample.")] = None,
    sample: Annotated[Path | None, _file("Write the members who wait, as .xlsx or .csv.")] = None,
    answers: Annotated[Path | None, _file("Load a sample that has been filled in.")] = None,
    annotator: Annotated[
        str | None, typer.Option(metavar="NAME", help="Whose sample or answers the file holds.")
    ] = None,
    settle: Annotated[bool, _flag("--settle", "The file is of disagreements and rulings.")] = False,
    width: Annotated[
        float | None,
        typer.Option(metavar="POINTS", help="Say how many more checks make an interval this wide."),
    ] = None,
    effect: Annotated[str | None, typer.Option(help="For --width. Default: the commonest.")] = None,
    force: ForceOption = False,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check a random sample of a drug's members, and correct its shares. Alone: the results."""
    from neat.evidence.checks.wording import plan_note
    from neat.workflows import drug_check as checks

    for given, needed, message in (
        (seed is not None, start or again, "--seed goes with --start or --again."),
        (annotator or settle, sample or answers, "--annotator and --settle go with a file."),
        (effect, width is not None, "--effect goes with --width."),
        (everybody, not size, "Choose --all or --size."),
    ):
        if given and not needed:
            raise NeatError(message)
    opened, size = analysed_project(project), EVERYBODY if everybody else size
    if update:
        checks.update_check(opened, name)
    if start or again:
        checks.start_check(opened, name, size=size, people=people or 1, seed=seed, again=again)
    elif size or people:
        checks.change_check(opened, name, size=size, people=people)
    if answers:
        loaded = checks.load_answers(opened, name, answers, annotator=annotator, ruling=settle)
        say(
            f"Members: {loaded.saved:,} saved, {loaded.known:,} already known, {loaded.blank:,} "
            f"left blank, {loaded.gone:,} no longer in the check."
        )
    if sample:
        written = checks.write_sample(opened, name, sample, annotator=annotator, ruling=settle)
        say(f"Wrote {sample}. Members in it: {written:,}. Share their posts with care.")
    if not (found := checks.drug_check(opened, name)):
        raise NeatError(f"{name} has no check yet. Start one with --start.")
    more, notes = None, []
    if width is not None:
        effect = effect or next((row.effect for row in found.effects), "")
        more = checks.checks_needed(opened, name, effect, width / 100)
        notes.append(plan_note(found, effect, width, more))
    if as_json:
        return print_json(plain(found) | {"more_needed": more})
    return _print_check(opened, found, notes)


def _print_check(project: "Project", found: "Check", notes: list[str]) -> None:
    from neat.evidence.checks import wording

    print_line(f"{found.drug}: {wording.progress_note(found)}")
    if found.outdated:
        print_line(f"{wording.outdated_note(found)} Bring it up to date with --update.")
    if found.reader_changed:
        print_line(wording.OTHER_READER)
    if found.overall:
        print_line()
        print_rows(project, "On this forum, with 95% intervals", wording.overall_rows(found))
        print_line()
        title = "Shares of takers, and the model's reports among the checked members"
        print_rows(project, title, wording.effect_rows(found.effects))
    for note in notes:
        print_line(f"\n{note}")
