"""Puts each post of a thread in its context."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from neat.text.lexicon.names import IGNORED, Lexicon, Name
from neat.text.mention_record import Mention, PostInContext, Reading, Status
from neat.text.quotes import QUOTED_LINE, blank_quotes
from neat.text.vocabulary import word_key

MOST_DRUGS = 4


class ThreadPost(NamedTuple):
    key: str
    parent_key: str | None
    member: Hashable | None
    board: str | None
    condition: str | None
    text: str


class Scanned(NamedTuple):
    """A post in its context, with what the lexicon saw in the writer's own words."""

    post: PostInContext
    names: list[Name]
    stems: list[str]
    parent_row: int | None  # in the thread, where `post.parent` is not empty
    board_names_drug: bool


def scan_thread(
    lexicon: Lexicon, posts: Sequence[ThreadPost], tagged_drugs: Sequence[str] = ()
) -> Iterator[Scanned]:
    """`posts` are a whole thread in reading order. `tagged_drugs` are from its drugs column."""
    rows = {post.key: row for row, post in enumerate(posts)}
    opening = posts[0]
    by_member: dict[Hashable, tuple[str, ...]] = defaultdict(tuple)
    first: tuple[str, ...] = ()
    latest: tuple[str, ...] = ()
    for row, post in enumerate(posts):
        parent_row = rows.get(post.parent_key or "")
        if parent_row in (0, row):
            parent_row = None
        context = PostInContext(
            post.text,
            post.board or "",
            post.condition or "",
            opening.text if row else "",
            posts[parent_row].text if parent_row else "",
            not row or (post.member is not None and post.member == opening.member),
            tuple(tagged_drugs),
            by_member[post.member],
            _first_few(*first[:2], *latest),
        )
        scanned = scan_post(lexicon, context, parent_row)
        yield scanned
        if drugs := [name.concept for name in scanned.names if name.kind == "drug"]:
            first, latest = first or _first_few(*drugs), _first_few(*drugs, *latest)
            if post.member is not None:
                by_member[post.member] = _first_few(*drugs, *by_member[post.member])


def scan_post(lexicon: Lexicon, post: PostInContext, parent_row: int | None = None) -> Scanned:
    names, stems = lexicon.scan(blank_quotes(post.text))
    return Scanned(post, names, stems, parent_row, _names_drug(lexicon, post.board))


def quoted_mentions(lexicon: Lexicon, text: str) -> list[Mention]:
    """The names in the lines that a post quotes. They are shown, and are nobody's report."""
    return [
        Mention(line.start() + start, line.start() + end, kind, concept, Status.QUOTED)
        for line in (QUOTED_LINE.finditer(text) if ">" in text else ())
        for start, end, kind, concept in lexicon.names(line[0])
        if kind != IGNORED
    ]


def named_reading(lexicon: Lexicon, scanned: Scanned) -> Reading:
    """What can be said of a post that the network has not read: the names in it."""
    text = scanned.post.text
    mentions = quoted_mentions(lexicon, text)
    for start, end, kind, concept in scanned.names:
        if kind == "drug":
            mentions.append(Mention(start, end, kind, concept, wording=word_key(text[start:end])))
        elif kind == "effect":
            mentions.append(Mention(start, end, kind, concept, Status.MENTIONED))
    return Reading(sorted(mentions, key=attrgetter("start")))


def _first_few(*drugs: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(drugs))[:MOST_DRUGS]


@lru_cache(maxsize=1024)
def _names_drug(lexicon: Lexicon, board: str) -> bool:
    return lexicon.concept_in("drug", board_words(board)) is not None


def board_words(board: str) -> str:
    """Boards have names such as "WegovyWeightLoss" and "diabetes_t2"."""
    return re.sub(r"_|(?<=[a-z]{2})(?=[A-Z][a-z])", " ", board)
