"""Standard terms for effects: NEAT's organ classes, and MedDRA's terms for those who hold it.

MedDRA is licensed, so none of it ships. This module reads a user's own release files.
"""

import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from neat.errors import NeatError
from neat.text.vocabulary import Vocabulary, word_key

UNCLASSIFIED = "Unclassified"

LOWEST_TERMS = "llt.asc"
HIERARCHY = "mdhier.asc"
VERSION = "meddra_release.asc"
_FIELDS = {LOWEST_TERMS: 11, HIERARCHY: 12, VERSION: 1}


class Release(NamedTuple):
    """What NEAT keeps of a MedDRA release."""

    name: str
    codes: dict[str, str]  # a current lowest level term's word key -> its preferred term's code
    preferred: dict[str, list[str]]  # code -> the preferred term and its primary system organ class


class StandardTerm(NamedTuple):
    """`organ_class` is NEAT's own. The others are MedDRA's, where a loaded release has the term."""

    organ_class: str
    preferred_term: str | None = None
    code: str | None = None
    system_organ_class: str | None = None


class StandardTerms(dict[str, StandardTerm]):
    """By effect. A name that the vocabulary lacks is unclassified."""

    def __init__(self, vocabulary: Vocabulary, release: Release | None = None) -> None:
        self.release = release.name if release else None
        for name, effect in vocabulary.effects.items():
            self[name] = term = StandardTerm(effect.system.capitalize() or UNCLASSIFIED)
            # The effect's other terms are often narrower, and would code it wrongly.
            keys = (word_key(effect.clinical_name), word_key(name))
            if release and (code := next(filter(None, map(release.codes.get, keys)), None)):
                preferred_term, system_organ_class = release.preferred[code]
                self[name] = StandardTerm(
                    term.organ_class, preferred_term, code, system_organ_class
                )

    def __missing__(self, effect: str) -> StandardTerm:
        return StandardTerm(UNCLASSIFIED)

    @property
    def coded(self) -> int:
        return sum(term.code is not None for term in self.values())

    @property
    def summary(self) -> str:
        if self.release is None:
            return "No MedDRA release is loaded, so effects have NEAT's own organ classes only."
        return f"{self.release} has a term for {self.coded:,} of {len(self):,} side effects."


def is_meddra(path: Path) -> bool:
    if path.is_dir():
        return bool(_files_in(path))
    if not zipfile.is_zipfile(path):
        return path.suffix.lower() == ".asc"
    try:
        with zipfile.ZipFile(path) as archive:
            return any(Path(name).name.lower() in _FIELDS for name in archive.namelist())
    except zipfile.BadZipFile:
        return False


def read_meddra(path: Path) -> Release:
    """From a release's folder, an archive of it, or any file in its `MedAscii` folder."""
    if not path.exists():
        raise NeatError(f"There is no file or folder {path}. Check the path.")
    try:
        files = _contents(path)
    except RuntimeError as error:  # how zipfile refuses an encrypted archive
        raise NeatError(f"{path.name} needs a password. Unpack it, and load its files.") from error
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile) as error:
        raise NeatError(f"{path.name} cannot be read ({error}). Get a new copy.") from error
    if missing := [name for name in (LOWEST_TERMS, HIERARCHY) if name not in files]:
        raise NeatError(
            f"This release has no {' and no '.join(missing)}. NEAT needs {LOWEST_TERMS} and "
            f"{HIERARCHY}, from MedDRA's folder MedAscii."
        )
    preferred = {row[0]: [row[4], row[7]] for row in _rows(files, HIERARCHY) if row[11] == "Y"}
    codes = {
        key: row[2]
        for row in _rows(files, LOWEST_TERMS)
        if row[9] == "Y" and row[2] in preferred and (key := word_key(row[1]))
    }
    version = next((row[0] for row in _rows(files, VERSION)), "")
    return Release(f"MedDRA {version[:20]}".strip(), codes, preferred)


def _contents(path: Path) -> dict[str, bytes]:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            names = {Path(name).name.lower(): name for name in archive.namelist()}
            return {name: archive.read(names[name]) for name in _FIELDS if name in names}
    files = _files_in(path if path.is_dir() else path.parent)
    return {name: file.read_bytes() for name, file in files.items()}


def _files_in(folder: Path) -> dict[str, Path]:
    files = (*folder.glob("[Mm]ed[Aa]scii/*"), *folder.glob("*"))
    return {file.name.lower(): file for file in files if file.name.lower() in _FIELDS}


def _rows(files: dict[str, bytes], name: str) -> Iterator[list[str]]:
    lines = files.get(name, b"").decode("cp1252", errors="replace").split("\n")
    for number, line in enumerate(lines, start=1):
        row = line.strip().split("$")
        if len(row) > _FIELDS[name]:  # the last field ends in "$" too
            yield row
        elif line.strip():
            raise NeatError(
                f"{name}, line {number}: not the {_FIELDS[name]} fields that MedDRA has, each "
                "ending in $. The file is cut short or has been edited. Unpack it again."
            )
