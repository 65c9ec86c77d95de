"""A check away from the app: the members out to a spreadsheet, and the answers back in."""

import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from db.labelling.checks import DrawnMember
from neat.corpus.files import open_inputs
from neat.corpus.formats.detection import find_tables
from neat.corpus.log import ReadLog
from neat.corpus.options import ReadOptions
from neat.corpus.writers.table import Table
from neat.errors import NeatError
from neat.evidence.checks.answers import Answer
from neat.text.mention_record import UNCODED, UNSPECIFIC
from neat.workflows.checks.desk import NOTHING_TO_SETTLE, posts_to_read
from neat.workflows.checks.stored import (
    StoredCheck,
    changing_check,
    existing_check,
    store_answers,
    suggested_effects,
)
from neat.workflows.evidence.cohorts import find_drug
from neat.workflows.exports.masks import Masks
from neat.workflows.exports.output_files import PathLike, named_file, save_table
from neat.workflows.project import Project, Role

COLUMNS = ("member", "question", "answer", "about", "text")
TAKES, OTHERS = "takes", "other effects"

_ASKED_OF_ANY = "Do they report it as their own side effect?"
_ASKED = {
    UNCODED: "Do they report a side effect that no term fits?",
    UNSPECIFIC: "Do they report side effects without naming them?",
}
_FROM_A_FILE = "file"
_YES_OR_NO = dict.fromkeys(("yes", "y", "true", "1"), True) | dict.fromkeys(
    ("no", "n", "false", "0"), False
)


@dataclass(frozen=True)
class LoadedAnswers:
    """Counts of members."""

    saved: int
    known: int  # with the same answer as before
    blank: int
    gone: int  # no longer in the check


class _Cell(NamedTuple):
    place: str
    answer: str


def write_sample(
    project: Project,
    drug: str,
    path: PathLike,
    *,
    annotator: str | None = None,
    ruling: bool = False,
) -> int:
    """Write the members who wait for this person, or for a ruling. Returns how many there are.

    The file holds their posts, with names and contact details masked.
    """
    person = _person(project, annotator, ruling)
    check, masks = existing_check(project, find_drug(project, drug)), Masks(project)
    if not (members := check.open_for(person, ruling=ruling)):
        raise NeatError(
            f"No member waits for {'a ruling' if ruling else person}, so no file was written."
        )

    def rows(member: DrawnMember) -> Iterator[list[str | None]]:
        code, posts = _code(member), posts_to_read(project, member)
        texts = masks.texts([post.id for post in posts], [post.text for post in posts])
        for post, text in zip(posts, texts, strict=True):
            yield [code, None, None, "their post" if post.id in member.posts else "context", text]
        given = check.histories[member.id].latest if ruling else {}
        for name, (takes, effects) in given.items():
            said = "; ".join(sorted(effects)) or ("no effect" if takes else "does not take it")
            yield [code, None, None, f"{name} says", said]
        yield [code, TAKES, None, "yes or no", f"Do they say that they take or took {check.drug}?"]
        for effect in sorted(
            set(suggested_effects(member)).union(*(a.effects for a in given.values()))
        ):
            yield [code, effect, None, "yes or no", _ASKED.get(effect, _ASKED_OF_ANY)]
        yield [
            code,
            OTHERS,
            None,
            "names, or blank",
            "Any others that they report, with ; between.",
        ]

    table = Table.of_rows(dict.fromkeys(COLUMNS, str), (row for m in members for row in rows(m)))
    save_table(table, named_file(path, ".xlsx", ".csv"))
    return len(members)


