"""Adding a language model, choosing the reader that counts, and removing one."""

import re
from collections.abc import Sequence
from dataclasses import asdict

from db import readers as queries
from db.settings import record_event
from neat.errors import NeatError
from neat.progress import Progress, silent
from neat.text.second_reader.server import ChatServer, Outcome
from neat.workflows.access.hosts import is_loopback
from neat.workflows.evidence.counting import catch_up
from neat.workflows.project import Project, Role
from neat.workflows.reading.state import mention_state
from neat.workflows.second_reading import stored
from neat.workflows.second_reading.stored import BUILT_IN, ReaderSummary, SecondReader


def list_readers(project: Project) -> list[ReaderSummary]:
    return [stored.reader_summary(project, reader) for reader in stored.second_readers(project)]


def reader_table(readers: Sequence[ReaderSummary]) -> list[dict[str, str]]:
    """Rows of text, with the built-in reader first."""
    others_count = any(reader.in_use for reader in readers)
    rows = [
        {
            "Reader": reader.name,
            "Counts": "yes" if reader.in_use else "no",
            "From": reader.origin,
            "Posts read": f"{reader.posts:,}",
            "Failed": stored.causes(reader.failed) or "0",
            "Quotes dropped": f"{reader.dropped:,}",
            "Tokens in": f"{reader.prompt_tokens:,}" if reader.model else "",
            "Tokens out": f"{reader.completion_tokens:,}" if reader.model else "",
        }
        for reader in readers
    ]
    built_in = {"Reader": BUILT_IN, "Counts": "for the rest" if others_count else "yes"}
    return [dict.fromkeys(rows[0] if rows else (), "") | built_in, *rows]


def connect_reader(
    project: Project, name: str, server: ChatServer, *, consent: str | None = None
) -> SecondReader:
    """Add a language model, or change its settings. Nothing is sent yet.

    For a server beyond this machine, `consent` must be the name of its host.
    """
    project.require(Role.ADMIN)
    if name == BUILT_IN or not re.fullmatch(r"[a-z0-9][a-z0-9-]{0,39}", name):
        raise NeatError(
            f"{name[:100]!r} cannot name a reader. Use up to 40 lower-case letters, digits and "
            "hyphens, such as my-llama."
        )
    known = next((each for each in stored.second_readers(project) if each.name == name), None)
    host = None if is_loopback(server.host) else server.host
    if consent is None and known:
        consent = known.consented_host
    if host and host != (consent or "").strip().lower():
        raise NeatError(consent_needed(host))
    if known:
        _refuse_another_model(project, known, server)
    values = {"server": asdict(server), "consented_host": host}
    with project.store.write() as connection:
        if known:
            queries.change_reader(connection, known.id, **values)
            if known.server and known.server.model != server.model:
                queries.delete_failures(connection, known.id, Outcome)
            elif known.server != server:  # these cost nothing, and may work with the new settings
                queries.delete_failures(connection, known.id, [Outcome.SERVER_ERROR])
        else:
            queries.add_reader(connection, name=name, **values)
        detail = {"name": name, "model": server.model, "consented_host": host}
        record_event(connection, project.actor.name, "connected a reader", **detail)
    return stored.find_reader(project, name)


def consent_needed(host: str) -> str:
    return (
        f"{host} is beyond this machine. It would get the posts, with members' names and contact "
        "details masked, but a story can still identify its teller. To consent, an admin names "
        f"that host when connecting the reader, in a command as --consent {host}."
    )


def _refuse_another_model(project: Project, known: SecondReader, server: ChatServer) -> None:
    """A report names the model that made its readings."""
    if known.server and known.server.model == server.model:
        return
    summary = stored.reader_summary(project, known)
    on_samples = stored.stored_findings(project, known, None)
    if not known.server or summary.posts or any(on_samples.values()):
        raise NeatError(
            f"{known.name} holds the readings of {summary.origin}. Give {server.model} another "
            "name, or remove that reader first."
        )


def withdraw_consent(project: Project, name: str) -> None:
    """Send nothing more to this reader's host. A run stops, and the readings stay."""
    project.require(Role.ADMIN)
    reader = stored.find_reader(project, name)
    if reader.consented_host is None:
        raise NeatError(f"{name} has no consent to send posts beyond this machine.")
    with project.store.write() as connection:
        queries.change_reader(connection, reader.id, consented_host=None)
        detail = {"name": name, "host": reader.consented_host}
        record_event(connection, project.actor.name, "withdrew a reader's consent", **detail)


def use_reader(project: Project, name: str, *, progress: Progress = silent) -> None:
    """Make this reader's readings count for the posts that it has read, or "built-in" for none."""
    project.require(Role.ADMIN)
    reader = None if name == BUILT_IN else stored.find_reader(project, name)
    if reader and not stored.reader_summary(project, reader).posts:
        raise NeatError(f"{name} has read no posts yet. Let it read some, then choose it.")
    with project.store.write() as connection:
        queries.choose_reader(connection, reader.id if reader else None)
        record_event(connection, project.actor.name, "chose a reader", name=name)
    catch_up(project, progress)


def remove_reader(project: Project, name: str, *, progress: Progress = silent) -> None:
    """Delete a second reader and all its readings. If it counted, the built-in one does again."""
    project.require(Role.ADMIN)
    with project.lock(stored.CHANGING, progress):
        reader = stored.find_reader(project, name)
        with project.store.write() as connection:
            queries.change_reader(connection, reader.id, name=None, in_use=False)
            record_event(connection, project.actor.name, "removed a reader", name=name)
        let_go_of(project, reader, progress)


def let_go_of(project: Project, reader: SecondReader, progress: Progress) -> None:
    """Delete a reader that has lost its name, once no count rests on it."""
    try:
        if mention_state(project).second_reader == reader.id:
            catch_up(project, progress)
    finally:
        stored.delete_unnamed_readers(project)
