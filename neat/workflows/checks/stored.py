"""A drug's check as it stands in the store, and the saving of answers to it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from sqlalchemy import Connection

from db.labelling import checks as queries
from db.labelling.checks import DrawnMember
from db.labelling.labels import annotator_id
from neat.errors import NeatError
from neat.evidence.checks.answers import Answer, Given, History
from neat.evidence.checks.estimates import Population, Sample
from neat.evidence.checks.sampling import Level
from neat.evidence.statements import coded_effect
from neat.text.mention_record import NO_CONCEPT
from neat.text.vocabulary import Vocabulary
from neat.workflows.knowledge import project_vocabulary
from neat.workflows.project import Project


class StoredCheck:
    """Effects go by the names that the vocabulary has for them now."""

    def __init__(
        self, project: Project, connection: Connection, rows: Any, vocabulary: Vocabulary
    ) -> None:
        self.row, self.number, self._vocabulary = rows[-1], len(rows), vocabulary
        self.drug: str = self.row.drug
        self._memory = project.memory
        count = queries.member_count(connection, self.row.id)
        self.drawn = self.row.id, self.row.drawn_at, count, vocabulary.fingerprint
        self.members: list[DrawnMember] = project.memory.get(
            f"members checked for {self.drug}", self.drawn, lambda: self._load(connection)
        )
        self.histories: dict[int | None, History] = defaultdict(History)
        answers = queries.answer_rows(connection, self.row.id)
        for each in answers:
            effects = frozenset(coded_effect(effect, vocabulary) for effect in each.effects)
            given = Given(
                each.id, each.name, Answer(each.takes, effects), each.ruling, each.request
            )
            self.histories[each.check_member_id].given.append(given)
        people = {each.name for each in answers}
        self.revision = self.drawn, tuple(self.row), len(answers), people

    def _load(self, connection: Connection) -> list[DrawnMember]:
        def renamed(levels: dict[str, int]) -> dict[str, int]:
            surest_last = sorted(levels.items(), key=lambda item: item[1])
            return {coded_effect(effect, self._vocabulary): level for effect, level in surest_last}

        stored = queries.drawn_members(connection, self.row.id)
        return [m._replace(levels=renamed(m.levels)) for m in stored if m.position is not None]

    @property
    def sample(self) -> list[DrawnMember]:
        return self.members[: self.row.size]

    def settled(self, member: DrawnMember) -> Answer | None:
        return self.histories[member.id].settled(self.row.people)

    @cached_property
    def counted(self) -> list[Answer]:
        """The answers up to the first gap. Past it, the easy members could stand for the hard."""
        answers = []
        for member in self.members:
            if (answer := self.settled(member)) is None:
                break
            answers.append(answer)
        return answers

    def estimator(self) -> Sample:
        def population() -> Population:
            return Population([m.stratum for m in self.members], [m.levels for m in self.members])

        kept = self._memory.get(f"population checked for {self.drug}", self.drawn, population)
        return Sample(kept, self.counted)

    def open_for(self, person: str, *, ruling: bool = False) -> list[DrawnMember]:
        """The members who wait for this person's answer, or for a ruling."""
        if ruling:
            return [member for member in self.sample if self.histories[member.id].is_disputed]
        return [
            member
            for member in self.sample
            if person not in (latest := self.histories[member.id].latest)
            and len(latest) < self.row.people
        ]

    def member(self, member_id: int) -> DrawnMember:
        for member in self.members:
            if member.id == member_id:
                return member
        raise NeatError(
            "This member is no longer in the check: it has been updated or started anew, or they "
            "were removed. Reload the page to go on."
        )

    def coded(self, takes: bool, effects: Iterable[str]) -> Answer:
        """A person's answer, with each effect under its own name."""
        names = {name: self.effect_called(name) for name in effects}
        if names and not takes:
            raise NeatError("Only a member who takes or took the drug can report its side effects.")
        return Answer(takes, frozenset(names.values()))

    def effect_called(self, name: str) -> str:
        if name in self._vocabulary.effects or name in NO_CONCEPT:
            return name
        if effect := self._vocabulary.resolve_effect(name):
            return effect
        raise NeatError(
            f"{name[:100]!r} is not a side effect in the vocabulary. Use one that is, add it on "
            "the Vocabulary screen, or answer 'uncoded'."
        )


def suggested_effects(member: DrawnMember) -> list[str]:
    """Those to confirm or reject. Their order does not tell how sure the reader was."""
    return sorted(effect for effect, level in member.levels.items() if level >= Level.POSSIBLE)


def latest_check(project: Project, drug: str) -> StoredCheck | None:
    vocabulary = project_vocabulary(project)
    with project.store.read() as connection:
        rows = queries.check_rows(connection, drug)
        return StoredCheck(project, connection, rows, vocabulary) if rows else None


def existing_check(project: Project, drug: str) -> StoredCheck:
    if check := latest_check(project, drug):
        return check
    raise NeatError(
        f"{drug} has no check yet. Start one on the Drugs screen, or with `neat check --start`."
    )


@contextmanager
def changing_check(project: Project, drug: str) -> Iterator[tuple[Connection, StoredCheck]]:
    """A write transaction, and the check as it stands in it."""
    vocabulary = project_vocabulary(project)
    existing_check(project, drug)  # so that the members are loaded before the store is locked
    with project.store.write() as connection:
        rows = queries.check_rows(connection, drug)
        yield connection, StoredCheck(project, connection, rows, vocabulary)


def store_answers(
    connection: Connection,
    person: str,
    answers: Mapping[int, Answer],
    *,
    ruling: bool,
    request: str | None,
) -> None:
    shared = {
        "annotator_id": annotator_id(connection, person),
        "ruling": ruling,
        "request": request,
    }
    queries.add_answers(
        connection,
        [
            {"check_member_id": member_id, "takes": takes, "effects": sorted(effects), **shared}
            for member_id, (takes, effects) in answers.items()
        ],
    )
