"""Commands that bring posts in, list past imports and take one back."""

import gc
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from neat.cli.base import (
    PATH,
    app,
    json_option,
    open_project,
    print_json,
    print_line,
    print_table,
    project_option,
    say,
    working,
)
from neat.errors import NeatError

if TYPE_CHECKING:
    from neat.workflows.imports.summary import ImportSummary

FILES_SHOWN = 8
PROBLEMS_SHOWN = 10


@app.command("import")
@click.argument("files", type=PATH, nargs=-1, required=True, help="Files, folders or zip archives.")
@click.option("--source", metavar="NAME", help="The forum's name, to keep its ids apart.")
@click.option(
    "--map",
    "columns",
    multiple=True,
    metavar="FIELD=COLUMN",
    help="A field's column. A+B joins two; FIELD= is none.",
)
@click.option(
    "--label",
    "labels",
    multiple=True,
    metavar="TARGET=COLUMN",
    help="A column of yes and no labels.",
)
@click.option("--annotator", metavar="NAME", help="Who gave the labels, if the file does not say.")
@click.option(
    "--date-order", type=click.Choice(["day-first", "month-first"]), help="How to read 01/02/2024."
)
@click.option("--html/--no-html", default=None, help="Whether the text is HTML. Default: judge.")
@click.option("--encoding", metavar="NAME", help="Such as cp1250. Default: judge.")
@click.option("--keep-names", is_flag=True, help="Store authors' names instead of pseudonyms.")
@click.option("--skip-problems", is_flag=True, help="Leave out rows that cannot be read.")
@click.option("--dry-run", is_flag=True, help="Only say what would happen.")
@project_option
@json_option
def import_(
    files: Sequence[Path],
    source: str | None,
    columns: Sequence[str],
    labels: Sequence[str],
    annotator: str | None,
    date_order: str | None,
    html: bool | None,
    encoding: str | None,
    keep_names: bool,
    skip_problems: bool,
    dry_run: bool,
    project: Path | None,
    as_json: bool,
) -> None:
    """Add posts and any labels from forum exports, creating the project if needed."""
    options = {
        "source": source and source.strip(),
        **_mapping(columns),
        "labels": _pairs("--label", "TARGET", labels),
        "annotator": annotator and annotator.strip(),
        "date_order": date_order,
        "html": html,
        "encoding": encoding,
        "skip_problems": skip_problems,
    }
    if dry_run:
        summary = _preview(project, files, options)
    else:
        summary = _import(project, files, options | {"keep_names": keep_names})
    _explain(summary)
    if as_json:
        return print_json(summary)
    return print_line(f"{'Would import' if dry_run else 'Imported'}: {summary.describe()}")


def _mapping(given: Sequence[str]) -> dict[str, Any]:
    texts = [pair.partition("=")[2] for pair in given if pair.startswith("text=")]
    if len(texts) > 1:
        given = [*(p for p in given if not p.startswith("text=")), f"text={'+'.join(texts)}"]
    by_file: dict[str, dict[str, str]] = {}
    for name, column in _pairs("--map", "FIELD", given).items():
        file, _, field = name.rpartition(":")
        by_file.setdefault(file, {})[field] = column
    return {"columns": by_file.pop("", {}), "file_columns": by_file}


def _pairs(option: str, key: str, given: Sequence[str]) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for pair in given:
        name, equals, column = (part.strip() for part in pair.partition("="))
        if not equals or not name:
            raise NeatError(f"{option} {pair} is incomplete. Write it as {option} {key}=COLUMN.")
        if pairs.setdefault(name, column) != column:
            raise NeatError(f"{option} gives two columns for {name}. Keep one of them.")
    return pairs


def _import(folder: Path | None, files: Sequence[Path], options: dict[str, Any]) -> "ImportSummary":
    from neat.workflows.importing import TITLE, import_files, project_for_import

    gc.freeze()  # or every collection would walk the loaded modules again: a tenth of the time
    with project_for_import(folder) as project, working(project, TITLE) as progress:
        return import_files(project, files, progress=progress, **options)


def _preview(
    folder: Path | None, files: Sequence[Path], options: dict[str, Any]
) -> "ImportSummary":
    from neat.workflows.importing import project_for_import
    from neat.workflows.importing_preview import preview_import

    with project_for_import(folder) as project:
        preview = preview_import(project, files, **options)
    if preview.obstacle:
        raise NeatError(preview.obstacle)
    return preview.summary


def _explain(summary: "ImportSummary") -> None:
    read = [file for file in summary.files if file.rows]
    for file in read[:FILES_SHOWN]:
        fields = [f if f == column else f"{f}={column}" for f, column in file.mapping.items()]
        say("; ".join(filter(None, [f"{file.name}: {file.format}", ", ".join(fields)])))
        if file.left_out:
            say(f"  Columns left out: {', '.join(file.left_out)}")
    if len(read) > FILES_SHOWN:
        say(f"... and {len(read) - FILES_SHOWN:,} more files")
    for message in summary.notes:
        say(message)
    for problem in summary.problems[:PROBLEMS_SHOWN]:
        say(f"Problem: {problem}.")


@app.command()
@project_option
@json_option
def imports(project: Path | None, as_json: bool) -> None:
    """List the imports, newest first."""
    from neat.workflows.importing_history import list_imports

    past = list_imports(open_project(project))
    if as_json:
        return print_json(past)
    headers = ["id", "when", "by", "source", "posts", "labels", "spans", "thanks", "files"]
    rows = (
        [str(i.id), f"{datetime.fromtimestamp(i.created_at):%Y-%m-%d %H:%M}", i.imported_by,
         i.source, i.new_posts, i.labels, i.spans, i.updated_thanks, i.files]
        for i in past
    )  # fmt: skip
    return print_table(headers, rows)


@app.command("undo-import")
@click.argument("import_id", type=int, metavar="ID", help="From `neat imports`.")
@click.option("--delete-work", is_flag=True, help="Also delete labels given to its posts since.")
@project_option
@json_option
def undo_import(import_id: int, delete_work: bool, project: Path | None, as_json: bool) -> None:
    """Take an import back: remove what no other import holds, and undo what it changed."""
    from neat.workflows import importing_history

    effect = importing_history.undo_import(
        open_project(project), import_id, delete_work=delete_work
    )
    if effect.later_imports:
        say("Imports by an earlier NEAT may have held some of these posts too. Repeat them.")
    if as_json:
        return print_json(effect)
    return print_line(f"Import {import_id} is taken back. Posts removed: {effect.posts:,}.")
