import csv
import json

import pytest

from neat.errors import NeatError
from neat.text.reader.samples import named_samples
from neat.workflows import second_reader as readers
from neat.workflows.annotating import answer_post
from neat.workflows.drug_check import next_member, save_answer, start_check
from neat.workflows.drug_evidence import drug_evidence
from neat.workflows.evidence.counting import catch_up
from neat.workflows.export_tables import export_mentions
from neat.workflows.reading import tuning
from neat.workflows.second_reading.comparison import latest_comparison
from tests.chat_support import MockChat, answer, completion, reader_command, report
from tests.export_support import acting, exported, read_table
from tests.reading_support import mark, stored
from tests.support import add_posts

PLAIN = "Metformin gave me nausea."


def write(path, *rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, dict.fromkeys(name for row in rows for name in row))
        writer.writeheader()
        writer.writerows(rows)
    return path


def row(post_id, text, **more):
    return {"post_id": post_id, "text": text, "kind": "effect", "drug": "Glucophage", **more}


def test_a_file_of_quotes_counts_once_it_is_chosen(project, tmp_path):
    add_posts(project, "😀 Metformin gave me nausea, and I threw up.", PLAIN, PLAIN)
    rows = row("p1", "threw up", confirmed="true"), row("p1", "rash"), row("p9", "nausea")
    file = write(tmp_path / "My tool.csv", *rows, {"post_id": "p2"})
    done = json.loads(reader_command(project, "import", file, "--json").stdout)
    assert [done[name] for name in ("posts", "findings", "dropped", "unknown_posts")] == [
        2,
        1,
        1,
        1,
    ]
    assert "2 of the 3 posts" in reader_command(project, "use", "My tool").stdout
    evidence = drug_evidence(project, "metformin")
    found = {each.effect: (each.members, each.confirmed) for each in evidence.effects}
    assert (found, evidence.takers) == ({"vomiting": (1, 0), "nausea": (1, 0)}, 3)
    assert (34, 42, "vomiting") in stored(project, "effect", "start", "end", "concept")

    readers.import_readings(project, write(file, row("p2", "nausea", probability="0.2")))
    statuses = [status for (status,) in stored(project, "effect", "status")]
    assert statuses[-2:] == ["possible", "experienced"]
    readers.import_readings(project, file, all_posts=True)
    assert drug_evidence(project, "metformin").effects == []


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "xlsx", "parquet"])
def test_the_mentions_export_reads_back_as_it_was(project, tmp_path, suffix):
    first = "Lipitor gave me cramps after 3 weeks. CoQ10 helped. No rash. Mail a@example.org"
    add_posts(project, {"post_id": "007", "text": first}, {"post_id": "=fern_84", "text": PLAIN})
    add_posts(project, {"post_id": "007", "author": "fern_84", "text": PLAIN}, source="other")
    before = exported(export_mentions, project, tmp_path, details=True)
    export_mentions(project, file := tmp_path / f"copy.{suffix}", details=True)
    assert readers.import_readings(project, file).findings == len(before) > 5
    readers.use_reader(project, "copy")
    assert exported(export_mentions, project, tmp_path, details=True) == before


def test_a_bad_row_is_named_and_changes_nothing(project, tmp_path):
    add_posts(project, PLAIN, "Twice.")
    add_posts(project, {"post_id": "p2", "text": "Twice."}, source="other")
    file = tmp_path / "tool.csv"
    for bad, cause in (
        (row("p1", "nausea", kind="adr"), "line 3: kind is 'adr'"),
        (row("p1", "nausea", status="sure"), "status is 'sure'"),
        (row("p1", "nausea", probability="90"), "from 0 to 1"),
        (row("p1", "", start=20, end=99), "no words from 20 to 99"),
        (row("p1", "nausea", start="-1", end=2), "no place in a text"),
        (row("p1", "", concept="nausea"), "needs a text"),
        (row("p2", "Twice"), "several sources"),
    ):
        with pytest.raises(NeatError, match=cause):
            readers.import_readings(project, write(file, row("p1", "nausea"), bad))
    for rows, cause in (
        ({"id": "p1", "text": "x"}, "no post_id column"),
        (row("p9", "x"), "No row"),
    ):
        with pytest.raises(NeatError, match=cause):
            readers.import_readings(project, write(file, rows))
    assert readers.list_readers(project) == []


