"""Stack Exchange data dumps: Posts.xml and Comments.xml."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from xml.parsers import expat

from neat.corpus.files import InputFile, file_at
from neat.corpus.formats.json_records import Row
from neat.corpus.limits import MAX_ROW_CHARACTERS
from neat.corpus.log import NotPostsError, ReadLog
from neat.corpus.tables import Block, InputTable, blocks_of_dicts
from neat.errors import NeatError

_QUESTION, _ANSWER = "1", "2"
_CHUNK_CHARACTERS = 2**20
# The dumps keep control characters that members pasted, although XML does not allow them.
_CONTROL = re.compile(r"&#x0*(?:[0-8BCEF]|1[0-9A-F]|FFF[EF]);|[\0-\x08\x0b\x0c\x0e-\x1f]", re.I)


def looks_like_xml(head: str) -> bool:
    return bool(re.match(r"\s*<(\?xml|!DOCTYPE|!--|[A-Za-z]+>\s*<|html)", head, re.IGNORECASE))


def _root(file: InputFile) -> str:
    head = file.head_text()
    found = looks_like_xml(head) and re.search(r"<(\w+)[^<>]*>\s*<row\s", head)
    return found[1].lower() if found else ""


def stack_exchange_table(file: InputFile, others: Sequence[InputFile]) -> InputTable:
    root = _root(file)
    if root == "posts":
        return InputTable(file, "Stack Exchange", partial(_posts, file), markup="html", fixed=True)
    if root == "comments":
        blocks = partial(_comments, file, _posts_file(file, others))
        return InputTable(file, "Stack Exchange", blocks, markup="plain", fixed=True)
    raise NotPostsError(
        f"{file.name} is XML or HTML, but not a Stack Exchange dump's Posts.xml or Comments.xml. "
        "Export the posts as CSV or JSON."
    )


def _posts_file(comments: InputFile, others: Sequence[InputFile]) -> InputFile:
    candidates = sorted(others, key=lambda other: other.folder != comments.folder)
    if comments.path and (beside := comments.path.with_name("Posts.xml")).is_file():
        candidates.append(file_at(beside))
    for other in candidates:
        if b"<" in other.head(200) and _root(other) == "posts":
            return other
    raise NeatError(
        f"{comments.name} does not say which question an answer's comments belong to. "
        "Import it together with the dump's Posts.xml."
    )


def _posts(file: InputFile, log: ReadLog) -> Iterator[Block]:
    return blocks_of_dicts(
        (line, _post(row))
        for line, row in _rows(file)
        if row.get("PostTypeId", _QUESTION) in (_QUESTION, _ANSWER)  # the rest are wiki pages
    )


def _comments(file: InputFile, posts: InputFile, log: ReadLog) -> Iterator[Block]:
    questions = {row.get("Id"): row["ParentId"] for _, row in _rows(posts) if "ParentId" in row}
    return blocks_of_dicts((line, _comment(row, questions)) for line, row in _rows(file))


def _shared(row: Row, user: str | None) -> Row:
    author = None if user == "-1" else user  # the Community bot
    return {"author": author, "created_at": row.get("CreationDate"), "thanks": row.get("Score")}


def _post(row: Row) -> Row:
    return _shared(row, row.get("OwnerUserId")) | {
        "post_id": row.get("Id"),
        "thread_id": row.get("ParentId") or row.get("Id"),
        "parent_id": row.get("ParentId"),
        "title": row.get("Title"),
        "text": row.get("Body"),
    }


def _comment(row: Row, questions: dict[str | None, str]) -> Row:
    return _shared(row, row.get("UserId")) | {
        "post_id": row.get("Id") and f"c{row['Id']}",  # comments are numbered apart from posts
        "thread_id": questions.get(row.get("PostId"), row.get("PostId")),
        "parent_id": row.get("PostId"),
        "text": row.get("Text"),
    }


def _rows(file: InputFile) -> Iterator[tuple[int, Row]]:
    parser = expat.ParserCreate()
    found: list[tuple[int, Row]] = []

    def start(tag: str, attributes: Row) -> None:
        if tag == "row":
            found.append((parser.CurrentLineNumber, attributes))

    def refuse(cause: str) -> NeatError:
        line = parser.CurrentLineNumber
        return NeatError(f"{file.name}, line {line}: {cause}. Download the dump again.")

    def refuse_doctype(*_: object) -> None:
        raise refuse("a dump has no DOCTYPE, and its entities could expand without end")

    parser.StartElementHandler = start
    parser.StartDoctypeDeclHandler = refuse_doctype
    with file.open_text() as text:
        since_last_row, chunk = 0, " "
        while chunk:
            chunk = text.read(_CHUNK_CHARACTERS) + text.readline(MAX_ROW_CHARACTERS)
            try:
                parser.Parse(_CONTROL.sub("", chunk), not chunk)
            except expat.ExpatError as error:
                raise refuse(f"the XML is broken ({expat.ErrorString(error.code)})") from None
            since_last_row = 0 if found else since_last_row + len(chunk)
            if since_last_row > MAX_ROW_CHARACTERS:
                raise refuse(f"a row is longer than {MAX_ROW_CHARACTERS:,} characters")
            yield from found
            found.clear()
