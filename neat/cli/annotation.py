"""Commands for a labelling study: agreement, targets, overlap and the record of changes."""

from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from neat.cli.base import (
    app,
    command_group,
    json_option,
    open_project,
    print_json,
    print_line,
    print_table,
    project_option,
    say,
)

if TYPE_CHECKING:
    from neat.annotation.agreement import Agreement
    from neat.workflows.labels import Target
    from neat.workflows.project import Project

target = command_group("target", "Manage the yes-or-no questions about posts.")

name_argument = click.argument("name", help="The target's name, such as adr.")
title_option = click.option("--title", help="What the screens call it.")


@app.command()
@click.option("--unsure", is_flag=True, help="Count unsure as a third answer, not as none.")
@click.option(
    "--blind/--no-blind",
    default=True,
    help="Count answers as they stood before a colleague's was visible.",
)
@click.option("--spans", is_flag=True, help="Compare spans, not answers.")
@project_option
@json_option
def agreement(unsure: bool, blind: bool, spans: bool, project: Path | None, as_json: bool) -> None:
    """Measure how well annotators agree, with 95% intervals."""
    from neat.annotation.agreement import describe
    from neat.workflows.agreement import target_agreement
    from neat.workflows.labels import list_targets

    opened = open_project(project)
    if spans:
        return _span_agreement(opened, as_json)
    names = [each.name for each in list_targets(opened)]
    found = {
        name: target_agreement(opened, name, count_unsure=unsure, blind=blind) for name in names
    }
    if as_json:
        return print_json({name: _fields(each) for name, each in found.items()})
    rows: list[list[Any]] = []
    for name, each in found.items():
        figures = [describe(each.raw, ".0%"), describe(each.kappa), describe(each.alpha)]
        rows.append([name, "everybody", each.posts, *figures])
        for pair in each.pairs:
            figures = [describe(pair.raw, ".0%"), describe(pair.kappa), ""]
            rows.append(["", f"{pair.first}, {pair.second}", pair.posts, *figures])
    return print_table(["target", "people", "posts", "agree", "kappa", "alpha"], rows)


def _fields(found: "Agreement") -> dict[str, Any]:
    figures = {"raw": found.raw, "cohen_kappa": found.kappa, "krippendorff_alpha": found.alpha}
    return {
        "posts": found.posts,
        **{name: each and each.value for name, each in figures.items()},
        "intervals": {name: each and [each.low, each.high] for name, each in figures.items()},
        "pairs": found.pairs,
    }


def _span_agreement(project: "Project", as_json: bool) -> None:
    from neat.annotation.agreement import describe
    from neat.workflows.agreement import span_agreement

    found = span_agreement(project)
    if as_json:
        return print_json(found)
    if not found:
        return say("No two people have marked spans in the same post.")
    rows = (
        [
            each.label or "all",
            each.posts,
            each.spans,
            describe(each.exact),
            describe(each.overlapping),
        ]
        for each in found
    )
    return print_table(["label", "posts", "spans", "exact F1", "overlap F1"], rows)


@app.command()
@click.option("--people", type=int, help="How many label every post.")
@click.option("--twice", type=float, help="The share of posts that two label, from 0 to 1.")
@project_option
@json_option
def overlap(people: int | None, twice: float | None, project: Path | None, as_json: bool) -> None:
    """Show or set how many people label each post."""
    from neat.workflows.study import set_overlap, study_overlap

    opened = open_project(project)
    if people is not None or twice is not None:
        old = study_overlap(opened)
        share = old.double_share if twice is None else twice
        set_overlap(opened, people=old.people if people is None else people, double_share=share)
    found = study_overlap(opened)
    if as_json:
        return print_json(found)
    doubled = found.double_share if found.people == 1 else 1
    return print_line(f"People a post: {found.people}. Labelled at least twice: {doubled:.0%}.")


@app.command()
@click.option("--person", help="Only this person's.")
@click.option("--post", help="Only to the post with this id.")
@click.option("--source", help="That post's source.")
@click.option("--limit", type=click.IntRange(0), default=50, help="How many; 0 lists all.")
@project_option
@json_option
def changes(
    person: str | None,
    post: str | None,
    source: str | None,
    limit: int,
    project: Path | None,
    as_json: bool,
) -> None:
    """List who changed which answer, decision, span, link or note, latest first."""
    from neat.workflows.labelling.changes import annotation_changes
    from neat.workflows.posts import find_post

    opened = open_project(project)
    post_id = None if post is None else find_post(opened, post, source=source).id
    found = annotation_changes(opened, person=person, post_id=post_id, limit=limit or None)
    if as_json:
        return print_json(found)
    rows = (
        [
            f"{datetime.fromtimestamp(each.at, UTC):%Y-%m-%d %H:%M:%S}",
            each.who,
            each.post,
            each.what,
        ]
        for each in found
    )
    return print_table(["when (UTC)", "who", "post", "what"], rows)


@target.command("list")
@project_option
@json_option
def list_all(project: Path | None, as_json: bool) -> None:
    """List the targets, retired ones too."""
    from neat.workflows.labels import list_targets

    found = list_targets(open_project(project), retired=True)
    if as_json:
        return print_json(found)
    return print_table(["name", "title", "retired"], ([t.name, t.title, t.retired] for t in found))


@target.command()
@name_argument
@title_option
@project_option
@json_option
def add(name: str, title: str | None, project: Path | None, as_json: bool) -> None:
    """Add a question. It gets its own classifier once it has labels."""
    from neat.workflows.study import add_target

    _report("Added", add_target(open_project(project), name, title=title or ""), as_json)


@target.command()
@name_argument
@click.argument("new_name", help="Its new name in commands and exports.")
@title_option
@project_option
@json_option
def rename(
    name: str, new_name: str, title: str | None, project: Path | None, as_json: bool
) -> None:
    """Rename a target. Its labels and models stay."""
    from neat.workflows.study import rename_target

    renamed = rename_target(open_project(project), name, new_name, title=title)
    _report("Renamed to", renamed, as_json)


@target.command()
@name_argument
@project_option
@json_option
def retire(name: str, project: Path | None, as_json: bool) -> None:
    """Stop asking a question. Its labels stay."""
    from neat.workflows.study import retire_target

    _report("Retired", retire_target(open_project(project), name), as_json)


@target.command()
@name_argument
@project_option
@json_option
def restore(name: str, project: Path | None, as_json: bool) -> None:
    """Ask a retired question again."""
    from neat.workflows.study import restore_target

    _report("Restored", restore_target(open_project(project), name), as_json)


@target.command()
@name_argument
@click.argument(
    "file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    required=False,
    help="A new one, as UTF-8 text.",
)
@project_option
@json_option
def guideline(name: str, file: Path | None, project: Path | None, as_json: bool) -> None:
    """Print a target's guideline, or replace it with a file's text."""
    from neat.workflows.labels import get_target
    from neat.workflows.study import guideline_of, set_guideline

    opened = open_project(project)
    if file is not None:
        set_guideline(opened, name, file.read_text(encoding="utf-8-sig", errors="replace"))
    text = guideline_of(get_target(opened, name))
    return print_json({"guideline": text}) if as_json else print_line(text)


def _report(action: str, changed: "Target", as_json: bool) -> None:
    return print_json(changed) if as_json else say(f"{action} {changed.name} ({changed.title}).")
