"""Simulated annotators, who make the requests of the labelling screen to a real server."""

import http.client
import json
import random
import secrets
import sqlite3
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from neat.workflows.access.sign_in import sign_in
from neat.workflows.accounts import add_account
from neat.workflows.labels import list_targets
from neat.workflows.project import Project
from pages.server.guard import cookie_name
from tests.harness import Server

POLL_SECONDS = 1.5
REFILL_AT = 5

Label = tuple[str, int, int, str]  # annotator, post, target and answer


class Annotator:
    def __init__(self, project: Project, server: Server, name: str) -> None:
        password = secrets.token_hex(8)
        add_account(project, name, password)
        self.name = name
        self.acknowledged: list[Label] = []
        self.save_ms: list[float] = []
        self.errors: list[str] = []
        self.resent = 0
        self._targets = [target.id for target in list_targets(project)]
        self._headers = {"Cookie": f"{cookie_name(project)}={sign_in(project, name, password)}"}
        self._connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
        self._rng = random.Random(name)

    def label(self, posts: int, pause: float, stop: threading.Event) -> None:
        ahead: list[dict[str, Any]] = []
        polled = time.monotonic()
        for _ in range(posts):
            if len(ahead) < REFILL_AT:
                ahead = self._call("work", holding=[task["post_id"] for task in ahead])["tasks"]
            if time.monotonic() - polled > POLL_SECONDS:
                self._call("state", options={}, midnight=0)
                polled = time.monotonic()
            if not ahead or stop.wait(pause * self._rng.uniform(0.5, 1.5)):
                break
            self._save(ahead.pop(0))
        self._call("give-back")
        self._connection.close()

    def _save(self, task: dict[str, Any]) -> None:
        answers = {target: self._rng.choice(["yes", "no", "no"]) for target in self._targets}
        post = {"post_id": task["post_id"], "picked_by": task["picked_by"], "answers": answers}
        began = time.perf_counter()
        reply = self._call("answers", posts=[post | {"seen": 0}], request=secrets.token_hex(8))
        self.save_ms.append((time.perf_counter() - began) * 1000)
        if reply.get("stale", True):
            self.errors.append(str(reply))
        else:
            self.acknowledged += [(self.name, task["post_id"], *each) for each in answers.items()]

    def _call(self, route: str, **body: Any) -> Any:
        """Like the browser, it sends the same request again until there is a reply."""
        deadline = time.monotonic() + 180
        while time.monotonic() < deadline:
            try:
                self._connection.request("POST", f"/api/{route}", json.dumps(body), self._headers)
                return json.loads(self._connection.getresponse().read())
            except (OSError, http.client.HTTPException) as error:
                self.resent += route == "answers" and not isinstance(error, ConnectionRefusedError)
                self._connection.close()
                time.sleep(0.1)
        raise TimeoutError(f"The server did not answer /api/{route}.")


@dataclass(frozen=True)
class Tally:
    acknowledged: int
    lost: int
    doubled: int  # rows beyond one for each acknowledged label
    collisions: int  # posts that two people answered, although one was asked for
    errors: list[str]


def tally(project: Project, team: list[Annotator]) -> Tally:
    """Compares what was acknowledged with the raw rows of the store."""
    with closing(sqlite3.connect(project.store.path)) as connection:
        rows = connection.execute(
            "SELECT name, post_id, target_id, answer"
            " FROM labels JOIN annotators ON annotators.id = annotator_id"
        ).fetchall()
    names = {person.name for person in team}
    stored = Counter(row for row in rows if row[0] in names)
    promised = Counter(label for person in team for label in person.acknowledged)
    people = Counter(post for _, post in {label[:2] for label in stored})
    return Tally(
        acknowledged=promised.total(),
        lost=(promised - stored).total(),
        doubled=(stored - promised).total(),
        collisions=sum(count > 1 for count in people.values()),
        errors=[error for person in team for error in person.errors],
    )


def under_load(team: list[Annotator], posts_each: int, pause: float) -> None:
    never = threading.Event()
    with ThreadPoolExecutor(len(team)) as pool:
        list(pool.map(lambda person: person.label(posts_each, pause, never), team))


def while_killed(server: Server, team: list[Annotator], kills: int) -> None:
    """Each kill comes a moment after saves have begun to go through again."""
    rng, stop = random.Random(0), threading.Event()
    with ThreadPoolExecutor(len(team)) as pool:
        working = [pool.submit(person.label, 10**9, 0, stop) for person in team]
        try:
            for _ in range(kills):
                _wait_for_a_save(team, working)
                time.sleep(rng.uniform(0, 0.2))
                server.kill()
                server.start()
        finally:
            stop.set()
        for each in working:
            each.result()


def _wait_for_a_save(team: list[Annotator], working: list[Any]) -> None:
    before = sum(len(person.save_ms) for person in team)
    while sum(len(person.save_ms) for person in team) == before:
        if all(each.done() for each in working):
            raise RuntimeError("The annotators ran out of posts. Use a larger forum.")
        time.sleep(0.01)