def test_readers_are_scored_beside_the_built_in_one_on_the_same_posts(
    project, tmp_path, monkeypatch
):
    samples = dict(list(named_samples().items())[:6])
    for module in ("comparison", "files"):
        monkeypatch.setattr(
            f"neat.workflows.second_reading.{module}.named_samples", lambda: samples
        )
    add_posts(project, PLAIN, f"{PLAIN} Again.", "Lovely weather.")
    for post_id in (1, 2):
        mark(project, post_id, "nausea")
    answer_post(acting(project, "ann"), 3, {"adr": "no"})
    catch_up(project)
    start_check(project, "metformin")
    while member := next_member(project, "metformin").member:
        save_answer(project, "metformin", member.id, takes=True, effects=["nausea"])
    replies = {PLAIN: answer(reports=[report("nausea", "nausea", "Metformin")])}
    replies["Lovely weather."] = answer(reports=[report("weather", "chills")])
    with MockChat(lambda post: replies.get(post, completion("?"))) as chat:
        readers.connect_reader(project, "mock", chat.settings())
        readers.read_posts(project, "mock", readers.Selection(checked=True))
    readers.export_samples(tmp_path / "samples.csv")
    names = [each["post_id"] for each in read_table(tmp_path / "samples.csv")]
    labelled = [
        {"post_id": name, **mention._asdict()}
        for name in names
        for mention in samples[name].reading.mentions
    ]
    readers.import_readings(project, write(tmp_path / "labels.csv", *labelled))
    scores = {(s.on, s.measure, s.reader): s for s in readers.compare_readers(project)}
    mock, built_in = (scores["Marked posts", "side effects", n] for n in ("mock", "built-in"))
    assert (mock.posts, mock.failed, mock.precision.value, mock.recall.value) == (3, 1, 0.5, 0.5)
    assert (built_in.posts, built_in.f1.value) == (3, 1)
    checked = scores["Checked members", "side effects", "mock"]
    assert (checked.posts, checked.precision.value, checked.recall.value) == (2, 1, 0.5)
    assert scores["Sample posts", "reports", "labels"].f1.value == 1
    assert ("Sample posts", "takes", "labels") not in scores
    assert len(latest_comparison(project)["scores"]) == len(scores)
    readers.remove_reader(project, "mock")
    assert latest_comparison(project) is None


def test_teaching_uses_the_readings_under_peoples_word(project, tmp_path, monkeypatch):
    """What tuning does with its lessons is tested with the team's spans."""
    add_posts(project, *(f"Metformin day {day}: blue Tuesdays." for day in range(32)))
    rows = [row(f"p{n}", "Tuesdays", concept="depression") for n in range(1, 33)]
    readers.import_readings(project, write(tmp_path / "tool.csv", *rows))
    answer_post(acting(project, "ann"), 1, {"adr": "no"})
    mark(project, 2, "Tuesdays", concept="fatigue")
    taught = {}

    def tune(project, lessons, seed, progress, teacher):
        for post_id, lesson in lessons.items():
            taught[post_id] = [(m.concept, m.drug) for m in lesson.reading.mentions if m.is_report]

    monkeypatch.setattr(tuning, "tune_if_better", tune)
    readers.teach_built_in(project, "tool")
    expected = [[], [("fatigue", "metformin")], [("depression", "metformin")]]
    assert ([taught[post_id] for post_id in (1, 2, 3)], len(taught)) == (expected, 32)
    with pytest.raises(NeatError, match="at least 30 posts"):
        readers.teach_built_in(project, "tool", most_posts=10)
