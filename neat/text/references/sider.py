"""Reads SIDER 4.1: effects, their frequencies and indications, from its own files."""

import gzip
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from neat.errors import NeatError
from neat.text.references.names import compound_name, is_cut_short
from neat.text.references.table import Listing

NAMES = "drug_names.tsv"
EFFECTS = "meddra_all_se.tsv"
FREQUENCIES = "meddra_freq.tsv"
INDICATIONS = "meddra_all_indications.tsv"

# Where a row holds the id of the label's own term. The last three columns are always a MedDRA
# level, the id of a term at that level, and its name.
_LABEL_TERM = {EFFECTS: 2, FREQUENCIES: 2, INDICATIONS: 1}
_COLUMNS = {NAMES: 2, EFFECTS: 6, FREQUENCIES: 10, INDICATIONS: 7}


def is_sider(path: Path) -> bool:
    """A folder with SIDER's files, or any one of those files."""
    if path.is_dir():
        return any(_find(path, name) for name in (EFFECTS, FREQUENCIES))
    return path.name.removesuffix(".gz") in (NAMES, EFFECTS, FREQUENCIES, INDICATIONS)


def read_sider(path: Path) -> list[Listing]:
    """Given one of the files, the others are read from the same folder."""
    folder = path if path.is_dir() else path.parent
    if not _find(folder, NAMES):
        raise NeatError(
            f"SIDER's files name drugs by id, and {NAMES} is not beside them. "
            "Add it, or run `neat reference fetch sider`."
        )
    names = {row[0]: row[1] for row in _rows(folder, NAMES) if not is_cut_short(row[1])}
    listings: dict[str, Listing] = {}
    for flat_id, stereo_id, term, frequency in _effects(folder):
        name = compound_name(stereo_id) or compound_name(flat_id) or names.get(flat_id)
        if name and term:
            if name not in listings:
                listings[name] = Listing((name,))
            listings[name].add(term, frequency)
    for flat_id, _, method, _, level, _, term in _sound_rows(folder, INDICATIONS):
        listing = listings.get(compound_name(flat_id) or names.get(flat_id, ""))
        # The other methods also take in any illness that the label happens to mention.
        if listing and method == "NLP_indication" and level == "PT" and term not in listing.treats:
            listing.treats += (term,)
    return list(listings.values())


def _effects(folder: Path) -> Iterator[tuple[str, str, str, float | None]]:
    for flat_id, stereo_id, *_, term in _sound_rows(folder, EFFECTS):
        yield flat_id, stereo_id, term, None
    for flat_id, stereo_id, _, placebo, _, lower_bound, *_, term in _sound_rows(
        folder, FREQUENCIES
    ):
        if not placebo:
            yield flat_id, stereo_id, term, float(lower_bound)


def _sound_rows(folder: Path, name: str) -> list[list[str]]:
    """The rows without SIDER's stray preferred terms.

    In MedDRA a term has one preferred term. SIDER gives some terms several, of which at most one
    is right: dysarthria has itself and osteoarthritis. Only the label's own term counts then.
    """
    rows, label_term = list(_rows(folder, name)), _LABEL_TERM[name]
    preferred = defaultdict(set)
    for row in rows:
        if row[-3] == "PT":
            preferred[row[label_term]].add(row[-2])
    return [
        row
        for row in rows
        if row[-3] != "PT" or row[-2] == row[label_term] or len(preferred[row[label_term]]) == 1
    ]


def _find(folder: Path, name: str) -> Path | None:
    return next((path for path in (folder / f"{name}.gz", folder / name) if path.is_file()), None)


def _rows(folder: Path, name: str) -> Iterator[list[str]]:
    columns = _COLUMNS[name]
    if (path := _find(folder, name)) is None:
        return
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8-sig") as lines:
        for number, line in enumerate(lines, start=1):
            row = line.rstrip("\n").split("\t")
            if len(row) == columns:
                yield row
            elif line.strip():
                raise NeatError(
                    f"{path.name}, line {number}: {len(row)} columns where SIDER has {columns}. "
                    "The file is cut short or has been edited. Download it again."
                )
