import errno
import os
import stat
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from neat.corpus.formulas import unguard
from neat.corpus.writers import workbook
from neat.corpus.writers.table import Table
from neat.errors import NeatError
from neat.workflows.exports.output_files import overwriting, save_table
from tests.export_support import TABLE_SUFFIXES, read_table

COLUMNS = {"text": str, "a count": int, "score": float, "flag": bool}
FORMULAS = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "{=A1}"]


def texts(values):
    return Table.of_rows({"text": str, "n": int}, [(value, 1) for value in values])


@pytest.mark.parametrize("suffix", TABLE_SUFFIXES)
def test_cells_keep_their_types_and_digits(tmp_path, suffix):
    rows = [
        ("007", -3, 0.1234567910432816, True),
        (None, None, float("nan"), None),
        ("", 1, 1.0, False),
    ]
    assert save_table(Table.of_rows(COLUMNS, rows), tmp_path / f"t{suffix}").rows == 3
    full, empty, _ = (tuple(row.values()) for row in read_table(tmp_path / f"t{suffix}"))
    assert full == (("007", "-3", "0.1234567910432816", "true") if suffix == ".csv" else rows[0])
    assert set(empty) <= {None, ""}


@pytest.mark.parametrize("suffix", TABLE_SUFFIXES)
def test_any_text_reads_back(tmp_path, suffix):
    awkward = st.sampled_from(['"', ",", "\n", "\r", "'", "=", "<r>", "</r>", "_x000D_", " ", "😩"])
    text = st.lists(awkward | st.text("ab\u2028\x1b&", max_size=2), max_size=5).map("".join)

    @given(st.lists(text, max_size=4))
    def check(values):
        save_table(texts(values), tmp_path / f"t{suffix}")
        found = [row["text"] for row in read_table(tmp_path / f"t{suffix}")]
        assert (list(map(unguard, found)) if suffix == ".csv" else found) == values

    check()


def test_formulas_stay_text(tmp_path):
    save_table(texts(FORMULAS[:-1]), tmp_path / "t.csv")
    assert [row["text"] for row in read_table(tmp_path / "t.csv")] == [
        f"'{f}" for f in FORMULAS[:-1]
    ]
    values = [*FORMULAS, "<r></is><f>1+1</f></r>", "https://example.org"]
    save_table(texts(values), tmp_path / "t.xlsx")
    assert [row["text"] for row in read_table(tmp_path / "t.xlsx")] == values
    with zipfile.ZipFile(tmp_path / "t.xlsx") as book:
        sheet = book.read("xl/worksheets/sheet1.xml")
    assert b"<f>" not in sheet and b"hyperlink" not in sheet


def test_a_cell_too_long_for_a_spreadsheet_is_refused(tmp_path):
    save_table(texts(["a" * 32_767]), tmp_path / "t.xlsx")
    with pytest.raises(NeatError, match=r"row 2 .* 32,768 characters.*\.csv"):
        save_table(texts(["a", "😩" * 16_384]), tmp_path / "t.xlsx")
    assert read_table(tmp_path / "t.xlsx")[0]["text"] == "a" * 32_767
    assert [file.name for file in tmp_path.iterdir()] == ["t.xlsx"]


@pytest.mark.parametrize("known_size", [list, iter])
def test_too_many_rows_for_a_spreadsheet_are_refused(tmp_path, monkeypatch, known_size):
    monkeypatch.setattr(workbook, "MAX_ROWS", 2)
    with pytest.raises(NeatError, match="holds 2 rows"):
        save_table(Table.of_rows({"n": int}, known_size([(1,), (2,), (3,)])), tmp_path / "t.xlsx")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", TABLE_SUFFIXES)
def test_a_full_disk_is_explained_and_the_old_file_stays(tmp_path, suffix):
    def batches():
        yield [["new"]]
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / f"t{suffix}"
    path.write_text("old")
    with overwriting(), pytest.raises(NeatError, match="the disk is full"):
        save_table(Table({"text": str}, batches()), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no file modes")
@pytest.mark.parametrize("suffix", TABLE_SUFFIXES)
def test_an_export_is_for_its_owner_only(tmp_path, suffix):
    save_table(texts(["a"]), tmp_path / f"t{suffix}")
    assert stat.S_IMODE((tmp_path / f"t{suffix}").stat().st_mode) == 0o600


def test_a_name_without_a_format_or_a_folder_is_refused(tmp_path):
    with pytest.raises(NeatError, match=r"'t\.txt'.*\.csv or \.jsonl"):
        save_table(texts([]), tmp_path / "t.txt")
    (tmp_path / "t.csv").mkdir()
    with pytest.raises(NeatError, match="is a folder"):
        save_table(texts([]), tmp_path / "t.csv")
