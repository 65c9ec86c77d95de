"""Decide which column holds which field, and ask where there are two readings."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from neat.corpus.fields.column_names import FIELDS, RANKS, name_key
from neat.corpus.log import shown
from neat.corpus.tables import Block
from neat.errors import NeatError

_COMMENTS = re.compile("comment|repl(y|ies)|answer", re.IGNORECASE)


@dataclass
class Layout:
    """A field has several columns where they take turns, as `selftext` and `body` do."""

    columns: dict[str, list[str]] = field(default_factory=dict)
    questions: list[str] = field(default_factory=list)
    replies_only: bool = False  # a comments file, whose `post_id` is the thread

    def cells(self, block: Block, field_name: str) -> list[str] | None:
        names = [name for name in self.columns.get(field_name, ()) if name in block.names]
        if len(names) < 2:
            return block.column(names[0]) if names else None
        turns = zip(*map(block.column, names), strict=True)
        return [next(filter(None, cells), "") for cells in turns]

    def extend(self, found: "Layout") -> None:
        self.replies_only |= found.replies_only
        for name, columns in found.columns.items():
            self.columns[name] = list(dict.fromkeys([*self.columns.get(name, ()), *columns]))

    def described(self) -> dict[str, str]:
        return {name: " or ".join(self.columns[name]) for name in FIELDS if name in self.columns}


def find_column(names: Iterable[str], wanted: str) -> str | None:
    matches = [name for name in names if name_key(name) == name_key(wanted)]
    return wanted if wanted in matches else next(iter(matches), None)


def check_fields(chosen: Iterable[str]) -> None:
    for name in chosen:
        if name not in FIELDS:
            raise NeatError(f"{shown(name)} is no import field. Use one of: {', '.join(FIELDS)}.")


def recognise(
    block: Block,
    file_name: str,
    chosen: Mapping[str, str],
    reserved: Iterable[str],
    after_posts: bool,
) -> Layout:
    """Columns that the importer chose come first; the rest are known by name and content."""
    layout = Layout()
    settled = {name for name, column in chosen.items() if not column}
    for name, wanted in chosen.items():
        if wanted and (column := find_column(block.names, wanted)):
            layout.columns[name] = [column]
    taken = {*reserved, *(names[0] for names in layout.columns.values())}
    free = [name for name in block.names if name not in taken]
    if "thread_id" not in {*layout.columns, *settled}:
        _settle_post_id(layout, block, free, file_name, after_posts)
    for name in FIELDS:
        is_open = name not in layout.columns and name not in settled
        if is_open and (columns := _columns_for(name, block, free, layout.questions)):
            layout.columns[name] = columns
    thread_keys = [name_key(name) for name in layout.columns.get("thread_id", ())]
    layout.replies_only = thread_keys in (["postid"], ["parentpostid"], ["submissionid"])
    return layout


def rival_text(block: Block, layout: Layout) -> str | None:
    """A column that lost to a better-named one, but holds other text."""
    used = layout.columns.get("text", [])
    rivals = [name for name in block.names if name_key(name) in RANKS["text"][1]]
    rivals = [name for name in rivals if name not in used and used[:1] and used[0] in block.names]
    return next((name for name in rivals if _clash(block, name, used[0])), None)


def _named(field_name: str, names: list[str]) -> list[list[str]]:
    ranks = ([name for name in names if name_key(name) in keys] for keys in RANKS[field_name])
    return [rank for rank in ranks if rank]


def _columns_for(field_name: str, block: Block, free: list[str], questions: list[str]) -> list[str]:
    ranks = _named(field_name, free)
    if sum(map(len, ranks)) < 2:
        return ranks[0] if ranks else []
    chosen: list[str] = []
    for rank in ranks:
        rivals: list[str] = []
        for name in (name for name in rank if any(block.column(name))):
            if clash := next((other for other in rivals if _clash(block, name, other)), None):
                questions.append(
                    f"both {shown(clash)} and {shown(name)} could be the {field_name} field. "
                    f"Choose one, as in --map {field_name}={clash}."
                )
                return []
            rivals.append(name)
        chosen += [n for n in rivals if not any(_overlap(block, n, other) for other in chosen)]
    return chosen or ranks[0]


def _overlap(block: Block, first: str, second: str) -> bool:
    return any(map(all, zip(block.column(first), block.column(second), strict=True)))


def _clash(block: Block, first: str, second: str) -> bool:
    pairs = zip(block.column(first), block.column(second), strict=True)
    return any(a and b and a != b for a, b in pairs)


def _settle_post_id(
    layout: Layout, block: Block, free: list[str], file_name: str, after_posts: bool
) -> None:
    """In a comments file, `post_id` names the post that is commented on: the thread."""
    column = find_column(free, "post_id")
    if not column or _named("thread_id", free):
        return
    others = [name for rank in _named("post_id", free) for name in rank if name != column]
    others = layout.columns.get("post_id", []) + others
    if _names_threads(block, column, others, file_name, after_posts):
        layout.columns["thread_id"] = [column]
        free.remove(column)
    elif (
        "post_id" not in layout.columns
        and others
        and _clash(block, column, others[0])
        and not _counts_rows(block, others[0])
    ):
        layout.questions.append(
            f"{shown(column)} could be each row's own id, or the thread that it replies to. "
            f"Choose with --map post_id={column} or --map thread_id={column}."
        )
        free[:] = [name for name in free if name not in (column, *others)]


def _names_threads(
    block: Block, column: str, other_ids: list[str], file_name: str, after_posts: bool
) -> bool:
    if any(_COMMENTS.search(name) for name in other_ids):
        return True
    ids = list(filter(None, block.column(column)))
    repeats = len(set(ids)) < len(ids)
    named_so = bool(_COMMENTS.search(file_name.rpartition("/")[2]))
    if other_ids:
        return (repeats or named_so) and _clash(block, column, other_ids[0])
    texts = [name for rank in _named("text", list(block.names)) for name in rank]
    return (repeats or after_posts) and (named_so or any(map(_COMMENTS.search, texts)))


def _counts_rows(block: Block, column: str) -> bool:
    """Whether this is only an index column: 0, 1, 2 or 1, 2, 3."""
    cells = block.column(column)
    return any(cells == [str(n + first) for n in range(len(cells))] for first in (0, 1))
