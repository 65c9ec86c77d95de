import json
import urllib.error
import urllib.request

import pytest

from tests.annotation_support import add_numbered_posts
from tests.harness import Server
from tests.team_support import Annotator, tally, under_load, while_killed


def post(server, route, body):
    request = urllib.request.Request(f"{server.url}/api/{route}", json.dumps(body).encode())
    with pytest.raises(urllib.error.HTTPError) as refusal:
        urllib.request.urlopen(request)
    return refusal.value.code, json.load(refusal.value)["error"]


def test_bad_requests_then_a_busy_team_then_kills_lose_nothing(project):
    add_numbered_posts(project, 3000)
    with Server(project.folder) as server:
        for route, body, cause in [
            ("answers", {"posts": [{"post_id": "one", "answers": {}}]}, "posts.0.post_id"),
            ("stretch", {"thread_id": 1, "project": "other"}, "project"),
            ("remove-span", {"span_id": 10**30}, "cannot be stored"),
            ("note", {"post_id": 1, "text": "\ud83d"}, "cannot be stored"),
            ("state", {"options": json.loads("[" * 500 + "]" * 500)}, "plain JSON"),
            ("history", {"answer": "maybe"}, "maybe"),
            ("sentence", {"target": "adr", "post_id": 10**6}, "no post number"),
        ]:
            status, message = post(server, route, body)
            assert status == 400 and cause in message
        team = [Annotator(project, server, name) for name in ("ann", "bob", "cy", "dee")]
        under_load(team, posts_each=15, pause=0)
        assert tally(project, team).acknowledged == 4 * 15 * 2
        while_killed(server, team, kills=2)
    found = tally(project, team)
    assert found.acknowledged > 4 * 15 * 2
    assert (found.lost, found.doubled, found.collisions, found.errors) == (0, 0, 0, [])
