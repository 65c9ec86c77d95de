"""A project's vocabulary, reference and standard terms, kept in memory until they change."""

import hashlib
import json
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from db import knowledge as queries
from neat.text.references.meddra import Release, StandardTerms
from neat.text.references.table import Listing, Reference, built_in_reference, new_drugs
from neat.text.vocabulary import Vocabulary, WordEdit, load_vocabulary
from neat.workflows.project import Project

_READ = (".toml", ".json")  # of the files in the vocabulary folder


class _Inputs(NamedTuple):
    tables: tuple[tuple[str, str], ...]  # name and digest
    edits: tuple[WordEdit, ...]
    files: tuple[tuple[str, int, int], ...]  # name, time of change and size


class _Knowledge:
    def __init__(self, project: Project, inputs: _Inputs) -> None:
        self.project = project
        self.inputs = inputs

    @cached_property
    def vocabulary(self) -> Vocabulary:
        written = load_vocabulary(vocabulary_folder(self.project))
        # Edits apply twice: they may make a table's name the synonym of a known drug,
        # and they may take away a drug that only a table brought in.
        listings = self._listings(with_effects=False)
        drugs = new_drugs(listings, written.with_edits(self.inputs.edits))
        return written.with_concepts(drugs).with_edits(self.inputs.edits)

    @cached_property
    def reference(self) -> Reference:
        built_in = built_in_reference(self.vocabulary)
        if not self.inputs.tables:
            return built_in
        name = " and ".join(name for name, _ in self.inputs.tables)
        content = repr((self.inputs.tables, self.vocabulary.fingerprint))
        fingerprint = hashlib.sha256(content.encode()).hexdigest()[:16]
        listings = self._listings(with_effects=True)
        return Reference(
            name, listings, self.vocabulary, fingerprint=fingerprint, fallback=built_in
        )

    @cached_property
    def standard_terms(self) -> StandardTerms:
        file = meddra_file(self.project)
        release = Release(**json.loads(file.read_bytes())) if file.exists() else None
        return StandardTerms(self.vocabulary, release)

    def _listings(self, *, with_effects: bool) -> list[Listing]:
        with self.project.store.read() as connection:
            rows = queries.listing_rows(connection, with_effects=with_effects)
        return [
            Listing(tuple(names), effects or {}, tuple(treats), table)
            for table, names, treats, effects in rows
        ]


def project_vocabulary(project: Project) -> Vocabulary:
    """The built-in vocabulary, the project's own files, its references' drugs and its edits."""
    return _knowledge(project).vocabulary


def project_reference(project: Project) -> Reference:
    """All loaded tables together, and the built-in table for each drug that they lack."""
    return _knowledge(project).reference


def standard_terms(project: Project) -> StandardTerms:
    """Each effect's organ class, and its preferred term and code once MedDRA is loaded.

    `standard_terms(project)[effect]` answers for any name, also one that the vocabulary lacks.
    """
    return _knowledge(project).standard_terms


def vocabulary_folder(project: Project) -> Path:
    """Where users may put a `drugs.toml` and an `effects.toml` of their own."""
    return project.folder / "vocabulary"


def meddra_file(project: Project) -> Path:
    return vocabulary_folder(project) / "meddra.json"


def _knowledge(project: Project) -> _Knowledge:
    with project.store.read() as connection:
        tables = tuple((row.name, row.digest) for row in queries.table_rows(connection))
        edits = tuple(WordEdit(r.kind, r.word, r.concept) for r in queries.edit_rows(connection))
    files = sorted(f for f in vocabulary_folder(project).glob("[!.]*") if f.suffix in _READ)
    stamps = tuple((file.name, file.stat().st_mtime_ns, file.stat().st_size) for file in files)
    inputs = _Inputs(tables, edits, stamps)
    return project.memory.get("knowledge", inputs, lambda: _Knowledge(project, inputs))
