import pytest

from neat.errors import NeatError

TEXT = "Week two 😩\r\nmuscle cramps"


def covered(post):
    return [(post.text[span.start : span.end], span.label, span.annotator) for span in post.spans]


def task(*results, text=TEXT, **annotation):
    annotations = [{"completed_by": 1, "result": list(results), **annotation}]
    return {"id": 1, "data": {"text": text, "title": "Hi"}, "annotations": annotations}


def choice(name, question="class"):
    return {"type": "choices", "from_name": question, "value": {"choices": [name]}}


def span(start, end):
    value = {"start": start, "end": end, "text": "muscle cramps", "labels": ["ADR"]}
    return {"type": "labels", "value": value}


@pytest.mark.parametrize("start", [12, 13, 11], ids=["code points", "utf-16", "settled"])
def test_label_studio_spans_land_on_their_words(read, start):
    (post,) = read([task(span(start, start + 13))])
    assert post.text == "Hi\n\nWeek two 😩\nmuscle cramps"
    assert covered(post) == [("muscle cramps", "effect", "annotator 1")]


def test_a_span_whose_words_are_elsewhere_is_refused(read):
    with pytest.raises(NeatError, match="record 1: the span 0-4 with 'muscle cramps' does not fit"):
        read([task(span(0, 4))])


def test_label_studio_choices(read):
    tasks = [
        task(choice("ADR"), choice("Unsure", "hope"), text="a"),
        task(choice("Coping"), text="b"),
        task(choice("Neither"), text="c"),
        task(choice("ADR"), text="d", was_cancelled=True),
    ]
    assert [{answer[0]: answer[1] for answer in post.answers} for post in read(tasks)] == [
        {"adr": "yes", "coping": "no", "hope": "unsure"},
        {"adr": "no", "coping": "yes"},
        {"adr": "no", "coping": "no"},
        {},
    ]


@pytest.mark.parametrize(
    "marks",
    [
        {"entities": [[13, 26, "ADR"]], "cats": []},
        {"label": [[13, 26, "side effect"]]},
        {"entities": [{"start_offset": 13, "end_offset": 26, "label": "effect"}]},
    ],
)
def test_doccano_offsets_count_utf16_units(read, marks):
    (post,) = read([{"id": 1, "text": TEXT, **marks}], "ann.JSONL")
    assert covered(post) == [("muscle cramps", "effect", "ann")]
    assert not post.answers


def test_a_doccano_offset_inside_an_emoji_is_refused(read):
    with pytest.raises(NeatError, match="does not fit"):
        read([{"text": TEXT, "label": [[10, 20, "ADR"]]}], "ann.jsonl")


@pytest.mark.parametrize(("start", "counted"), [(10, None), (6, "graphemes"), (9, "code points")])
def test_other_ways_of_counting_are_known_by_where_the_spans_land(read, start, counted):
    (post,) = read(
        [{"text": "Ugh 👩‍⚕️ nausea all day", "label": [[start, start + 6, "ADR"]]}], "ann.jsonl"
    )
    assert covered(post) == [("nausea", "effect", "ann")]
    assert [counted in note for note in read.log.notes] == [True] * bool(counted)


def test_older_doccano_files_give_their_spans_or_say_why_not(read):
    (post,) = read([{"id": 1, "data": "Bad rash", "label": [[4, 8, "ADR"]]}], "ann.jsonl")
    assert covered(post) == [("rash", "effect", "ann")]
    numbered = {"label": 2, "start_offset": 4, "end_offset": 8}
    with pytest.raises(NeatError, match="only the number of their label"):
        read([{"text": "Bad rash", "annotations": [numbered]}])


def test_the_first_releases_export_comes_back_from_doccano_unchanged(read):
    line = {"id": 3, "text": "Ill", "annotator": "ann", "entities": [], "answers": {"adr": "yes"}}
    files = {
        f"{member}.jsonl": [line | {"label": label, "Comments": []}]
        for member, label in (("admin", ["adr"]), ("carol", []))
    }
    assert [post.answers for post in read.files(files)] == [[("adr", "yes", "ann")], []]


def test_a_choice_about_one_span_is_no_label_of_the_post(read):
    about_span = {"type": "choices", "from_name": "adr", "value": {"start": 12, "choices": ["No"]}}
    (post,) = read([task(span(12, 25), about_span)])
    assert (len(post.spans), post.answers) == (1, [])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ([task(text="/data/upload/1/post.txt")], "only the path"),
        ("annotation_id,annotator,label,lead_time,text\n1,1,[],3,Ill\n", "again as JSON"),
        ([{"annotation_id": 1, "annotator": 1, "lead_time": 3, "text": "Ill"}], "again as JSON"),
    ],
)
def test_label_studio_exports_that_would_lose_work_are_refused(read, content, message):
    with pytest.raises(NeatError, match=message):
        read(content)


def test_two_doccano_files_are_two_annotators_of_the_same_posts(read):
    first, second = read.files(
        {
            "ann.jsonl": [{"id": 1, "text": "Ill", "cats": ["ADR"]}],
            "bo.jsonl": [{"id": 9, "text": "Ill", "cats": ["ADR"]}],
        }
    )
    assert first.post_id == second.post_id
    assert [*first.answers, *second.answers] == [("adr", "yes", "ann"), ("adr", "yes", "bo")]


def test_brat_with_texts_and_annotations_in_separate_folders(read):
    read.write("set/text/A.1.txt", "Lipitor.\r\nPain in legs and back")
    read.write("set/text/A.2.txt", "Nothing marked")
    read.write(
        "set/spans/A.1.ann",
        "T1\tDrug 0 7\tLipitor\n#1\tAnnotatorNotes T1\tx\nT2\tADR 10 17;27 31\tPain in back\n"
        "T3\tFinding 19 22\tlegs\n",
    )
    first, second = read.paths(read.folder / "set")
    assert (first.post_id, second.post_id, second.spans) == ("A.1", "A.2", [])
    assert covered(first) == [
        ("Lipitor", "drug", None),
        ("Pain in legs and back", "effect", None),
        ("legs", "Finding", None),
    ]


def test_brat_folders_with_the_same_posts_are_annotators(read):
    for name in ("ann", "bo"):
        read.write(f"set/{name}/1.txt", "Rash")
        read.write(f"set/{name}/1.ann", "T1\tADR 0 4\tRash")
    assert [post.spans[0].annotator for post in read.paths(read.folder / "set")] == ["ann", "bo"]


def test_brat_annotations_need_their_text(read):
    with pytest.raises(NeatError, match=r"1\.txt is missing"):
        read("T1\tADR 0 4\tRash", "1.ann")


def test_an_indented_brat_span_is_not_lost(read):
    (post,) = read.files({"a.txt": "Bad nausea", "a.ann": " T1\tADR 4 10\tnausea\n"})
    assert [(span.start, span.end) for span in post.spans] == [(4, 10)]
