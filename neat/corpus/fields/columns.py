"""Decide which column holds which field, by what it holds and what it is called.

Where there are two readings, or a column that matters would be lost, the result is a question.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from neat.corpus.fields import column_names as naming
from neat.corpus.fields.column_names import FIELDS, RANKS, name_key, name_words
from neat.corpus.fields.contents import Contents
from neat.corpus.log import shown
from neat.corpus.records import TITLE_BREAK
from neat.corpus.tables import Block
from neat.errors import NeatError

_COMMENTS = re.compile("comment|repl(y|ies)|answer", re.IGNORECASE)
_JOINERS = {"text": TITLE_BREAK, "drugs": "; "}
# What a column must hold to be taken for a field. The others take any short value.
_HOLDS = {
    "text": "words",
    "title": "words",
    "created_at": "dates",
    "thanks": "counts",
    "rating": "ratings",
    "url": "addresses",
}

Choice = Mapping[str, str]  # field -> column


class Question(NamedTuple):
    text: str
    answers: Sequence[Choice]


@dataclass
class Layout:
    """A field's columns take turns, as `selftext` and `body` do, unless they are joined."""

    columns: dict[str, list[str]] = field(default_factory=dict)
    joined: set[str] = field(default_factory=set)
    questions: list[Question] = field(default_factory=list)
    replies_only: bool = False  # a comments file, whose `post_id` is the thread

    def cells(self, block: Block, field_name: str) -> list[str] | None:
        names = [name for name in self.columns.get(field_name, ()) if name in block.names]
        if len(names) < 2:
            return block.column(names[0]) if names else None
        rows = zip(*map(block.column, names), strict=True)
        if field_name not in self.joined:
            return [next(filter(None, cells), "") for cells in rows]
        joiner = _JOINERS.get(field_name, " ")
        return [joiner.join(dict.fromkeys(filter(None, map(str.strip, cells)))) for cells in rows]

    def extend(self, found: "Layout") -> None:
        self.replies_only |= found.replies_only
        self.joined |= found.joined
        for name, columns in found.columns.items():
            self.columns[name] = list(dict.fromkeys([*self.columns.get(name, ()), *columns]))

    @property
    def used(self) -> set[str]:
        return {name for names in self.columns.values() for name in names}

    @property
    def is_reviews(self) -> bool:
        return not self.columns.keys().isdisjoint(("drugs", "condition", "rating"))

    def described(self) -> dict[str, str]:
        return {
            name: ("+" if name in self.joined else " or ").join(self.columns[name])
            for name in FIELDS
            if name in self.columns
        }


def find_column(names: Iterable[str], wanted: str) -> str | None:
    """By its name or, failing that, its position."""
    names = list(names)
    matches = [name for name in names if name_key(name) == name_key(wanted)]
    if not matches and (position := re.fullmatch(r"(?:column)?([1-9]\d?)", name_key(wanted))):
        matches = names[int(position[1]) - 1 :]
    return wanted if wanted in matches else next(iter(matches), None)


def find_columns(names: Sequence[str], wanted: str) -> list[str]:
    """One column, or several to be joined, as in "pros+cons". Empty if one is missing."""
    parts = [wanted] if wanted in names else re.split("[+,]", wanted)
    for reading in (parts, [wanted]):
        found = [column for part in reading if (column := find_column(names, part))]
        if len(found) == len(reading):
            return found
    return []


def check_fields(chosen: Iterable[str]) -> None:
    for name in chosen:
        if name not in FIELDS:
            raise NeatError(f"{shown(name)} is no import field. Use one of: {', '.join(FIELDS)}.")


