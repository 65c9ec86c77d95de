"""A forum small enough to count by hand."""

from neat.workflows.reading.find_mentions import update_mentions
from tests.support import add_posts

JANUARY, MARCH = 1_704_100_000, 1_709_300_000  # 2024
HOSTILE = "<img src=x onerror=alert(1)> **$5 and $6**"


def small_forum(project):
    """Eight members discuss metformin, and two threads without authors. Six of the ten report an
    effect: five tinnitus, which is unlisted, and two nausea. Thirty report headaches on Zoloft."""
    posts = [
        ("a", f"Metformin gave me nausea, ask ann@example.com {HOSTILE}", JANUARY),
        ("a", "Glucophage gave me nausea. Taking it with food helped the nausea.", MARCH),
        ("b", "Metformin gave me nausea. Metformin gave me tinnitus.", MARCH),
        *((name, "Metformin gave me tinnitus.", MARCH) for name in "cde"),
        ("f", "I take metformin and have no nausea.", MARCH),
        ("g", "I take metformin for my diabetes.", None),
        ("h", "I am afraid that metformin might cause hair loss.", MARCH),
        (None, "Metformin gave me tinnitus.", MARCH),
        (None, "Metformin is cheap.", MARCH),
        ("i", "> Metformin gave me nausea.\n\nSorry to hear that.", MARCH),
        ("a", "Zoloft gave me nausea.", MARCH),
        *((f"z{number}", "Zoloft gave me a headache.", MARCH) for number in range(30)),
    ]
    add_posts(
        project, *({"author": who, "text": text, "created_at": at} for who, text, at in posts)
    )
    update_mentions(project)
    return project
