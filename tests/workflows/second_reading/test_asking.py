import json
import threading
import time
import zipfile
from contextlib import closing

import pytest

from neat.errors import ForbiddenError, NeatError
from neat.text.second_reader import chat as chat_module
from neat.text.second_reader.prompt import prompt_version
from neat.workflows import second_reader as readers
from neat.workflows.annotating import answer_post
from neat.workflows.backup import backup_project
from neat.workflows.drug_evidence import drug_evidence
from neat.workflows.drug_files import write_report
from neat.workflows.erasure.forget import forget
from neat.workflows.evidence.counting import catch_up, staleness
from neat.workflows.importing_history import undo_import
from neat.workflows.jobs.control import CancelledError
from neat.workflows.project import open_project
from neat.workflows.restore import restore_project
from neat.workflows.second_reader import Selection
from neat.workflows.second_reading import choosing, selection, stored
from neat.workflows.vocabulary_edits import map_word
from tests import reading_support
from tests.chat_support import (
    MockChat,
    Response,
    answer,
    completion,
    failure,
    reader_command,
    report,
    takes,
)
from tests.export_support import acting, files_holding
from tests.reading_support import mark
from tests.support import add_posts

ALL = Selection()
PLAIN = "Metformin gave me nausea."


def sees_dizziness(post):
    """Unlike the built-in reader, so that a test can tell whose reading counts."""
    return answer(reports=[report("nausea", "dizziness", "Metformin")], takes=[takes("Metformin")])


@pytest.fixture
def chat(project):
    with MockChat(sees_dizziness) as server:
        readers.connect_reader(project, "mock", server.settings())
        yield server


def add_numbered(project, count):
    add_posts(project, *({"text": f"{PLAIN} {n}", "author": f"writer{n}"} for n in range(count)))


def effects(project):
    return [concept for concept, _ in reading_support.stored(project)]


def test_the_chosen_reader_counts_under_peoples_marks_and_the_report_names_it(
    project, chat, tmp_path
):
    add_numbered(project, 3)
    readers.read_posts(project, "mock", Selection(wanted="0 or 1"))
    assert effects(project) == ["nausea"] * 3
    mark(project, 1, "nausea", concept="vomiting")
    readers.use_reader(project, "mock")
    assert reading_support.stored(project, "effect", "concept", "confirmed") == [
        ("vomiting", True),
        ("dizziness", False),
        ("nausea", False),
    ]
    today = time.strftime("%Y-%m-%d", time.gmtime())
    origin = f"the model mock-7b, prompt {prompt_version()}, {today}"
    note = f"2 of the 3 posts were read by mock ({origin}), and the others by the built-in reader."
    assert drug_evidence(project, "metformin").read_by == note
    write_report(project, "metformin", tmp_path / "report.html")
    assert note in (tmp_path / "report.html").read_text("utf-8")
    readers.read_posts(project, "mock", ALL)
    assert effects(project) == ["vomiting", "dizziness", "dizziness"]
    readers.use_reader(project, "built-in")
    assert effects(project) == ["vomiting", "nausea", "nausea"]
    readers.use_reader(project, "mock")
    readers.remove_reader(project, "mock")
    assert (effects(project), len(chat.requests)) == (["vomiting", "nausea", "nausea"], 3)


def test_a_switch_that_was_stopped_halfway_can_be_taken_back(project, chat, monkeypatch):
    add_numbered(project, 2)
    readers.read_posts(project, "mock", ALL)
    monkeypatch.setattr("neat.workflows.reading.scanning.POSTS_A_BATCH", 1)
    with pytest.raises(CancelledError):
        readers.use_reader(project, "mock", progress=stopping_at(1))
    assert effects(project) == ["dizziness", "nausea"] and staleness(project)
    readers.use_reader(project, "built-in")
    assert effects(project) == ["nausea", "nausea"] and not staleness(project)


def stopping_at(count):
    def progress(step, done, total):
        if done >= count:
            raise CancelledError

    return progress


def test_readings_follow_the_vocabulary_without_asking_again(project, chat):
    add_posts(project, "Metformin gave me the wibbles.")
    chat.respond = lambda post: answer(reports=[report("wibbles", "wibbles", "Metformin")])
    readers.read_posts(project, "mock", ALL)
    readers.use_reader(project, "mock")
    assert effects(project) == ["uncoded"]
    map_word(project, "effect", "wibbles", "tremor")
    catch_up(project)
    assert (effects(project), len(chat.requests)) == (["tremor"], 1)


