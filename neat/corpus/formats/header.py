"""Find the header among a sheet's first rows, and tell data rows from the rest."""

import re
from collections.abc import Iterable, Sequence

from neat.corpus.fields.column_names import KNOWN_KEYS, name_key
from neat.corpus.fields.contents import looks_like_data

HEADER_SEARCH_ROWS = 30
_TOTAL = re.compile(r"(grand )?totals?:?", re.IGNORECASE)


def header_score(row: Sequence[str], wanted: Iterable[str]) -> int:
    """How many of the row's cells are column names that mean something."""
    keys = {name_key(cell) for cell in row if len(cell) < 100}
    return len(keys & KNOWN_KEYS.union(map(name_key, wanted)) - {""})


def find_header(rows: Sequence[Sequence[str]], wanted: Sequence[str]) -> int | None:
    """The header's position, if there is one. A title or export details may stand above it."""
    best, best_score, widest = 0, 0, 0
    for position, row in enumerate(rows[:HEADER_SEARCH_ROWS]):
        score, filled = header_score(row, wanted), sum(1 for cell in row if cell.strip())
        if score and filled <= widest and looks_like_data(row, beside_a_name=False):
            continue  # a row of data may well hold words like "forum" and "drug"
        if score > best_score:
            # One such word is no header either, unless the row is wider than those above.
            better = score > 1 or filled > widest or widest < 2
        else:
            better = score == best_score and filled > widest and (score > 0 or widest < 2)
        if better:
            best, best_score = position, score
        widest = max(widest, filled)
    if best_score < 2 and rows and looks_like_data(rows[best], beside_a_name=bool(best_score)):
        return None
    return best


def numbered_header(width: int) -> list[str]:
    return [f"column {number}" for number in range(1, width + 1)]


def column_names(header: Sequence[str]) -> list[str]:
    """Distinct names, without the empty columns that spreadsheets leave at the end."""
    cells = [cell.strip() for cell in header]
    while cells and not cells[-1]:
        cells.pop()
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = cell or f"column {number}"
        while name in names:
            name += "'"  # it keeps its key, so that a field with two columns becomes a question
        names[name] = None
    return list(names)


def is_filler(row: Sequence[str], header: Sequence[str]) -> bool:
    """An empty row, the header again where files were joined, a code fence, or a row of totals."""
    filled = [cell.strip().lstrip("\ufeff") for cell in row if cell.strip()]
    if not filled or filled == ["```"] or (len(header) > 1 and set(filled) == {"-"}):
        return True
    if len(header) > 1 and filled == [cell.strip() for cell in header if cell.strip()]:
        return len(filled) > 1
    if 1 < len(filled) < len(header) and _TOTAL.fullmatch(row[0].strip()):
        return all(re.fullmatch(r"[-\d.,\s]+", cell) for cell in filled[1:])
    return False
