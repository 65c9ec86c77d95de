import pytest

from neat.annotation.highlights import highlights
from neat.text.mention_record import UNCODED, UNSPECIFIC, Mention, Status

NAUSEA = Mention(0, 6, "effect", "nausea", drug="metformin", probability=0.9)


def test_several_suspects_share_one_highlight_which_names_those_that_count():
    (found,) = highlights(
        [
            NAUSEA._replace(drug="insulin", probability=0.2, status=Status.POSSIBLE),
            NAUSEA._replace(drug="semaglutide", probability=0.5),
            NAUSEA,
        ]
    )
    assert (found.strength, found.tag, found.suggests) == (
        "clear",
        "metformin + semaglutide",
        "effect",
    )
    clear, likely, possible = found.explanation.splitlines()
    assert "A clear report" in clear and "semaglutide. A likely report" in likely
    assert "insulin. Not counted" in possible


@pytest.mark.parametrize(
    ("changes", "strength", "tag"),
    [
        ({"probability": 0.69}, "likely", "likely · metformin"),
        ({"probability": 1.0, "confirmed": True}, "clear", "confirmed · metformin"),
        ({"drug": None}, "clear", "drug unclear"),
        ({"whose": "other"}, "clear", "metformin · somebody else"),
        ({"concept": UNCODED}, "clear", "metformin · no term fits"),
        ({"concept": UNSPECIFIC}, "clear", "metformin · not specified"),
        ({"kind": "coping", "status": Status.HYPOTHETICAL}, "clear", "advice"),
        ({"kind": "drug", "status": Status.MENTIONED}, "clear", ""),
    ],
)
def test_a_tag_says_what_sets_a_mention_apart(changes, strength, tag):
    (found,) = highlights([NAUSEA._replace(**changes)])
    assert (found.strength, found.tag) == (strength, tag)


@pytest.mark.parametrize("status", sorted(set(Status) - {Status.EXPERIENCED}))
def test_every_other_status_says_why_it_does_not_count_and_suggests_no_span(status):
    (found,) = highlights([NAUSEA._replace(status=status)])
    assert found.tag and "Not counted: " in found.explanation
    assert found.strength in ("uncounted", "negated") and found.suggests is None
