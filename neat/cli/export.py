"""The export commands."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from neat.cli.base import (
    PATH,
    Command,
    command_group,
    force_option,
    json_option,
    open_project,
    print_json,
    progress_bar,
    project_option,
    say,
)

if TYPE_CHECKING:
    from neat.workflows.exports.output_files import Exported
    from neat.workflows.selection import PostFilter

export = command_group("export", "Write posts, labels and findings to a file.")


def _output_option(formats: str) -> Callable[[Command], Command]:
    summary = f"The file to write: {formats}."
    return click.option("--output", "-o", type=PATH, required=True, metavar="FILE", help=summary)


TABLE_FORMATS = ".csv, .jsonl, .xlsx or .parquet"

table_file_option = _output_option(TABLE_FORMATS)
mask_option = click.option(
    "--mask/--no-mask", default=True, help="Hide members' names and contact details."
)
query_option = click.option("--query", default="", help="Only posts that match this search.")
source_option = click.option("--source", metavar="NAME", help="Only posts of this source.")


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
@table_file_option
@query_option
@source_option
@mask_option
@force_option
@project_option
@json_option
def posts(
    output: Path, query: str, source: str | None, mask: bool, project: Path | None, as_json: bool
) -> None:
    """Posts with their scores and predictions."""
    from neat.workflows.export_tables import export_posts

    wanted = _wanted(query, source)
    hint = "No post was found."
    _run(export_posts, project, output, as_json, if_empty=hint, wanted=wanted, masked=mask)


@export.command()
@table_file_option
@query_option
@source_option
@click.option(
    "--details/--no-details",
    default=False,
    help="Add each mention's status, drug, probability and course.",
)
@mask_option
@force_option
@project_option
@json_option
def mentions(
    output: Path,
    query: str,
    source: str | None,
    details: bool,
    mask: bool,
    project: Path | None,
    as_json: bool,
) -> None:
    """The drugs, side effects and coping strategies that the posts mention."""
    from neat.workflows.export_tables import export_mentions

    workflow = partial(export_mentions, wanted=_wanted(query, source), details=details, masked=mask)
    _run(workflow, project, output, as_json, if_empty="No mention was found.")


@export.command()
@table_file_option
@force_option
@project_option
@json_option
def cases(output: Path, project: Path | None, as_json: bool) -> None:
    """A row for each member, drug and side effect that is counted."""
    from neat.workflows.export_tables import export_cases

    _run(export_cases, project, output, as_json, if_empty="Nobody reports a side effect.")


@export.command()
@table_file_option
@force_option
@project_option
@json_option
def exposures(output: Path, project: Path | None, as_json: bool) -> None:
    """A row for each post in which the writer takes or took a drug."""
    from neat.workflows.export_tables import export_exposures

    _run(export_exposures, project, output, as_json, if_empty="Nobody says that they take a drug.")


@export.command()
@table_file_option
@force_option
@project_option
@json_option
def members(output: Path, project: Path | None, as_json: bool) -> None:
    """Members with their credibility and cluster."""
    from neat.workflows.export_tables import export_members

    _run(export_members, project, output, as_json, if_empty="The posts have no authors.")


@export.command()
@table_file_option
@mask_option
@force_option
@project_option
@json_option
def labels(output: Path, mask: bool, project: Path | None, as_json: bool) -> None:
    """Every annotator's answers."""
    from neat.workflows.export_labels import export_labels

    _run(export_labels, project, output, as_json, masked=mask)


def _add_command(name: str, unit: str, formats: str, summary: str) -> None:
    """These exports differ only in their workflow, which is that of the download."""

    @export.command(name, help=summary)
    @_output_option(formats)
    @mask_option
    @force_option
    @project_option
    @json_option
    def command(output: Path, mask: bool, project: Path | None, as_json: bool) -> None:
        from neat.workflows.exports.downloads import KINDS
        from neat.workflows.jobs.processes import load_task

        workflow = load_task(KINDS[name].task)
        _run(workflow, project, output, as_json, unit=unit, masked=mask)


for _name, _summary in (
    ("spans", "The spans that people marked."),
    ("links", "Links from effects to drugs, and from coping strategies to effects."),
    ("decisions", "Reviewers' decisions."),
):
    _add_command(_name, "row", TABLE_FORMATS, _summary)

for _name, _suffix, _summary in (
    ("label-studio", ".json", "Annotated posts as Label Studio tasks."),
    ("doccano", ".jsonl", "Annotated posts for doccano."),
    ("brat", ".zip", "Annotated posts as a brat collection."),
    ("spacy", ".spacy", "Annotated posts as a spaCy DocBin."),
):
    _add_command(_name, "post", _suffix, _summary)


@export.command()
@_output_option(".csv, .jsonl, .xlsx, .parquet or .spacy")
@click.option("--seed", type=click.IntRange(0), default=0, help="Another seed gives another split.")
@mask_option
@force_option
@project_option
@json_option
def splits(output: Path, seed: int, mask: bool, project: Path | None, as_json: bool) -> None:
    """Settled labels as FILE-train, FILE-dev and FILE-test, split by thread."""
    from neat.workflows.exports.splits import export_splits

    _run(export_splits, project, output, as_json, unit="post", seed=seed, masked=mask)