def load_answers(
    project: Project,
    drug: str,
    path: PathLike,
    *,
    annotator: str | None = None,
    ruling: bool = False,
) -> LoadedAnswers:
    """Store the answers in a filled-in sample: all of them, or after a mistake none."""
    person, cells = _person(project, annotator, ruling), _read(Path(path).expanduser())
    filled = {code: own for code, own in cells.items() if any(c.answer for c in own.values())}
    with changing_check(project, find_drug(project, drug)) as (connection, check):
        members = {code: member for member in check.members if (code := _code(member)) in cells}
        if not members:
            raise NeatError(
                f"{Path(path).name} holds no member of the current check of {check.drug}. It may "
                "be of another drug, another project or an earlier check."
            )
        new, present = {}, [code for code in filled if code in members]
        for code in present:
            member, history = members[code], check.histories[members[code].id]
            answer, own = _answer(check, member, filled[code]), history.by(person, ruling=ruling)
            # Loading a file again must not undo a correction that was made on screen since.
            from_files = [each for each in own if each.request == _FROM_A_FILE]
            if answer not in (each.answer for each in own[-1:] + from_files[-1:]):
                if ruling and not history.differs:
                    raise NeatError(f"{filled[code][TAKES].place}: {NOTHING_TO_SETTLE}")
                new[member.id or 0] = answer
        store_answers(connection, person, new, ruling=ruling, request=_FROM_A_FILE)
    blank, gone = len(cells) - len(filled), len(filled) - len(present)
    return LoadedAnswers(len(new), len(present) - len(new), blank, gone)


def _person(project: Project, annotator: str | None, ruling: bool) -> str:
    person = (annotator or "").strip() or project.actor.name
    project.require(Role.ADMIN if ruling or person != project.actor.name else Role.ANNOTATOR)
    return person


def _code(member: DrawnMember) -> str:
    """Text that no spreadsheet takes for a number or a date, and no other check's member has."""
    return f"m{member.id}-{zlib.crc32(repr((member.lot, member.posts)).encode()):08x}"


def _read(path: Path) -> dict[str, dict[str, _Cell]]:
    """By member and question."""
    cells: dict[str, dict[str, _Cell]] = defaultdict(dict)
    log, needed = ReadLog(), COLUMNS[:3]
    with open_inputs([path]) as files:
        for table in find_tables(files, ReadOptions(), log):
            for block in table.blocks(log):
                if set(needed) <= set(block.names):
                    columns = ([cell.strip() for cell in block.column(name)] for name in needed)
                    for number, code, question, answer in zip(block.numbers, *columns, strict=True):
                        place = table.place(number)
                        if answer and (not code or not question or question in cells[code]):
                            raise NeatError(
                                f"{place}: this answer is beside no question, or repeats one. "
                                f"Effects are added in the row {OTHERS!r}."
                            )
                        if code and question:
                            cells[code].setdefault(question, _Cell(place, answer))
    if not cells:
        raise NeatError(
            f"{path.name} lacks the columns {', '.join(needed)}. Fill in a file that "
            "`neat check --sample` wrote."
        )
    return cells


def _answer(check: StoredCheck, member: DrawnMember, cells: dict[str, _Cell]) -> Answer:
    place = next(iter(cells.values())).place

    def says_yes(question: str, cell: _Cell) -> bool:
        if cell.answer.casefold() not in _YES_OR_NO:
            given = repr(cell.answer[:40]) if cell.answer else "blank"
            raise NeatError(
                f"{cell.place}: the answer for {question!r} is {given}. Write yes or no."
            )
        return _YES_OR_NO[cell.answer.casefold()]

    takes = says_yes(TAKES, cells.get(TAKES, _Cell(place, "")))
    asked = {q: cell for q, cell in cells.items() if q not in (TAKES, OTHERS)}
    effects = [q for q, cell in asked.items() if (takes or cell.answer) and says_yes(q, cell)]
    others = cells.get(OTHERS, _Cell(place, ""))
    if others.answer.casefold() not in ("no", "n", "none", "-"):
        effects += filter(None, map(str.strip, others.answer.split(";")))
    try:
        if takes and (
            lost := set(suggested_effects(member)) - set(map(check.effect_called, asked))
        ):
            raise NeatError(f"The row for {min(lost)!r} is missing. Add it with yes or no.")
        return check.coded(takes, effects)
    except NeatError as error:
        raise NeatError(f"{others.place}: {error}") from error
