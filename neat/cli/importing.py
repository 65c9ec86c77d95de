"""Commands that bring posts in, list past imports and take one back."""

import gc
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from neat.cli.base import (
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
from neat.errors import NeatError

if TYPE_CHECKING:
    from neat.workflows.imports.summary import ImportSummary

FILES_SHOWN = 8
PROBLEMS_SHOWN = 10


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


def _option(*names: str, metavar: str | None = None, text: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, show_default=False)


@app.command("import")
def import_(
    files: Annotated[list[Path], typer.Argument(help="Files, folders or zip archives.")],
    source: Annotated[
        str | None, _option(metavar="NAME", text="The forum's name, to keep its ids apart.")
    ] = None,
    columns: Annotated[
        list[str] | None,
        _option(
            "--map",
            metavar="FIELD=COLUMN",
            text="A field's column. A+B joins two; FIELD= is none.",
        ),
    ] = None,
    labels: Annotated[
        list[str] | None,
        _option("--label", metavar="TARGET=COLUMN", text="A column of yes and no labels."),
    ] = None,
    annotator: Annotated[
        str | None, _option(metavar="NAME", text="Who gave the labels, if the file does not say.")
    ] = None,
    date_order: Annotated[DateOrder | None, _option(text="How to read 01/02/2024.")] = None,
    html: Annotated[
        bool | None, _option("--html/--no-html", text="Whether the text is HTML. Default: judge.")
    ] = None,
    encoding: Annotated[
        str | None, _option(metavar="NAME", text="Such as cp1250. Default: judge.")
    ] = None,
    keep_names: Annotated[
        bool, _option("--keep-names", text="Store authors' names instead of pseudonyms.")
    ] = False,
    skip_problems: Annotated[
        bool, _option("--skip-problems", text="Leave out rows that cannot be read.")
    ] = False,
    dry_run: Annotated[bool, _option("--dry-run", text="Only say what would happen.")] = False,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add posts and any labels from forum exports, creating the project if needed."""
    options = {
        "source": source and source.strip(),
        **_mapping(columns or []),
        "labels": _pairs("--label", "TARGET", labels),
        "annotator": annotator and annotator.strip(),
        "date_order": date_order and date_order.value,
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


def _mapping(given: list[str]) -> dict[str, Any]:
    texts = [pair.partition("=")[2] for pair in given if pair.startswith("text=")]
    if len(texts) > 1:
        given = [*(p for p in given if not p.startswith("text=")), f"text={'+'.join(texts)}"]
    by_file: dict[str, dict[str, str]] = {}
    for name, column in _pairs("--map", "FIELD", given).items():
        file, _, field = name.rpartition(":")
        by_file.setdefault(file, {})[field] = column
    return {"columns": by_file.pop("", {}), "file_columns": by_file}


def _pairs(option: str, key: str, given: list[str] | None) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for pair in given or ():
        name, equals, column = (part.strip() for part in pair.partition("="))
        if not equals or not name:
            raise NeatError(f"{option} {pair} is incomplete. Write it as {option} {key}=COLUMN.")
        if pairs.setdefault(name, column) != column:
            raise NeatError(f"{option} gives two columns for {name}. Keep one of them.")
    return pairs


def _import(folder: Path | None, files: list[Path], options: dict[str, Any]) -> "ImportSummary":
    from neat.workflows.importing import TITLE, import_files, project_for_import

    gc.freeze()  # or every collection would walk the loaded modules again: a tenth of the time
    with project_for_import(folder) as project, working(project, TITLE) as progress:
        return import_files(project, files, progress=progress, **options)


def _preview(folder: Path | None, files: list[Path], options: dict[str, Any]) -> "ImportSummary":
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
def imports(project: ProjectOption = None, as_json: JsonOption = False) -> None:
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
def undo_import(
    import_id: Annotated[int, typer.Argument(metavar="ID", help="From `neat imports`.")],
    delete_work: Annotated[
        bool, _option("--delete-work", text="Also delete labels given to its posts since.")
    ] = False,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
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