class Recognition:
    """Reads a block's columns under any choices, so that an answer can be tried beforehand."""

    def __init__(
        self,
        block: Block,
        file_name: str,
        reserved: Iterable[str],
        *,
        after_posts: bool,
        needs_hint: bool,  # the file only came along in a folder, so any prose will not do
    ) -> None:
        self._block = block = block._replace(column=cache(block.column))
        self._held = cache(lambda name: Contents(block.column(name)))
        self._named_replies = bool(_COMMENTS.search(file_name.rpartition("/")[2]))
        self._reserved = set(reserved)
        self._after_posts, self._needs_hint = after_posts, needs_hint

    def layout(self, chosen: Choice) -> Layout:
        """Columns that the importer chose come first, then well-known names, then the rest."""
        layout = Layout()
        for name, wanted in chosen.items():
            if wanted and (columns := find_columns(self._block.names, wanted)):
                layout.columns[name] = columns
        layout.joined = {name for name, columns in layout.columns.items() if columns[1:]}
        settled = {*layout.columns, *(name for name, wanted in chosen.items() if not wanted)}
        if "thread_id" not in settled:
            self._settle_post_id(layout)
        open_fields = [name for name in FIELDS if name not in {*settled, *layout.columns}]
        free = self._free(layout)
        for name in open_fields:
            self._take(layout, name, self._by_name(name, free, layout.questions))
        for name in sorted(open_fields, key=("text", "created_at", "url").__contains__):
            self._take(layout, name, self._by_content(name, layout))
        self._complete(layout, open_fields)
        layout.questions += self._doubts(layout, open_fields)
        return layout

    def sound_answers(self, chosen: Choice, question: Question) -> list[Choice]:
        """The answers that give posts, each completed so that it leaves no question open."""
        sound: list[Choice] = []
        for answer in question.answers:
            trial = self.layout({**chosen, **answer})
            if trial.questions and answer.keys() - chosen.keys():
                further = self.sound_answers({**chosen, **answer}, trial.questions[0])
                sound += [{**answer, **more} for more in further[:1]]
            elif not trial.questions and trial.columns.keys() & {"text", "title"}:
                sound.append(answer)
        return sound

    def _free(self, layout: Layout) -> list[str]:
        taken = self._reserved | layout.used
        return [name for name in self._block.names if name not in taken]

    def _take(self, layout: Layout, field_name: str, candidates: Iterable[str]) -> None:
        """The first, and each further one that fills only rows which the others leave blank."""
        for name in candidates:
            taken = layout.columns.setdefault(field_name, [])
            if not any(self._overlap(name, other) for other in taken):
                taken.append(name)

    def _fits(self, field_name: str, name: str) -> bool:
        return bool(getattr(self._held(name), _HOLDS.get(field_name, "names")))

    def _by_name(self, field_name: str, free: list[str], questions: list[Question]) -> list[str]:
        ranks = _named(field_name, free)
        if field_name in ("created_at", "thanks", "rating"):
            # A column called exactly so is meant, and its bad cells are worth a message.
            meant = [n for n in free if name_key(n) == name_key(field_name) != "rating"]
            ranks = [[n for n in r if n in meant or self._fits(field_name, n)] for r in ranks]
        filled = [[name for name in rank if any(self._block.column(name))] for rank in ranks]
        for rank in filter(None, filled):
            if rival := next((name for name in rank[1:] if self._clash(name, rank[0])), None):
                answers = [{field_name: rank[0]}, {field_name: rival}]
                answers += [{"text": f"{rank[0]}+{rival}"}] * (field_name == "text")
                both = f"both {shown(rank[0])} and {shown(rival)} could be the {field_name} field"
                questions.append(Question(both, answers))
            break
        return [name for rank in filled for name in rank] or next(filter(None, ranks), [])

    def _by_content(self, field_name: str, layout: Layout) -> list[str]:
        free = [name for name in self._free(layout) if self._held(name).filled]
        if field_name == "text":
            return self._texts(free, layout)
        hinted = [name for name in free if naming.hints_at(field_name, name)]
        # Dates and addresses show what they are, but a number is a date only by its name.
        if field_name in ("created_at", "url") and field_name not in layout.columns:
            others = [name for name in free if not self._held(name).numbers]
            hinted += [name for name in others if not naming.is_about_another(name)]
        elif (
            field_name == "thread_id" and "url" in layout.columns and "title" not in layout.columns
        ):
            shared = [name for name in free if naming.hints_at("url", name)]
            hinted += [n for n in shared if self._held(n).is_shared and not layout.is_reviews]
        elif field_name == "board":  # on YouTube, `channel` is the author's
            hinted = [name for name in hinted if self._held(name).has_few_values]
        elif field_name == "post_id":
            hinted = [name for name in hinted if self._held(name).is_unique]
        elif field_name in ("drugs", "condition"):
            hinted = [name for name in hinted if not self._held(name).numbers]
        return [name for name in dict.fromkeys(hinted) if self._fits(field_name, name)]

    def _texts(self, free: list[str], layout: Layout) -> list[str]:
        own = [name for name in free if not naming.is_other_text(name)]
        hinted = [
            name for name in own if naming.hints_at("text", name) and self._fits("text", name)
        ]
        if "text" in layout.columns:
            return [] if layout.is_reviews else hinted
        prose = [name for name in (hinted if self._needs_hint else own) if self._held(name).prose]
        prose.sort(key=lambda name: -self._held(name).prose)
        likely = [name for name in prose if name in hinted] or prose or hinted
        rivals = [name for name in likely[1:] if self._clash(name, likely[0])]
        is_close = rivals and 3 * self._held(rivals[0]).prose > self._held(likely[0]).prose
        if is_close and not layout.is_reviews:
            pair = [name for name in own if name in (likely[0], rivals[0])]
            both = f"both {shown(pair[0])} and {shown(pair[1])} could be the text field"
            layout.questions.append(Question(both, [{"text": n} for n in (*pair, "+".join(pair))]))
        return likely[:1] + [name for name in likely[1:] if name in hinted]

    def _complete(self, layout: Layout, open_fields: list[str]) -> None:
        """What follows from the fields together."""
        columns = layout.columns
        thread_keys = [name_key(name) for name in columns.get("thread_id", ())]
        layout.replies_only = thread_keys in (["postid"], ["parentpostid"], ["submissionid"])
        if "text" in open_fields and layout.is_reviews:
            self._join_review(layout)
        if "title" in open_fields and "text" in columns and self._only_replies(layout):
            columns.pop("title", None)  # it is the title of the post that they answer
        times = [name for name in self._free(layout) if self._held(name).clock_times]
        if times and "created_at" in open_fields and len(columns.get("created_at", ())) == 1:
            days = self._held(columns["created_at"][0])
            if naming.hints_at("created_at", times[0]) and ":" not in "".join(days.distinct):
                columns["created_at"] += [] if days.numbers else times[:1]
                layout.joined.add("created_at")

    def _join_review(self, layout: Layout) -> None:
        """A review site asks for benefits, side effects and comments in boxes of their own."""
        parts = [
            name
            for name in self._free(layout)
            if naming.is_part_of_review(name, self._block.names)
            and self._fits("text", name)
            and not self._held(name).is_category
        ]
        if parts:
            parts += layout.columns.get("text", [])
            layout.columns["text"] = [name for name in self._block.names if name in parts]
            layout.joined.add("text")
            layout.questions = [q for q in layout.questions if "text" not in q.answers[0]]

    def _only_replies(self, layout: Layout) -> bool:
        """Whether the rows are comments that each repeat one title for their thread."""
        ids, threads, titles = (
            layout.cells(self._block, name) or [] for name in ("post_id", "thread_id", "title")
        )
        is_comment_id = any(map(_COMMENTS.search, layout.columns.get("post_id", ())))
        return (
            (layout.replies_only or self._named_replies or (is_comment_id and self._after_posts))
            and set(ids).isdisjoint(threads)
            and all(titles)
            and len(set(zip(threads, titles, strict=False))) == len(set(threads)) > 0
        )

    def _doubts(self, layout: Layout, open_fields: list[str]) -> Iterator[Question]:
        """Columns that are left out although they seem to matter, and ids that are none."""
        texts = layout.cells(self._block, "text") or layout.cells(self._block, "title")
        if texts is None:
            return
        free = self._free(layout)
        if "text" in open_fields and "text" in layout.columns:
            size, current = sum(map(len, set(texts))), layout.columns["text"]
            for name in free:
                if not naming.is_other_text(name) and self._held(name).prose > size:
                    both = "+".join(n for n in self._block.names if n in (name, *current))
                    answers = [{"text": text} for text in (name, both, "+".join(current))]
                    more = f"{shown(name)} holds more prose than the text, {shown(current[0])}"
                    yield Question(more, answers)
        missing = [name for name in open_fields if name not in layout.columns]
        if layout.is_reviews or layout.columns.keys() & {"parent_id", "url"}:
            missing = [name for name in missing if name != "thread_id"]  # there is another way
        for name in (name for name in free if not naming.is_detail(name)):
            held, is_id = self._held(name), name_words(name)[-1:] in (["id"], ["url"], ["link"])
            if held.groups_rows and not held.prose and (is_id or (held.handles and not held.dates)):
                likely = ("thread_id", "author") if is_id else ("author", "thread_id")
                if fields := [f for f in likely[: 2 if is_id else 1] if f in missing]:
                    what = " or ".join(f.removesuffix("_id") for f in fields)
                    answers = [*({f: name} for f in fields), dict.fromkeys(fields, "")]
                    yield Question(f"{shown(name)} looks like the {what}", answers)
        yield from self._shared_ids(layout, texts)

    def _shared_ids(self, layout: Layout, texts: list[str]) -> Iterator[Question]:
        ids = layout.cells(self._block, "post_id") or []
        places = layout.cells(self._block, "thread_id") or layout.cells(self._block, "url")
        # Small numbers may start again in each thread.
        if not places or not all(map(naming.NUMBER_IN_THREAD.fullmatch, filter(None, ids))):
            places = [""] * len(ids)
        rows = {row for row in zip(ids, places, texts, strict=False) if row[0]}
        if len(rows) - len({row[:2] for row in rows}) > max(1, len(rows) // 5):
            column = layout.columns["post_id"][0]
            answers = [{"thread_id": column, "post_id": ""}] * ("thread_id" not in layout.columns)
            text = f"many different posts share an id in {shown(column)}"
            yield Question(text, [*answers, {"post_id": ""}])

    def _settle_post_id(self, layout: Layout) -> None:
        """In a comments file, `post_id` names the post that is commented on: the thread."""
        free = self._free(layout)
        column = find_column(free, "post_id")
        if not column or _named("thread_id", free):
            return
        others = [name for rank in _named("post_id", free) for name in rank if name != column]
        others = layout.columns.get("post_id", []) + others
        repeats = len(self._held(column).distinct) < len(self._held(column).filled)
        if others:
            differs = self._clash(column, others[0])
            is_thread = any(map(_COMMENTS.search, others))
            is_thread |= differs and (repeats or self._named_replies)
        else:
            texts = [name for rank in _named("text", free) for name in rank]
            is_reply = self._named_replies or any(map(_COMMENTS.search, texts))
            differs, is_thread = False, is_reply and (repeats or self._after_posts)
        if is_thread:
            layout.columns["thread_id"] = [column]
        elif differs and "post_id" not in layout.columns and not self._counts_rows(others[0]):
            text = f"{shown(column)} could be each row's own id, or the thread that it replies to"
            layout.questions.append(Question(text, [{"post_id": column}, {"thread_id": column}]))

    def _counts_rows(self, name: str) -> bool:
        """Whether this is only an index column: 0, 1, 2 or 1, 2, 3."""
        cells = self._block.column(name)
        return any(cells == [str(n + first) for n in range(len(cells))] for first in (0, 1))

    def _pairs(self, first: str, second: str) -> Iterator[tuple[str, str]]:
        return zip(self._block.column(first), self._block.column(second), strict=True)

    def _overlap(self, first: str, second: str) -> bool:
        return first == second or any(map(all, self._pairs(first, second)))

    def _clash(self, first: str, second: str) -> bool:
        return any(a and b and a != b for a, b in self._pairs(first, second))


def _named(field_name: str, names: list[str]) -> list[list[str]]:
    ranks = ([name for name in names if name_key(name) in keys] for keys in RANKS[field_name])
    return [rank for rank in ranks if rank]