def test_a_failure_leaves_the_built_in_reading_and_is_counted(project, chat):
    replies = [
        sees_dizziness(""),
        completion(refusal="I cannot help with that."),
        completion("", finish_reason="content_filter"),
        failure(400, "Filtered.", "content_filter"),
        completion('{"takes": [', finish_reason="length"),
        completion("Sure! Here is"),
        completion(json.dumps({"post_id": 1, "reports": []})),
        failure(400, "The context is too short."),
        Response(200, {"choices": []}),
    ]
    add_numbered(project, len(replies))
    chat.respond = lambda post: replies[int(post.split()[-1])]
    run = readers.read_posts(project, "mock", ALL)
    failed = {"refused": 3, "cut off": 1, "bad JSON": 2, "server error": 2}
    assert (run.read, run.failed, readers.list_readers(project)[0].failed) == (1, failed, failed)
    readers.use_reader(project, "mock")
    assert effects(project) == ["dizziness"] + ["nausea"] * 8
    chat.respond = sees_dizziness
    assert readers.read_posts(project, "mock", ALL).read == 0
    expected = readers.try_reader(project, "mock", Selection(retry=True))
    assert (expected.to_read, expected.failed) == (8, failed) and "1 cut off" in str(expected)
    assert readers.read_posts(project, "mock", Selection(retry=True)).read == 8
    assert effects(project) == ["dizziness"] * 9


def test_a_trial_gives_the_estimate_and_no_post_is_paid_for_twice(project, chat):
    add_numbered(project, 30)
    assert readers.estimate_run(project, "mock", ALL).seconds is None
    for _ in range(2):
        expected = readers.try_reader(project, "mock", ALL)
    assert (expected.posts, expected.to_read, len(chat.requests)) == (30, 22, 8)
    assert (expected.prompt_tokens, expected.completion_tokens) == (22_000, 1100)
    for _ in range(2):
        readers.read_posts(project, "mock", Selection(limit=12))
    assert len(chat.requests) == 12
    with pytest.raises(CancelledError):
        readers.read_posts(project, "mock", ALL, progress=stopping_at(1))
    assert 12 < len(chat.requests) == readers.list_readers(project)[0].posts < 30
    readers.read_posts(project, "mock", ALL)
    assert len(chat.posts) == len(set(chat.posts)) == 30


def test_requests_run_at_once_and_within_the_servers_limits(project, chat):
    add_numbered(project, 4)
    together, turned_away = threading.Barrier(4, timeout=60), set()

    def respond(post):
        if post in turned_away:
            return answer()
        turned_away.add(post)
        together.wait()
        return failure(429, "Slow down.")

    chat.respond = respond
    assert readers.read_posts(project, "mock", ALL).read == 4
    readers.connect_reader(project, "mock", chat.settings(per_minute=1))
    chat.respond, ticks = sees_dizziness, iter(range(4))

    def stop(*_):
        if next(ticks) == 3:
            raise CancelledError

    with pytest.raises(CancelledError):
        readers.read_posts(project, "mock", Selection(samples=True), progress=stop)
    assert len(chat.requests) == 8 + 1


def test_a_fault_of_the_server_stops_the_run_with_its_cause(project, chat, monkeypatch):
    monkeypatch.setattr(chat_module, "RETRIES", 0)
    add_numbered(project, 20)
    for response, cause in (
        (failure(429, "No quota left"), "429: No quota left. Check the account's quota"),
        (failure(404, "No such model"), "Check the model's name"),
        (failure(400, "No schemas here"), "8 requests in a row failed.* No schemas here"),
    ):
        chat.respond = lambda post, response=response: response
        with pytest.raises(NeatError, match=cause):
            readers.read_posts(project, "mock", ALL)
    readers.connect_reader(project, "mock", chat.settings(concurrency=1))
    assert readers.estimate_run(project, "mock", ALL).to_read == 20
    chat.RequestHandlerClass = lambda *_: None  # it hangs up
    with pytest.raises(NeatError, match="No answer came"):
        readers.read_posts(project, "mock", ALL)


def test_posts_are_chosen_by_drug_doubt_or_check(project, chat, monkeypatch):
    reply = {"thread_id": "t1", "text": "Same here."}
    add_posts(project, PLAIN, reply, "Lipitor gave me cramps.", {"text": ""})
    catch_up(project)
    answer_post(acting(project, "ann"), 3, {"adr": "yes"})
    chances = selection.reader_chances(project).copy()
    chances[1:4, 0] = 0.95, 0.5, 0
    monkeypatch.setattr(selection, "reader_chances", lambda project: chances)

    def chosen(**conditions):
        return sorted(selection.chosen_posts(project, Selection(**conditions)))

    assert (chosen(), chosen(drug="Glucophage")) == ([1, 2, 3], [1, 2])
    assert (chosen(unsure=True), chosen(checked=True)) == ([2], [3])
    assert chosen(drug="metformin", checked=True) == []


