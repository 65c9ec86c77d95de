"""Reads an OnSIDES 3 release, zipped or unpacked: effects extracted from product labels."""

import csv
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from operator import itemgetter
from pathlib import Path

from neat.errors import NeatError
from neat.text.references.table import Listing

EFFECTS = "product_adverse_effect.csv"
_MOST_INGREDIENTS = 500  # 3.0.0 gives products thousands
_FAULTY = (
    "This is OnSIDES 3.0.0, which maps products to ingredients that they do not have. Its authors "
    "corrected that in 3.1.0. Use a later release."
)
_TABLE_PREFIXES = ("product_", "vocab_")

Files = dict[str, Path | zipfile.Path]


def is_onsides(path: Path) -> bool:
    with _release(path) as files:
        return EFFECTS in files


def read_onsides(path: Path) -> list[Listing]:
    """Only labels of single-ingredient products count: a combination's label does not say which
    of its ingredients an effect belongs to. OnSIDES gives no frequencies."""
    if re.search(r"onsides\W?v?3\.0\.0", str(path), re.IGNORECASE):
        raise NeatError(_FAULTY)
    with _release(path) as files:
        ingredient_of = _sole_ingredients(files)
        names = dict(_pairs(files, "vocab_rxnorm_ingredient.csv", "rxnorm_id", "rxnorm_name"))
        terms = dict(_pairs(files, "vocab_meddra_adverse_effect.csv", "meddra_id", "meddra_name"))
        listed: dict[str, set[str]] = defaultdict(set)
        for label, effect in _pairs(files, EFFECTS, "product_label_id", "effect_meddra_id"):
            if label in ingredient_of and effect in terms:
                listed[ingredient_of[label]].add(terms[effect])
    return [
        Listing((names[ingredient],), dict.fromkeys(sorted(effects)))
        for ingredient, effects in listed.items()
        if ingredient in names
    ]


def _sole_ingredients(files: Files) -> dict[str, str]:
    """The ingredient of each label whose products have only one."""
    ingredients = _grouped(
        _pairs(files, "vocab_rxnorm_ingredient_to_product.csv", "product_id", "ingredient_id")
    )
    if max(map(len, ingredients.values()), default=0) > _MOST_INGREDIENTS:
        raise NeatError(_FAULTY)
    by_label = _grouped(
        (label, ingredient)
        for label, product in _pairs(
            files, "product_to_rxnorm.csv", "label_id", "rxnorm_product_id"
        )
        for ingredient in ingredients.get(product, ())
    )
    return {label: found.pop() for label, found in by_label.items() if len(found) == 1}


def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, set[str]]:
    groups = defaultdict(set)
    for key, value in pairs:
        groups[key].add(value)
    return groups


@contextmanager
def _release(path: Path) -> Iterator[Files]:
    """The release's tables by file name, from its archive, its folder or one of its tables."""
    if path.suffix.lower() == ".zip" and path.is_file():
        with zipfile.ZipFile(path) as archive:
            members = (zipfile.Path(archive, name) for name in archive.namelist())
            yield {member.name: member for member in members}
    elif path.is_dir() or path.name.startswith(_TABLE_PREFIXES):
        folder = path if path.is_dir() else path.parent
        patterns = ("*/csv/*.csv", "csv/*.csv", "*.csv")
        yield {file.name: file for pattern in patterns for file in folder.glob(pattern)}
    else:
        yield {}


def _pairs(files: Files, name: str, *columns: str) -> Iterator[tuple[str, str]]:
    if name not in files:
        raise NeatError(f"OnSIDES's table {name} is missing. Give the whole release, version 3.")
    with files[name].open("r", encoding="utf-8", newline="") as lines:
        rows = csv.reader(lines)
        header = next(rows, [])
        if missing := [column for column in columns if column not in header]:
            raise NeatError(f"{name} has no column {missing[0]}. Give a release of OnSIDES 3.")
        yield from map(itemgetter(*map(header.index, columns)), filter(None, rows))
