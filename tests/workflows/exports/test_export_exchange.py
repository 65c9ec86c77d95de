import itertools
import json
import zipfile
from urllib.parse import unquote

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin

from neat.corpus.log import ReadLog
from neat.corpus.options import ReadOptions
from neat.corpus.reading import read_files
from neat.corpus.writers import docbin
from neat.corpus.writers.annotated import AnnotatedPost, Span
from neat.corpus.writers.brat import write_brat
from neat.corpus.writers.doccano import write_doccano
from neat.corpus.writers.label_studio import write_label_studio
from neat.errors import ForbiddenError, NeatError
from neat.progress import silent
from neat.workflows.export_labels import export_decisions, export_labels, export_links, export_spans
from neat.workflows.export_tables import export_posts
from neat.workflows.exports.exchange import (
    export_brat,
    export_doccano,
    export_label_studio,
    export_spacy,
)
from neat.workflows.exports.rows import POST_COLUMNS
from neat.workflows.exports.splits import export_splits
from neat.workflows.importing import import_files
from neat.workflows.importing_history import list_imports, undo_import
from neat.workflows.project import open_project
from tests.export_support import acting, add_worked_forum, answers, exported, read_table
from tests.support import add_posts

ENGLISH = spacy.blank("en")
WRITERS = {"t.json": write_label_studio, "t.jsonl": write_doccano, "t.zip": write_brat}
EXPORTS = {"t.json": export_label_studio, "t.jsonl": export_doccano, "t.zip": export_brat}
WORK = (export_links, export_decisions)
PIECES = ["😩", "👩‍⚕️", "e\u0301", "\n", "\n\n", " ", "  ", "\t", "\u2028", "can't", "a", "<b>", "."]


@st.composite
def marked_posts(draw):
    text = "".join(["a", *draw(st.lists(st.sampled_from(PIECES), min_size=1, max_size=10)), "z"])
    extent = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    extents = draw(st.lists(extent.map(tuple), min_size=1, max_size=4, unique=True))
    fields = dict.fromkeys(POST_COLUMNS) | {"source": "s", "thread_id": "t", "post_id": "p"}
    spans = [Span(number, *extent, "effect", "ann") for number, extent in enumerate(extents)]
    return AnnotatedPost(fields | {"title_length": 0, "text": text}, spans=spans)


@pytest.mark.parametrize("name", WRITERS)
def test_spans_survive_emoji_combining_marks_and_line_ends(tmp_path, name):
    @given(marked_posts())
    def check(post):
        WRITERS[name]([post], tmp_path / name)
        batches = read_files([tmp_path / name], ReadOptions(), ReadLog(False), silent)
        (read,) = (record for batch in batches for record in batch.posts)
        assert read.text == post.text
        assert sorted(span[:3] for span in read.spans) == sorted(span[1:4] for span in post.spans)

    check()


def test_spans_keep_their_characters_in_spacy(tmp_path, monkeypatch):
    monkeypatch.setattr(docbin.spacy, "blank", lambda _: ENGLISH)  # slow to build each time

    @given(marked_posts())
    def check(post):
        docbin.write_docbin([post], tmp_path / "t.spacy")
        (doc,) = DocBin().from_disk(tmp_path / "t.spacy").get_docs(ENGLISH.vocab)
        assert doc.text == post.text
        found = [(span.start_char, span.end_char) for span in doc.spans["sc"]]
        assert found == sorted(span[1:3] for span in post.spans)

    check()


@pytest.mark.parametrize("name", EXPORTS)
def test_a_teams_work_reads_back(project, tmp_path, name):
    add_worked_forum(project)
    assert EXPORTS[name](project, tmp_path / name).rows == 2
    copy = open_project(tmp_path / "copy", create=True)
    import_files(copy, tmp_path / name)

    def rows(export, of):
        return sorted(json.dumps(row) for row in exported(export, of, tmp_path))

    assert rows(export_spans, copy) == rows(export_spans, project)
    assert [row["to_text"] for row in exported(export_links, copy, tmp_path)] == ["metformin"]
    if name != "t.zip":  # brat holds nothing but text, spans and links
        assert rows(export_labels, copy) == rows(export_labels, project)
        assert set(rows(export_posts, copy)) < set(rows(export_posts, project))
    assert not import_files(project, tmp_path / name).changes_anything
    copy.close()


def test_links_and_decisions_are_in_each_tools_own_terms(project, tmp_path):
    add_worked_forum(project)
    for name, export in EXPORTS.items():
        export(project, tmp_path / name)
    task = json.loads((tmp_path / "t.json").read_bytes())[0]
    *results, link = task["annotations"][0]["result"]
    texts = {result.get("id"): result["value"].get("text") for result in results}
    assert (texts[link["from_id"]], texts[link["to_id"]]) == ("muscle cramps", "metformin")
    assert task["meta"]["decisions"] == {"adr": "yes"}
    line = read_table(tmp_path / "t.jsonl")[0]
    drug, effect = line["entities"]
    assert drug["start_offset"] == line["text"].index("metformin") + 2  # two emoji come before it
    assert line["relations"] == [
        {"from_id": effect["id"], "to_id": drug["id"], "type": "refers_to"}
    ]
    with zipfile.ZipFile(tmp_path / "t.zip") as archive:
        assert archive.read("ann/007.ann").endswith(b"R1\trefers_to Arg1:T2 Arg2:T1\n")
        assert archive.read("ann/NA.ann") == b"T1\tcoping_helped 15 20;21 26\ttonic water\n"


