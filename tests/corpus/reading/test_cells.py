import pytest
from hypothesis import given
from hypothesis import strategies as st

from neat.corpus.fields.cells import read_answer, read_author, read_count, read_drugs
from neat.corpus.fields.dates import DateColumn
from neat.corpus.formulas import guard, unguard
from neat.corpus.log import CellError, DateOrderQuestionError
from neat.corpus.tables import BLOCK_ROWS

NOON = 1711886400  # 2024-03-31 12:00 UTC
MIDNIGHT = NOON - 12 * 3600


@pytest.mark.parametrize(
    "cell",
    ["1234", " 1,234 ", "1.234", "1\xa0234", "1'234", "1234.0", "1,234.00", "1.234e3", "+1234"],
)
def test_counts(cell):
    assert read_count(cell) == 1234


def test_other_counts():
    assert [read_count(cell) for cell in ("1.2k", "−3", "n/a", "", "0.000")] == [
        1200,
        -3,
        None,
        None,
        0,
    ]


@pytest.mark.parametrize("cell", ["1.5", "12.000", "inf", "many", "1e30", "#DIV/0!"])
def test_what_is_not_plainly_a_count_is_refused(cell):
    with pytest.raises(CellError):
        read_count(cell)


def test_answers():
    cells = ["TRUE", " Yes", "1.0", "n", "0", "?", "", "NA"]
    assert list(map(read_answer, cells)) == ["yes"] * 3 + ["no"] * 2 + ["unsure", None, None]
    with pytest.raises(CellError, match="'2' is not a label"):
        read_answer("2")


def test_deleted_accounts_and_bots_are_nobody():
    nobody = [
        "[deleted]",
        "Deleted User",
        "AutoModerator",
        "dose_bot",
        "HelperBot",
        "a-ModTeam",
        " ",
    ]
    assert set(map(read_author, nobody)) == {None}
    people = ["Talbot", "abbot", "NA", "007"]
    assert list(map(read_author, people)) == people


def test_drugs():
    assert read_drugs("['Xanax', 'valium']") == read_drugs("xanax; Valium") == ("xanax", "valium")


@pytest.mark.parametrize(
    ("cell", "seconds"),
    [
        ("2024-03-31 12:00:00Z", NOON),
        ("2024-03-31T14:00:00.5+02:00", NOON),
        ("2024-03-31 12:00:00 UTC", NOON),
        ("1711886400000", NOON),
        ("45382.5", NOON),
        ("20240331", MIDNIGHT),
        ("31/03/2024 12:00", NOON),
        ("3/31/24 12:00 PM", NOON),
        ("31.03.2024", MIDNIGHT),
        ("2024/03/31", MIDNIGHT),
        ("31 Mar 2024", MIDNIGHT),
        ("March 31st, 2024 at 8:00 AM EDT", NOON),
        ("Sun, 31 Mar 2024 14:00:00 GMT+0200", NOON),
        ("0000-00-00 00:00:00", None),
        ("NaT", None),
    ],
)
def test_dates(cell, seconds):
    assert DateColumn("file", None, lambda: [cell]).read(cell) == seconds


@pytest.mark.parametrize(
    "cell", ["yesterday", "March 31", "10:30", "2024-13-45", "17", "31/31/2024"]
)
def test_what_is_not_plainly_a_date_is_refused(cell):
    with pytest.raises(CellError):
        DateColumn("file", None, lambda: [cell]).read(cell)


def test_a_date_far_down_the_column_settles_the_order(read):
    rows = "".join(f"{n},01/02/2024,hi\n" for n in range(BLOCK_ROWS + 1))
    assert read(f"id,date,text\n{rows}x,01/13/2024,hi")[0].created_at == 1704153600  # 2 January


def test_an_order_that_the_column_cannot_settle_is_a_question(read):
    content = "date,text\n01/02/2024,a\n03/03/2024,b\n"
    with pytest.raises(DateOrderQuestionError, match=r"'01/02/2024'.*--date-order"):
        read(content)
    assert read(content, date_order="day-first")[0].created_at == 1706745600  # 1 February


def test_a_column_with_both_orders_is_refused(read):
    with pytest.raises(Exception, match=r"line 3: .*'01/13/2024' is not a date in day-first order"):
        read("date,text\n13/01/2024,a\n01/13/2024,b\n")


@given(st.text("'=+-@\t a"))
def test_the_formula_guard_can_be_undone(cell):
    assert unguard(guard(cell)) == cell
    assert not guard(cell).startswith(("=", "+", "-", "@", "\t"))


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ("Metformin, Lisinopril", ("metformin", "lisinopril")),
        ("niacin tablet, extended release 24 hr", ("niacin tablet, extended release 24 hr",)),
        ("vitamin d, 1,000 units", ("vitamin d, 1,000 units",)),
        ("Yaz (drospirenone, estradiol), zinc", ("yaz (drospirenone, estradiol)", "zinc")),
        ("aspirin, baby; zinc", ("aspirin, baby", "zinc")),
    ],
)
def test_only_a_plain_list_of_drugs_is_split(cell, names):
    assert read_drugs(cell) == names
