"""The export commands."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from neat.cli.base import (
    ForceOption,
    JsonOption,
    ProjectOption,
    command_group,
    open_project,
    print_json,
    progress_bar,
    say,
)

if TYPE_CHECKING:
    from neat.workflows.exports.output_files import Exported
    from neat.workflows.selection import PostFilter

export = command_group("export", "Write posts, labels and findings to a file.")


def _output(formats: str) -> Any:
    return typer.Option("--output", "-o", metavar="FILE", help=f"The file to write: {formats}.")


TableFile = Annotated[Path, _output(".csv, .jsonl, .xlsx or .parquet")]
Mask = Annotated[bool, typer.Option(help="Hide members' names and contact details.")]
Query = Annotated[str, typer.Option(help="Only posts that match this search.")]
Source = Annotated[str | None, typer.Option(metavar="NAME", help="Only posts of this source.")]


def _run(
    workflow: Callable[..., "Exported"],
    project: Path | None,
    output: Path,
    as_json: bool,
    *,
    unit: str = "row",
    if_empty: str = "Nobody has made any yet.",
    **options: Any,
) -> None:
    with progress_bar() as progress:
        done = workflow(open_project(project), output, progress=progress, **options)
    if as_json:
        print_json(done)
    amount = f"{done.rows:,} {unit}{'' if done.rows == 1 else 's'}"
    say(f"Wrote {amount} to {', '.join(map(str, done.files))}.")
    if not done.rows:
        say(if_empty)


def _wanted(query: str, source: str | None) -> "PostFilter | None":
    if not query and source is None:
        return None
    from neat.workflows.selection import PostFilter

    return PostFilter(query=query, source=source)


@export.command()
def posts(
    output: TableFile,
    query: Query = "",
    source: Source = None,
    mask: Mask = True,
    force: ForceOption = False,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Posts with their scores and predictions."""
    from neat.workflows.export_tables import export_posts

    wanted = _wanted(query, source)
    hint = "No post was found."
    _run(export_posts, project, output, as_json, if_empty=hint, wanted=wanted, masked=mask)


@export.command()
def mentions(
    output: TableFile,
    query: Query = "",
    source: Source = None,
    details: Annotated[
        bool, typer.Option(help="Add each mention's status, drug, probability and course.")
    ] = False,
    mask: Mask = True,
    force: ForceOption = False,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """The drugs, side effects and coping strategies that the posts mention."""
    from neat.workflows.export_tables import export_mentions

    workflow = partial(export_mentions, wanted=_wanted(query, source), details=details, masked=mask)
    _run(workflow, project, output, as_json, if_empty="No mention was found.")


@export.command()
def cases(
    output: TableFile,
    force: ForceOption = False,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """A row for each member, drug and side effect that is counted."""
    from neat.workflows.export_tables import export_cases

    _run(export_cases, project, output, as_json, if_empty="Nobody reports a side effect.")


@export.command()
def exposures(
    output: TableFile,
    force: ForceOption = False,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """A row for each post in which the writer takes or took a drug."""
    from neat.workflows.export_tables import export_exposures

    _run(export_exposures, project, output, as_json, if_empty="Nobody says that they take a drug.")


@export.command()
def members(
    output: TableFile,
    force: ForceOption = False,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Members with their credibility and cluster."""
    from neat.workflows.export_tables import export_members

    _run(export_members, project, output, as_json, if_empty="The posts have no authors.")


@export.command()
def labels(
    output: TableFile,
    mask: Mask = True,
    force: ForceOption = False,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Every annotator's answers."""
    from neat.workflows.export_labels import export_labels

    _run(export_labels, project, output, as_json, masked=mask)


def _add_command(name: str, unit: str, file: Any, summary: str) -> None:
    """These exports differ only in their workflow, which is that of the download."""

    @export.command(name, help=summary)
    def command(
        output: file,
        mask: Mask = True,
        force: ForceOption = False,
        project: ProjectOption = None,
        as_json: JsonOption = False,
    ) -> None:
        from neat.workflows.exports.downloads import KINDS
        from neat.workflows.jobs.processes import load_task

        workflow = load_task(KINDS[name].task)
        _run(workflow, project, output, as_json, unit=unit, masked=mask)


for _name, _summary in (
    ("spans", "The spans that people marked."),
    ("links", "Links from effects to drugs, and from coping strategies to effects."),
    ("decisions", "Reviewers' decisions."),
):
    _add_command(_name, "row", TableFile, _summary)

for _name, _suffix, _summary in (
    ("label-studio", ".json", "Annotated posts as Label Studio tasks."),
    ("doccano", ".jsonl", "Annotated posts for doccano."),
    ("brat", ".zip", "Annotated posts as a brat collection."),
    ("spacy", ".spacy", "Annotated posts as a spaCy DocBin."),
):
    _add_command(_name, "post", Annotated[Path, _output(_suffix)], _summary)


@export.command()
def splits(
    output: Annotated[Path, _output(".csv, .jsonl, .xlsx, .parquet or .spacy")],
    seed: Annotated[int, typer.Option(min=0, help="Another seed gives another split.")] = 0,
    mask: Mask = True,
    force: ForceOption = False,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Settled labels as FILE-train, FILE-dev and FILE-test, split by thread."""
    from neat.workflows.exports.splits import export_splits

    _run(export_splits, project, output, as_json, unit="post", seed=seed, masked=mask)