def test_links_and_decisions_read_back_from_tables_and_go_with_their_import(project, tmp_path):
    add_worked_forum(project)
    copy = open_project(tmp_path / "copy", create=True)
    import_files(copy, export_posts(project, tmp_path / "posts.csv").files)
    files = [export(project, tmp_path / f"{n}.csv").files[0] for n, export in enumerate(WORK)]
    first, again = import_files(copy, files), import_files(copy, files)
    assert (first.links, first.decisions, again.changes_anything) == (2, 1, False)
    for export in WORK:
        assert exported(export, copy, tmp_path) == exported(export, project, tmp_path)
    for past in list_imports(copy)[-2::-1]:
        assert exported(export_links, copy, tmp_path)
        undo_import(copy, past.id)
    assert not any(exported(export, copy, tmp_path) for export in WORK)
    copy.close()


def test_brat_file_names_survive_its_client_and_give_the_ids_back(project, tmp_path):
    ids = ["a b/ü.1", "hidden_x", "~41%41"]
    add_posts(
        project, *({"post_id": key, "text": "a", "answers": answers(ann="no")} for key in ids)
    )
    export_brat(project, tmp_path / "t.zip")
    with zipfile.ZipFile(tmp_path / "t.zip") as archive:
        assert all(unquote(name) == name and "/hidden_" not in name for name in archive.namelist())
    (batch,) = read_files([tmp_path / "t.zip"], ReadOptions(), ReadLog())
    assert sorted(post.post_id for post in batch.posts) == sorted(ids)


def test_no_id_leads_out_of_a_brat_collection(project, tmp_path):
    add_posts(project, {"post_id": "../../x", "text": "a", "answers": answers(**{"..": "no"})})
    export_brat(project, tmp_path / "t.zip")
    with zipfile.ZipFile(tmp_path / "t.zip") as archive:
        assert archive.namelist()[0] == "~2E~2E/~2E~2E~2F~2E~2E~2Fx.txt"


def test_spacy_gets_settled_labels_and_the_spans_of_the_majority(project, tmp_path):
    export_spacy(add_worked_forum(project), tmp_path / "t.spacy")
    opener, reply = DocBin().from_disk(tmp_path / "t.spacy").get_docs(ENGLISH.vocab)
    assert (opener.cats, reply.cats) == ({"adr": 1.0}, {"coping": 1.0})
    assert [(span.text, span.label_) for span in opener.ents] == [("muscle cramps", "effect")]
    assert [span.text for span in opener.spans["annotator:ann"]] == ["metformin", "muscle cramps"]
    assert opener.user_data["post_id"] == "007" and "jo@" not in opener.text


@pytest.mark.parametrize("name", ["t.json", "t.zip", "t.spacy", "t.csv"])
def test_they_are_all_for_admins(project, tmp_path, name):
    export = (EXPORTS | {"t.spacy": export_spacy, "t.csv": export_splits})[name]
    with pytest.raises(ForbiddenError):
        export(acting(project, "ann"), tmp_path / name)


def test_splits_keep_threads_and_repeated_texts_together(project, tmp_path):
    posts = [
        {"thread_id": f"t{n // 2}", "text": f"post {n % 198}", "answers": answers(ann=answer)}
        for n, answer in zip(range(200), itertools.cycle(["yes", "no", "no", "no"]))
    ]
    add_posts(project, *posts, {"text": "tied", "answers": answers(ann="yes", ben="no")}, "unread")
    done = export_splits(project, tmp_path / "data.jsonl")
    assert [file.name for file in done.files] == [
        f"data-{p}.jsonl" for p in ("train", "dev", "test")
    ]
    parts = [read_table(file) for file in done.files]
    assert done.rows == sum(map(len, parts)) == 200
    assert [len(part) for part in parts] == pytest.approx([160, 20, 20], abs=4)
    assert [sum(row["adr_label"] for row in part) for part in parts] == pytest.approx(
        [40, 5, 5], abs=1
    )
    for column, (one, other) in itertools.product(
        ["thread_id", "text"], itertools.combinations(parts, 2)
    ):
        assert not {row[column] for row in one} & {row[column] for row in other}
    assert read_table(export_splits(project, tmp_path / "same.jsonl").files[2]) == parts[2]
    assert read_table(export_splits(project, tmp_path / "new.jsonl", seed=1).files[2]) != parts[2]


def test_splits_need_three_threads(project, tmp_path):
    with pytest.raises(NeatError, match="three threads"):
        export_splits(project, tmp_path / "data.csv")
    add_posts(
        project,
        *(
            {"text": a + b, "answers": answers(ann=a)}
            for a, b in [("yes", ""), ("no", ""), ("no", "!")]
        ),
    )
    files = export_splits(project, tmp_path / "data.csv").files
    assert [len(read_table(file)) for file in files] == [1, 1, 1]
