"""Loading, listing and removing a project's reference tables, and its MedDRA release."""

import hashlib
import json
import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from db import knowledge as queries
from db.settings import record_event
from neat.errors import NeatError
from neat.text.references.files import read_reference
from neat.text.references.meddra import StandardTerms, is_meddra, read_meddra
from neat.text.references.names import drugs_named
from neat.text.references.table import Listing, Reference, new_drugs
from neat.workflows.knowledge import meddra_file, project_vocabulary, standard_terms
from neat.workflows.project import Project, Role
from neat.workflows.storage.array_files import replacing


@dataclass(frozen=True)
class LoadedTable:
    name: str
    entries: int
    added_by: str
    added_at: float


@dataclass(frozen=True)
class AddedTable:
    """How much of a table NEAT can use. Nothing is thrown away: a term that names no known
    effect counts from the moment someone adds it to the vocabulary."""

    name: str
    drugs: int
    new_drugs: int  # which posts are searched for from now on
    pairs: int
    skipped_names: list[str]  # everyday words and codes too short to look for
    terms: int
    unmapped_terms: int

    @property
    def summary(self) -> str:
        lines = [
            f"Loaded {self.name}: {self.pairs:,} side effects listed for {self.drugs:,} drugs, "
            f"{self.new_drugs:,} of which are new to the vocabulary."
        ]
        if self.unmapped_terms:
            lines.append(
                f"{self.unmapped_terms:,} of its {self.terms:,} terms name no side effect that "
                "NEAT looks for. They count once they are added to the vocabulary."
            )
        if skipped := self.skipped_names:
            lines.append(
                f"Not taken as drugs, being everyday words or short codes: {len(skipped):,}, "
                f"such as {', '.join(skipped[:4])}."
            )
        return "\n".join(lines)


def add_reference(project: Project, path: str | Path, *, name: str | None = None) -> AddedTable:
    """Load SIDER, OnSIDES, the People on Drugs table or a table of drugs and effects.

    Loaded tables are used together, and the built-in one answers for the drugs that they lack.
    A table replaces an earlier one of the same name.
    """
    project.require(Role.ADMIN)
    path = Path(path).expanduser()
    if is_meddra(path):
        raise NeatError(
            f"{path.name} holds MedDRA, which names no drugs. Load it as standard terms."
        )
    found_name, listings = read_reference(path)
    added = _describe(project, (name or "").strip() or found_name, listings)
    # Taking the wrong file would turn its first column into drugs to look for in every post.
    if not added.pairs:
        drug, effect = listings[0].names[0], next(iter(listings[0].effects))
        raise NeatError(
            f"{found_name} pairs no drug with a side effect that NEAT knows. It starts with the "
            f"drug {drug[:60]!r} and the effect {effect[:60]!r}. Check the order of the columns, "
            "or add these words to the vocabulary first."
        )
    rows = [{"names": e.names, "effects": e.effects, "treats": e.treats} for e in listings]
    digest = hashlib.sha256(json.dumps(rows).encode()).hexdigest()[:16]
    with project.store.write() as connection:
        queries.put_table(connection, added.name, digest, project.actor.name, rows)
        record_event(connection, project.actor.name, "loaded a reference", name=added.name)
    return added


def add_uploaded_reference(project: Project, files: Mapping[str, bytes]) -> AddedTable:
    """Load one table from the contents of its files, by file name."""
    with uploaded(files) as path:
        return add_reference(project, path)


@contextmanager
def uploaded(files: Mapping[str, bytes]) -> Iterator[Path]:
    """Files' contents as a temporary file, or as a folder if there are several."""
    with tempfile.TemporaryDirectory(prefix="neat-reference-") as folder:
        paths = [Path(folder, _plain_file_name(name)) for name in files]
        for path, content in zip(paths, files.values(), strict=True):
            path.write_bytes(content)
        yield paths[0] if len(paths) == 1 else Path(folder)


def add_meddra(project: Project, path: str | Path) -> StandardTerms:
    """Load an English MedDRA release, in place of any earlier one, for preferred terms and codes.

    `path` is its folder, an archive of it, or one of the files in `MedAscii`.
    """
    project.require(Role.ADMIN)
    release = read_meddra(Path(path).expanduser())
    terms = StandardTerms(project_vocabulary(project), release)
    if not terms.coded:
        raise NeatError(
            f"{release.name} has a term for none of NEAT's side effects. Load the English release."
        )
    with replacing(meddra_file(project)) as temporary:
        temporary.write_text(json.dumps(release._asdict()), encoding="utf-8")
    with project.store.write() as connection:
        record_event(connection, project.actor.name, "loaded a reference", name=release.name)
    return terms


def remove_meddra(project: Project) -> None:
    project.require(Role.ADMIN)
    if (name := standard_terms(project).release) is None:
        raise NeatError("No MedDRA release is loaded.")
    meddra_file(project).unlink(missing_ok=True)
    with project.store.write() as connection:
        record_event(connection, project.actor.name, "removed a reference", name=name)


def _plain_file_name(name: str) -> str:
    return re.sub(r"[^\w .()-]", "_", name).strip(". ")[-60:] or "table"


def list_references(project: Project) -> list[LoadedTable]:
    """The loaded tables, without the built-in one."""
    with project.store.read() as connection:
        entries = queries.listing_counts(connection)
        rows = queries.table_rows(connection)
    return [LoadedTable(row.name, entries[row.id], row.added_by, row.created_at) for row in rows]


def remove_reference(project: Project, name: str) -> None:
    project.require(Role.ADMIN)
    loaded = [table.name for table in list_references(project)]
    matching = [other for other in loaded if other.casefold() == name.casefold()]
    if not matching:
        raise NeatError(f"No reference is called {name!r}. Loaded: {', '.join(loaded) or 'none'}.")
    name = name if name in matching else matching[0]
    with project.store.write() as connection:
        queries.delete_table(connection, name)
        record_event(connection, project.actor.name, "removed a reference", name=name)


def _describe(project: Project, name: str, listings: list[Listing]) -> AddedTable:
    vocabulary = project_vocabulary(project)
    reference = Reference(name, listings, vocabulary, fingerprint="")
    terms = {term for listing in listings for term in listing.effects}
    return AddedTable(
        name=name,
        drugs=len(reference.drugs),
        new_drugs=len({drug.name for drug in new_drugs(listings, vocabulary)}),
        pairs=sum(len(reference.effects_of(drug) or ()) for drug in reference.drugs),
        skipped_names=[
            ", ".join(listing.names)
            for listing in listings
            if not drugs_named(listing.names, vocabulary)
        ],
        terms=len(terms),
        unmapped_terms=sum(not reference.terms.effects_named(term) for term in terms),
    )
