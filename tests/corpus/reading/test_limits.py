import gzip
import io
import json

import pytest
import xlsxwriter

from neat.corpus import limits
from neat.corpus.formats import json_records
from neat.errors import NeatError


def nested(depth):
    return '{"text": "a", "replies": [' * depth + "]}" * depth


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: "text\n" + "a" * 1_000_001, "line 2: .* the limit is 1,000,000"),
        (lambda: "id,text\n" + "7" * 3000 + ",a", "longer than 2,000 characters"),
        (lambda: 'id,text\n1,"' + ("a" * 999 + "\n") * 9000, "longer than 8,000,000"),
        (lambda: nested(250), "nested more than 200 deep"),
        (lambda: nested(100_000), "nested too deeply"),
        (lambda: '[{"text": "' + "a" * 17_000_000 + '"}]', "the limit is 1,000,000"),
        (lambda: '<!DOCTYPE a [<!ENTITY b "c">]><posts><row Body="&b;"/></posts>', "DOCTYPE"),
    ],
    ids=["post", "id", "row", "replies", "json depth", "json record", "xml entities"],
)
def test_past_a_limit_a_file_is_refused(read, content, message):
    with pytest.raises(NeatError, match=message):
        read(content())


def test_deep_replies_within_the_limit_are_read(read):
    assert len({post.post_id for post in read(nested(150))}) == 150


def test_a_compression_bomb_is_refused_before_any_row_is_read(read, monkeypatch):
    monkeypatch.setattr(limits, "PACKING_ALLOWANCE_BYTES", 2**22)
    with pytest.raises(NeatError, match="unpacks to more than"):
        read(gzip.compress(b"text\n" + b"a\n" * 2**23))
    assert not read.log.files


def test_a_workbook_with_a_cell_in_the_far_corner_is_refused(read):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "text")
        sheet.write(1_000_000, 16_000, "stray")
    with pytest.raises(NeatError, match="stray cells"):
        read(content.getvalue())


POSTS = [{"id": f"p{number}", "text": f"Post {number}", "tags": [[]]} for number in range(30)]


@pytest.mark.parametrize(
    "document",
    [POSTS, {"meta": {"site": "a"}, "posts": POSTS, "count": 30}, {p["id"]: p for p in POSTS},
     {"heart": POSTS[:9], "skin": POSTS[9:]}],
    ids=["list", "wrapper", "by id", "by board"],
)  # fmt: skip
def test_a_long_json_file_is_streamed_and_reads_like_a_short_one(read, monkeypatch, document):
    whole = read(json.dumps(document, indent=1))
    monkeypatch.setattr(json_records, "MAX_JSON_CHARACTERS", 200)
    assert read(json.dumps(document, indent=1)) == whole
    assert [post.text for post in whole] == [post["text"] for post in POSTS]


@pytest.mark.parametrize(
    ("content", "message"),
    [(nested(2000), "too deeply"), (json.dumps(POSTS)[:-9], "not valid")],
    ids=["deep", "cut short"],
)
def test_a_streamed_file_is_checked_too(read, monkeypatch, content, message):
    monkeypatch.setattr(json_records, "MAX_JSON_CHARACTERS", 200)
    with pytest.raises(NeatError, match=message):
        read(content)
