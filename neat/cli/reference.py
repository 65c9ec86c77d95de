"""Commands on reference tables and on the vocabulary."""

from pathlib import Path
from typing import Literal, get_args

import click

from neat.cli.base import (
    PATH,
    command_group,
    json_option,
    open_project,
    print_json,
    print_line,
    print_table,
    project_option,
    say,
    working,
)

reference = command_group("reference", "Load tables of listed side effects, and MedDRA.")
vocabulary = command_group("vocabulary", "Change which words name a drug or a side effect.")

NEXT_STEP = "Apply it to the posts with: neat analyze"

Kind = Literal["drug", "effect"]
KINDS: tuple[Kind, ...] = get_args(Kind)

kind_argument = click.argument("kind", type=click.Choice(KINDS))


@reference.command("add")
@click.argument("path", type=PATH, help="A file, a folder or a zip archive.")
@click.option("--name", help="What to call the table.")
@project_option
@json_option
def add_table(path: Path, name: str | None, project: Path | None, as_json: bool) -> None:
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
@click.argument("name", help="sider or onsides.")
@click.option("--mirror", metavar="URL", help="A web folder that holds the same files.")
@project_option
@json_option
def fetch_table(name: str, mirror: str | None, project: Path | None, as_json: bool) -> None:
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
@project_option
@json_option
def list_tables(project: Path | None, as_json: bool) -> None:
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
@click.argument("name")
@project_option
def remove_table(name: str, project: Path | None) -> None:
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
@project_option
@json_option
def list_terms(project: Path | None, as_json: bool) -> None:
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
@click.option("--limit", type=click.IntRange(1), default=25, help="How many of each kind.")
@project_option
@json_option
def list_unknown(limit: int, project: Path | None, as_json: bool) -> None:
    """List the frequent treatments and reported effects that the vocabulary lacks."""
    from neat.workflows.vocabulary_edits import unknown_words

    opened = open_project(project)
    words = [word for kind in KINDS for word in unknown_words(opened, kind, limit=limit)]
    if as_json:
        print_json([word._asdict() for word in words])
    elif words:
        print_table(["kind", "word", "posts", "similar to"], words)
        say("Add one with `neat vocabulary adopt`, or give it to a known one with `map`.")
    else:
        print_line("None in the posts read so far. To read new posts: neat analyze")


@vocabulary.command("adopt")
@kind_argument
@click.argument("word")
@project_option
def adopt_new(kind: Kind, word: str, project: Path | None) -> None:
    """Add WORD as a new drug or side effect."""
    from neat.workflows.vocabulary_edits import adopt_word

    say(f"Added {adopt_word(open_project(project), kind, word)}. {NEXT_STEP}")


@vocabulary.command("map")
@kind_argument
@click.argument("word")
@click.argument("concept")
@project_option
def map_to_concept(kind: Kind, word: str, concept: str, project: Path | None) -> None:
    """Make WORD name the drug or side effect CONCEPT, which is created if it is new."""
    from neat.workflows.knowledge import project_vocabulary
    from neat.workflows.vocabulary_edits import map_word, similar_concept

    opened = open_project(project)
    before = project_vocabulary(opened)
    name = map_word(opened, kind, word, concept)
    if before.resolve(kind, concept):
        say(f"{word!r} now names {name}. {NEXT_STEP}")
        return
    say(f"{word!r} now names {name}, a new {kind}. {NEXT_STEP}")
    if similar := similar_concept(before, kind, concept):
        say(f"If you meant {similar}, take this back with `neat vocabulary list` and `undo`.")


@vocabulary.command("ignore")
@kind_argument
@click.argument("word")
@project_option
def ignore_word(kind: Kind, word: str, project: Path | None) -> None:
    """Stop counting WORD as a drug or a side effect."""
    from neat.workflows.vocabulary_edits import map_word

    map_word(open_project(project), kind, word, None)
    say(f"{word!r} is no longer counted. {NEXT_STEP}")


@vocabulary.command("list")
@project_option
@json_option
def list_changes(project: Path | None, as_json: bool) -> None:
    """List the changes made to the vocabulary."""
    from neat.workflows.vocabulary_edits import list_edits

    edits = list_edits(open_project(project))
    if as_json:
        return print_json(edits)
    return print_table(["id", "kind", "word", "names", "by"], (edit[:5] for edit in edits))


@vocabulary.command("undo")
@click.argument("change", type=click.IntRange(1, 4611686018427387904), help="Its id in the list.")
@project_option
def undo_change(change: int, project: Path | None) -> None:
    """Take back one change to the vocabulary."""
    from neat.workflows.vocabulary_edits import undo_edit

    undo_edit(open_project(project), change)
    say(f"Undone. {NEXT_STEP}")