def test_a_model_gets_no_names_and_its_key_is_kept_nowhere(project, chat, tmp_path, monkeypatch):
    key = "sk-open-sesame"
    monkeypatch.setenv("NEAT_KEY_MOCK", key)
    monkeypatch.setenv("OPENAI_ORG_ID", "another-service")
    opening = {"author": "fern_84", "text": f"{PLAIN} Mail fern@example.org", "board": "u/fern_84"}
    add_posts(project, opening, {"thread_id": "t1", "author": "moss_7", "text": "Hi fern_84."})
    readers.read_posts(project, "mock", ALL)
    assert sorted(chat.posts) == ["Hi *******.", f"{PLAIN} Mail {'*' * 16}"]
    assert "fern" not in json.dumps(chat.requests) and "moss" not in json.dumps(chat.requests)
    assert chat.headers[0]["Authorization"] == f"Bearer {key}"
    assert "another-service" not in str(chat.headers[0])
    chat.respond = lambda post: failure(401, f"Incorrect API key: {key}")
    done = reader_command(project, "read", "mock", "--samples")
    assert "Check the key in NEAT_KEY_MOCK" in str(done.exception)
    assert key not in f"{done.output} {done.exception}" and files_holding(project.folder, key) == []
    with zipfile.ZipFile(backup_project(project, tmp_path / "backup.zip").file) as backup:
        assert key.encode() not in backup.read("neat.db")


def test_posts_follow_no_redirect_and_no_proxy_and_take_no_other_key(project, chat, monkeypatch):
    add_posts(project, PLAIN)
    with MockChat() as elsewhere:
        monkeypatch.setenv("OPENAI_API_KEY", "for-another-service")
        monkeypatch.setenv("http_proxy", elsewhere.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        chat.respond = lambda post: failure(307, Location=f"{elsewhere.url}/chat/completions")
        with pytest.raises(NeatError, match="answered 307"):
            readers.read_posts(project, "mock", ALL)
    assert (elsewhere.requests, chat.headers[0]["Authorization"]) == ([], "Bearer none")


def test_another_machine_needs_an_admin_to_name_its_host(project, chat, monkeypatch):
    for module in (choosing, stored):  # the mock stands in for a distant server
        monkeypatch.setattr(module, "is_loopback", lambda host: False)
    add_posts(project, PLAIN)
    for consent in (None, "yes"):
        with pytest.raises(NeatError, match=r"127\.0\.0\.1 is beyond this machine"):
            readers.connect_reader(project, "far", chat.settings(), consent=consent)
    with pytest.raises(ForbiddenError):
        readers.connect_reader(acting(project, "ann"), "far", chat.settings(), consent="127.0.0.1")
    readers.connect_reader(project, "far", chat.settings(), consent="127.0.0.1")
    for work in (readers.read_posts, readers.try_reader):
        with pytest.raises(ForbiddenError):
            work(acting(project, "ann"), "far", ALL)
    assert readers.read_posts(project, "far", ALL).read == 1
    readers.withdraw_consent(project, "far")
    with pytest.raises(NeatError, match="beyond this machine"):
        readers.read_posts(project, "far", Selection(samples=True))
    assert len(chat.requests) == 1


def test_readings_keep_their_model_and_survive_a_backup_and_an_undo(project, chat, tmp_path):
    add_posts(project, PLAIN)
    readers.read_posts(project, "mock", ALL)
    readers.use_reader(project, "mock")
    with pytest.raises(NeatError, match="holds the readings of the model mock-7b"):
        readers.connect_reader(project, "mock", readers.ChatServer(chat.url, "mock-70b"))
    with pytest.raises(NeatError, match="work done since: 1 reading"):
        undo_import(project, 1)
    restore_project(backup_project(project, tmp_path / "backup.zip").file, tmp_path / "restored")
    with closing(open_project(tmp_path / "restored")) as restored:
        catch_up(restored)
        assert (effects(restored), len(chat.requests)) == (["dizziness"], 1)


def test_forgetting_erases_a_members_readings_and_those_that_name_them(project, chat):
    texts = {"fern_84": "Zebrawobble", "moss": "Worse than fern_84", "ivy": "Fine"}
    add_posts(project, *({"author": author, "text": text} for author, text in texts.items()))
    chat.respond = lambda post: answer(reports=[report(post, "nausea")])
    readers.read_posts(project, "mock", ALL)
    readers.use_reader(project, "mock")
    forget(project, "fern_84", retrain=False)
    assert files_holding(project.folder, "zebrawobble", "fern_84") == []
    catch_up(project)
    assert (readers.list_readers(project)[0].posts, effects(project)) == (1, ["nausea"])


def test_the_command_shows_the_estimate_before_it_spends_more(project, chat):
    add_numbered(project, 10)
    reader_command(project, "connect", "own", "--url", chat.url, "--model", "m", "--set", "seed=1")
    done = reader_command(project, "read", "own", "--drug", "metformin")
    assert "2 of 10 posts are still to be read" in done.stderr and "--yes" in str(done.exception)
    assert (len(chat.requests), chat.requests[0]["seed"]) == (8, 1)
    lines = reader_command(project, "read", "own", "--yes").stdout.splitlines()
    assert lines[0] == "Read 2 more posts, for 2,000 tokens in and 100 out."
    assert lines[-1].startswith("own") and lines[-1].split()[-2:] == ["10,000", "500"]
    reader_command(project, "remove", "own", "--yes")
    listed = json.loads(reader_command(project, "list", "--json").stdout)
    assert [each["name"] for each in listed] == ["mock"]
