"""Recognises a reference table's format and reads it."""

import csv
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from neat.errors import NeatError
from neat.text.references.onsides import is_onsides, read_onsides
from neat.text.references.sider import is_sider, read_sider
from neat.text.references.table import COMMON, Listing
from neat.text.vocabulary import load_vocabulary, word_key

PEOPLE_ON_DRUGS = "Expert-Drug-SideEffects.tsv"

_FORMATS = (
    "NEAT reads SIDER, OnSIDES 3, the People on Drugs table, and a CSV file with a drug in the "
    "first column and a side effect in the second."
)
# The lowest share of patients that each class allows. None: the class gives no frequency.
_FREQUENCY_CLASSES = {
    "very common": 0.1,
    "more common": COMMON,
    "common": COMMON,
    "frequent": COMMON,
    "less common": None,
    "not known": None,
    "unknown": None,
    "uncommon": 0.001,
    "infrequent": 0.001,
    "rare": 0.0,
    "very rare": 0.0,
    "overdose": 0.0,
}
_DRUG_HEADER = re.compile(r"\b(drug|drugbank|medicine|medication|ingredient|product)s?\b")
_EFFECT_HEADER = re.compile(r"\b(effect|sideeffect|adr|reaction|event|symptom|term)s?\b")
_IDENTIFIER = re.compile(r"\b(id|code|cui)\b")
_PEOPLE_ON_DRUGS_ROW = re.compile(r"[^\t]+\t[^\t]*\t\s*\[")
_UNREADABLE = (OSError, EOFError, ValueError, IndexError, csv.Error, zlib.error, zipfile.BadZipFile)


def read_reference(path: Path) -> tuple[str, list[Listing]]:
    """The table's name and its entries."""
    if not path.exists():
        raise NeatError(f"There is no file or folder {path}. Check the path.")
    try:
        name, listings = _read(path)
    except UnicodeDecodeError as error:
        raise NeatError(f"{path.name} is not text in UTF-8. Save it so. {_FORMATS}") from error
    except _UNREADABLE as error:
        raise NeatError(
            f"{path.name} is damaged or incomplete ({error}). Get a new copy."
        ) from error
    if not (listings := [listing for listing in listings if listing.effects]):
        raise NeatError(f"{path.name} lists no side effect for any drug. {_FORMATS}")
    return name, listings


def _read(path: Path) -> tuple[str, list[Listing]]:
    if is_sider(path):
        return "SIDER", read_sider(path)
    if is_onsides(path):
        return "OnSIDES", read_onsides(path)
    file = path / PEOPLE_ON_DRUGS if path.is_dir() else path
    if not file.exists():
        raise NeatError(f"The files in {path.name} are not one reference table. {_FORMATS}")
    lines = file.read_text(encoding="utf-8-sig").rstrip().split("\n")
    # A header row may come first.
    if any(_PEOPLE_ON_DRUGS_ROW.match(line) for line in lines[:2]):
        return "People on Drugs", list(_people_on_drugs(lines))
    return file.name, _drug_effect_table(lines, file.name)


def _people_on_drugs(lines: list[str]) -> Iterator[Listing]:
    for line in filter(_PEOPLE_ON_DRUGS_ROW.match, lines):
        names, frequency_class, effects = line.split("\t")[:3]
        frequency = _FREQUENCY_CLASSES.get(word_key(frequency_class))
        if drugs := _items(names):
            yield Listing(drugs, dict.fromkeys(_items(effects.strip(" []")), frequency))


def _items(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(","))))


def _drug_effect_table(lines: list[str], file_name: str) -> list[Listing]:
    rows = _numbered_rows(lines, file_name)
    has_header = bool(rows) and _is_header(rows[0][1], (row for _, row in rows[1:]))
    columns = _named_columns(rows[0][1]) if has_header else None
    if rows and not columns and len(rows[0][1]) > 3:
        raise NeatError(f"{file_name} has no columns named drug and effect. {_FORMATS}")
    listings: dict[str, Listing] = {}
    for number, row in rows[1:] if has_header else rows:
        cells = [row[at].strip() if 0 <= at < len(row) else "" for at in columns or range(3)]
        drug, effect, frequency = cells
        where = f"{file_name}, line {number}"
        if not drug or not effect:
            raise NeatError(f"{where}: a drug and a side effect are both needed. {_FORMATS}")
        listings.setdefault(drug, Listing((drug,))).add(effect, _frequency(frequency, where))
    return list(listings.values())


def _numbered_rows(lines: list[str], file_name: str) -> list[tuple[int, list[str]]]:
    delimiter = max(",;\t", key=lines[0].count)
    table = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        return [(table.line_num, row) for row in table if any(row)]
    except csv.Error as error:
        where = f"{file_name}, at or before line {table.line_num}"
        raise NeatError(f"{where}: {error}. Look for a stray quote. {_FORMATS}") from error


def _is_header(first: list[str], others: Iterable[list[str]]) -> bool:
    """Whatever a header calls its columns, it must not become a drug to look for in every post."""
    known = load_vocabulary()
    if any(known.resolve_drug(cell) or known.resolve_effect(cell) for cell in first):
        return False
    return all(row[0] != first[0] for row in others)


def _named_columns(first_row: list[str]) -> list[int] | None:
    """Where a header row puts the drug, the effect and the frequency (-1: nowhere)."""
    keys = ["" if _IDENTIFIER.search(key) else key for key in map(word_key, first_row)]
    effect = next((at for at, key in enumerate(keys) if _EFFECT_HEADER.search(key)), None)
    drugs = (at for at, key in enumerate(keys) if _DRUG_HEADER.search(key) and at != effect)
    drug = next(drugs, None)
    if drug is None or effect is None:
        return None
    return [drug, effect, keys.index("frequency") if "frequency" in keys else -1]


def _frequency(text: str, where: str) -> float | None:
    if not text or word_key(text) in _FREQUENCY_CLASSES:
        return _FREQUENCY_CLASSES.get(word_key(text))
    if number := re.fullmatch(r"(\d*[.,]?\d+) ?(%?)", text):
        share = float(number[1].replace(",", ".")) / (100 if number[2] else 1)
        if share <= 1:
            return share
    raise NeatError(f"{where}: {text!r} is not a frequency. Write 5%, 0.05, common or rare.")
