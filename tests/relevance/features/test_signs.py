import numpy as np
import pytest

from neat.relevance.features.signs import Sign, read_signs, sign_columns

LONG = " We drove to the coast for the weekend and the weather was fine." * 4


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Good morning", Sign(0)),
        ("Zoloft gave me nausea." + LONG, Sign.BLAME | Sign.REPORT | Sign.REPORT_AND_DRUG),
        ("I have a rash and a cough." + LONG, Sign.REPORT | Sign.SEVERAL_REPORTS),
        ("I have a rash.", Sign.REPORT | Sign.BRIEF_REPORT | Sign.BRIEF_EFFECT),
        ("No nausea so far.", Sign.BRIEF_EFFECT),
        ("The side effects were awful.", Sign.SIDE_EFFECTS),
        ("I haven’t had any side effects.", Sign(0)),
        ("Take the metformin with food.", Sign.CHANGE_OF_MEDICINE),
        ("> Zoloft gave me nausea and other side effects\nSorry to hear it", Sign(0)),
    ],
)
def test_signs_of_a_post(text, expected):
    assert Sign(int(read_signs([text])[0])) == expected


def test_only_blame_carries_over_from_the_opening_post():
    own = np.array([Sign.REPORT, 0], dtype=np.uint8)
    opening = np.array([Sign.BLAME | Sign.REPORT, Sign.REPORT], dtype=np.uint8)
    assert sign_columns(own, opening).tolist() == [[0, 1, 0, 0, 0, 0, 0, 0, 1], [0] * 9]
