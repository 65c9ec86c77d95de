"""Commands on reference tables and on the vocabulary."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from neat.cli.base import (
    JsonOption,
    ProjectOption,
    command_group,
    open_project,
    print_json,
    print_line,
    print_table,
    say,
    working,
)

reference = command_group("reference", "Load tables of listed side effects, and MedDRA.")
vocabulary = command_group("vocabulary", "Change which words name a drug or a side effect.")

NEXT_STEP = "Apply it to the posts with: neat analyze"


class Kind(StrEnum):
    DRUG = "drug"
    EFFECT = "effect"


@reference.command("add")
def add_table(
    path: Annotated[Path, typer.Argument(help="A file, a folder or a zip archive.")],
    name: Annotated[str | None, typer.Option(help="What to call the table.")] = None,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Load SIDER, OnSIDES, the People on Drugs table, a CSV of drugs and effects, or MedDRA."""
    from neat.text.references.meddra import is_meddra
    from neat.workflows.references import add_meddra, add_reference

    opened = open_project(project, create=path.exists())
    if is_meddra(path):
        terms = add_meddra(opened, path)
        loaded = {"name": terms.release, "effects": len(terms), "coded": terms.coded}
        print_json(loaded) if as_json else print_line(terms.summary)
        say("See each effect's term with: neat reference terms")
        return
    added = add_reference(opened, path, name=name)
    print_json(added) if as_json else print_line(added.summary)
    say(NEXT_STEP)


@reference.command("fetch")
def fetch_table(
    name: Annotated[str, typer.Argument(help="sider or onsides.")],
    mirror: Annotated[
        str | None, typer.Option(metavar="URL", help="A web folder that holds the same files.")
    ] = None,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show the licence of SIDER or OnSIDES, download it and load it."""
    from neat.workflows.reference_download import fetch_reference, public_table

    table = public_table(name)
    say(f"{table.about}\nLicence: {table.licence}")
    opened = open_project(project, create=True)
    with working(opened, f"Fetching {table.name}") as progress:
        added = fetch_reference(opened, progress, name=name, mirror=mirror)
    print_json(added) if as_json else print_line(added.summary)
    say(NEXT_STEP)


@reference.command("list")
def list_tables(project: ProjectOption = None, as_json: JsonOption = False) -> None:
    """List the loaded tables, which are used together."""
    from neat.workflows.references import list_references

    tables = list_references(open_project(project))
    if as_json:
        print_json(tables)
    elif tables:
        rows = ([table.name, table.entries, table.added_by] for table in tables)
        print_table(["table", "entries", "added by"], rows)
    else:
        print_line("None: the built-in table is in use. Get a full one: neat reference fetch sider")


@reference.command("remove")
def remove_table(name: str, project: ProjectOption = None) -> None:
    """Remove a loaded table, or MedDRA."""
    from neat.workflows.references import list_references, remove_meddra, remove_reference

    opened = open_project(project)
    is_table = any(table.name == name for table in list_references(opened))
    if name.lower().startswith("meddra") and not is_table:
        remove_meddra(opened)
        say("Removed MedDRA.")
    else:
        remove_reference(opened, name)
        say(f"Removed {name}. {NEXT_STEP}")


@reference.command("terms")
def list_terms(project: ProjectOption = None, as_json: JsonOption = False) -> None:
    """List each effect's organ class, and its MedDRA term and code if a release is loaded."""
    from neat.workflows.knowledge import standard_terms

    terms = standard_terms(open_project(project))
    if as_json:
        print_json([{"effect": name, **term._asdict()} for name, term in sorted(terms.items())])
    else:
        headers = ["effect", "organ class", "preferred term", "code", "system organ class"]
        shown = len(headers) if terms.release else 2
        print_table(headers[:shown], ((name, *terms[name])[:shown] for name in sorted(terms)))
    say(terms.summary)


@vocabulary.command("unknown")
def list_unknown(
    limit: Annotated[int, typer.Option(min=1, help="How many of each kind.")] = 25,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the frequent treatments and reported effects that the vocabulary lacks."""
    from neat.workflows.vocabulary_edits import unknown_words

    opened = open_project(project)
    words = [word for kind in Kind for word in unknown_words(opened, kind.value, limit=limit)]
    if as_json:
        print_json([word._asdict() for word in words])
    elif words:
        print_table(["kind", "word", "posts", "similar to"], words)
        say("Add one with `neat vocabulary adopt`, or give it to a known one with `map`.")
    else:
        print_line("None in the posts read so far. To read new posts: neat analyze")


@vocabulary.command("adopt")
def adopt_new(kind: Kind, word: str, project: ProjectOption = None) -> None:
    """Add WORD as a new drug or side effect."""
    from neat.workflows.vocabulary_edits import adopt_word

    say(f"Added {adopt_word(open_project(project), kind.value, word)}. {NEXT_STEP}")


@vocabulary.command("map")
def map_to_concept(kind: Kind, word: str, concept: str, project: ProjectOption = None) -> None:
    """Make WORD name the drug or side effect CONCEPT, which is created if it is new."""
    from neat.workflows.knowledge import project_vocabulary
    from neat.workflows.vocabulary_edits import map_word, similar_concept

    opened = open_project(project)
    before = project_vocabulary(opened)
    name = map_word(opened, kind.value, word, concept)
    if before.resolve(kind.value, concept):
        say(f"{word!r} now names {name}. {NEXT_STEP}")
        return
    say(f"{word!r} now names {name}, a new {kind.value}. {NEXT_STEP}")
    if similar := similar_concept(before, kind.value, concept):
        say(f"If you meant {similar}, take this back with `neat vocabulary list` and `undo`.")


@vocabulary.command("ignore")
def ignore_word(kind: Kind, word: str, project: ProjectOption = None) -> None:
    """Stop counting WORD as a drug or a side effect."""
    from neat.workflows.vocabulary_edits import map_word

    map_word(open_project(project), kind.value, word, None)
    say(f"{word!r} is no longer counted. {NEXT_STEP}")


@vocabulary.command("list")
def list_changes(project: ProjectOption = None, as_json: JsonOption = False) -> None:
    """List the changes made to the vocabulary."""
    from neat.workflows.vocabulary_edits import list_edits

    edits = list_edits(open_project(project))
    if as_json:
        return print_json(edits)
    return print_table(["id", "kind", "word", "names", "by"], (edit[:5] for edit in edits))


@vocabulary.command("undo")
def undo_change(
    change: Annotated[int, typer.Argument(min=1, max=2**62, help="Its id in the list.")],
    project: ProjectOption = None,
) -> None:
    """Take back one change to the vocabulary."""
    from neat.workflows.vocabulary_edits import undo_edit

    undo_edit(open_project(project), change)
    say(f"Undone. {NEXT_STEP}")
