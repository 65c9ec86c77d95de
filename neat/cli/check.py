"""The command that checks a drug."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from neat.cli.base import (
    PATH,
    app,
    force_option,
    json_option,
    print_json,
    print_line,
    project_option,
    say,
)
from neat.cli.drug import analysed_project, name_argument, print_rows
from neat.errors import NeatError
from neat.plain_data import plain

if TYPE_CHECKING:
    from neat.evidence.checks.records import Check
    from neat.workflows.project import Project

EVERYBODY = 2**31


@app.command()
@name_argument
@click.option("--start", is_flag=True, help="Draw the sample.")
@click.option("--again", is_flag=True, help="Draw a new sample in place of the last.")
@click.option("--update", is_flag=True, help="Take in the posts that have changed.")
@click.option("--size", type=click.IntRange(1), help="Members in the sample.")
@click.option("--all", "everybody", is_flag=True, help="Check every member.")
@click.option("--people", type=click.IntRange(1, 2), help="How many must read each member.")
@click.option("--seed", type=int, help="Of a new sample.")
@click.option(
    "--sample", type=PATH, metavar="FILE", help="Write the members who wait, as .xlsx or .csv."
)
@click.option("--answers", type=PATH, metavar="FILE", help="Load a sample that has been filled in.")
@click.option("--annotator", metavar="NAME", help="Whose sample or answers the file holds.")
@click.option("--settle", is_flag=True, help="The file is of disagreements and rulings.")
@click.option(
    "--width",
    type=float,
    metavar="POINTS",
    help="Say how many more checks make an interval this wide.",
)
@click.option("--effect", help="For --width. Default: the commonest.")
@force_option
@project_option
@json_option
def check(
    name: str,
    start: bool,
    again: bool,
    update: bool,
    size: int | None,
    everybody: bool,
    people: int | None,
    seed: int | None,
    sample: Path | None,
    answers: Path | None,
    annotator: str | None,
    settle: bool,
    width: float | None,
    effect: str | None,
    project: Path | None,
    as_json: bool,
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
