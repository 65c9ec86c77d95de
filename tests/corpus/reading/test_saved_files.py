"""One table, saved in the ways that people and programs save it."""

import bz2
import csv
import gzip
import io
import json
import lzma
import sys
import zipfile
from datetime import datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from neat.corpus.records import AnswerRecord, PostRecord
from neat.errors import NeatError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

HEADER = ["thread_id", "post_id", "author", "created_at", "thanks", "title", "text", "adr"]
ROWS = [
    ["t1", "007", "Zoë", "2024-03-01T10:00:00", "1234", "Week one", 'So "ill", café;\nstill', "1"],
    ["t1", "008", "None", "2024-03-14T11:30:00", "-2", "", "NA", "0"],
    ["t2", "009", "[deleted]", "", "", "Statins", "", ""],
]
EXPECTED = [
    PostRecord("007", "t1", 'Week one\n\nSo "ill", café;\nstill', 8, None, "Zoë", 1709287200, 1234,
               answers=[AnswerRecord("adr", "yes")]),
    PostRecord("008", "t1", "NA", 0, None, "None", 1710415800, -2,
               answers=[AnswerRecord("adr", "no")]),
    PostRecord("009", "t2", "Statins", 7, answers=[]),
]  # fmt: skip
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def table(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def zipped(**files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in files.items():
            archive.writestr(name, member)
    return content.getvalue()


def long_window_zstd(content):
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    return packer.compress(content) + packer.flush()


def workbook():
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        book.add_worksheet("About").write(0, 0, "Saved by hand")
        sheet, dates = book.add_worksheet("Posts"), book.add_format({"num_format": "d/m/yy h:mm"})
        sheet.write(1, 1, "Forum export")
        for number, row in enumerate([HEADER, *ROWS], 3):
            sheet.write_row(number, 1, row)
        for number, row in enumerate(ROWS[:2], 4):
            sheet.write_datetime(number, 4, datetime.fromisoformat(row[3]), dates)
            sheet.write_number(number, 5, int(row[4]))
            sheet.write_boolean(number, 8, row[7] == "1")
    return content.getvalue()


def parquet():
    columns = {name: [record[name] or None for record in RECORDS] for name in HEADER}
    columns["created_at"] = pa.array(columns["created_at"]).cast(pa.timestamp("ns"))
    columns["thanks"] = [1234.0, -2.0, float("nan")]
    content = io.BytesIO()
    pq.write_table(pa.table(columns), content)
    return content.getvalue()


PLAIN = table()
SAVED = {
    "plain": PLAIN,
    "semicolons": table(delimiter=";"),
    "tabs": table(delimiter="\t"),
    "pipes": table(delimiter="|"),
    "all quoted": table(quoting=csv.QUOTE_ALL),
    "backslashes": table(quoting=csv.QUOTE_ALL, doublequote=False, escapechar="\\"),
    "windows": PLAIN.replace("\n", "\r\n"),
    "old mac": PLAIN.replace("\n", "\r"),
    "byte-order mark": PLAIN.encode("utf-8-sig"),
    "utf-16": table(delimiter="\t").encode("utf-16"),
    "cp1252": PLAIN.encode("cp1252"),
    "header as words": table([[f" {n.replace('_', ' ').title()} " for n in HEADER], *ROWS]),
    "title above": 'My "forum" export\nTitle:,March\n\n' + PLAIN,
    "excel's separator line": "sep=;\n" + table(delimiter=";"),
    "empty rows": table([HEADER, [], ROWS[0], [""] * 8, *ROWS[1:], ["  "], []]),
    "units row": table([HEADER, ["", "", "", "", "-", "", "", "-"], *ROWS]),
    "totals row": table([HEADER, *ROWS, ["Total", "", "", "", "1232", "", "", ""]]),
    "joined files": table([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "index column": table([["", *HEADER], *([n, *row] for n, row in enumerate(ROWS))]),
    "empty last column": table([[*row, ""] for row in (HEADER, *ROWS)]),
    "thousands": PLAIN.replace("1234", '"1,234"'),
    "unix times": PLAIN.replace(ROWS[0][3], "1709287200").replace(ROWS[1][3], "1710415800.0"),
    "gz": gzip.compress(PLAIN.encode()),
    "bz2": bz2.compress(PLAIN.encode()),
    "xz": lzma.compress(PLAIN.encode()),
    "zst": long_window_zstd(PLAIN.encode()),
    "zip": zipped(posts=PLAIN, README="Read me, please\nsoon, and, well", **{"__MACOSX/a": "x"}),
    "gz in zip": zipped(posts=gzip.compress(PLAIN.encode())),
    "json lines": "\n".join(map(json.dumps, RECORDS)),
    "json array": json.dumps(RECORDS, indent=2),
    "json with NaN": json.dumps([r | {"thanks": r["thanks"] or float("nan")} for r in RECORDS]),
    "json by id": json.dumps({record["post_id"]: record for record in RECORDS}),
    "json wrapper": json.dumps({"count": 3, "data": RECORDS}),
    "json one after another": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "xlsx": workbook(),
    "parquet": parquet(),
    "parquet in zip": zipped(posts=parquet()),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_posts(read, way):
    assert read(SAVED[way], labels={"adr": "adr"}) == EXPECTED


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("I can’t sleep, and it’s “normal”", "mac-roman"),
        ("I can’t sleep, and it costs £5", "cp1252"),
        ("Тошнота и головная боль", "cp1251"),
        ("I can’t sleep", "utf-16-le"),
    ],
)
def test_the_encoding_is_recognised(read, text, encoding):
    assert read(f"id\ttext\n1\t{text}\n".encode(encoding))[0].text == text


def test_another_encoding_can_be_named(read):
    assert read("text\nMdłości".encode("cp1250"), encoding="cp1250")[0].text == "Mdłości"


def test_a_stray_byte_does_not_garble_a_utf8_file(read):
    content = "text\nI can’t sleep\nIt’s gone\n".encode() + "Ménière".encode("cp1252")
    assert [post.text for post in read(content)] == ["I can’t sleep", "It’s gone", "Ménière"]


def test_unquoted_tsv_may_have_line_breaks_in_its_posts(read):
    posts = read('id\ttext\tuser\n1\tSay "no",\nrest\nand sleep\tann\n2\tOk\tbo\n')
    assert [(p.text, p.author) for p in posts] == [
        ('Say "no",\nrest\nand sleep', "ann"),
        ("Ok", "bo"),
    ]


def test_a_single_column_keeps_its_commas_under_a_title(read):
    assert [post.text for post in read("My export\n\ntext\nHot, then cold\n")] == ["Hot, then cold"]


def test_unquoted_tsv_keeps_its_quotation_marks(read):
    posts = read('id\ttext\n1\t"Fine" he said\n2\t"never closed\n3\tlast\n')
    assert [post.text for post in posts] == ['"Fine" he said', '"never closed', "last"]


def test_quotation_marks_in_two_rows_of_a_tsv_do_not_join_them(read):
    posts = read('id\ttext\n1\t"Rest\n2\tand tea\n3\the said"\n')
    assert [post.text for post in posts] == ['"Rest', "and tea", 'he said"']
    assert read('id\ttext\n1\t"two\tcells\nand lines"\n')[0].text == "two\tcells\nand lines"


def test_skipping_an_unclosed_quote_loses_only_its_own_row(read):
    content = 'id,text\n1,"open\n2,ok\n3,"two\nlines"\n4,"open\n5,ok\n6,one, two\n'
    assert [post.post_id for post in read(content, skip_problems=True)] == ["2", "3", "5"]
    places = [problem.partition(":")[0] for problem in read.log.problems]
    assert places == ["export, line 2", "export, line 6", "export, line 8"]


def test_rows_that_a_later_quotation_mark_encloses_are_pointed_out(read):
    read('id,text\n1,"open\n2,ok\n3,I am 5 ft 11"\n4,"Tea,\nrest, and\nsleep, too"\n')
    (note,) = read.log.notes
    assert "line 2: a quoted cell holds further lines that look like rows" in note


def test_placeholders_that_would_join_members_or_threads_are_pointed_out(read):
    posts = read("id,thread_id,author,text\n1,NULL,NA,a\n2,NULL,NA,b\n3,,,c\n4,,,d\n")
    assert (posts[0].author, posts[0].thread_id) == ("NA", "NULL")
    member, thread = read.log.notes
    assert "'NA' in the column 'author' count as one member" in member
    assert "'NULL' in the column 'thread_id' count as one thread" in thread


def test_a_long_post_is_no_error(read):
    assert len(read("id,text\n1," + "word " * 100_000)[0].text) == 500_000


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('id,text\n1,"two\nlines"\n2,"So" he said\n', "line 4: a quotation mark is stray"),
        ('id,text\n1,ok\n2,"open\n3,more\n', "line 3: a quotation mark is stray or never closed"),
        ("id,text\n1,ok\n2,one, two\n", "line 3: the row has 3 cells where the header has 2"),
        ("id,text,thanks\n1,ok,many\n", "line 2: in column 'thanks', 'many' is not a whole"),
        ("id,text\n1.23457E+17,ok\n", "line 2: .* a spreadsheet has rounded the id"),
        ('{"text": "a"}\n{"text": \n', "line 2: this is not valid JSON"),
        ('[{"text": "a"},\n {"text": "b"}', "line 2: this is not valid JSON"),
        ('// saved today\n[{"text": "a"}]', "line 1: this is not valid JSON"),
        ("name,age\nAnn,3,4\n", "no column for the posts' text. The columns are: 'name', 'age'"),
        ("id,text\n", "has no rows"),
        ("", "is empty"),
        (b"%PDF-1.7", "is a PDF"),
        (gzip.compress(PLAIN.encode())[:-20], "may be damaged"),
        (parquet()[:-30], "may be damaged"),
        (workbook()[:-200], "may be damaged"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_what_cannot_be_read_is_refused_with_its_place_and_cause(read, content, message):
    with pytest.raises(NeatError, match=message):
        read(content)


def test_problem_rows_can_be_left_out_and_are_counted(read):
    posts = read('id,thanks,text\n1,x,a\n2,2,b\n3,3\n4,4,"d"e\n5,5,f\n', skip_problems=True)
    assert [post.post_id for post in posts] == ["2", "5"]
    assert read.log.problem_rows == 3
