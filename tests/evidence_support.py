"""A forum small enough to count by hand."""

from db.derived.mentions import exposures, mentions
from neat.text.mention_record import UNSPECIFIC, Exposure, Mention, Status
from neat.workflows.posts import find_post
from neat.workflows.reading.find_mentions import update_mentions
from tests.support import add_posts

JANUARY, MARCH = 1_704_100_000, 1_709_300_000  # 2024
HOSTILE = "<img src=x onerror=alert(1)> **$5 and $6**"


def report(effect, drug="semaglutide", **fields):
    return Mention(0, 4, "effect", effect, drug=drug, **{"probability": 0.9, **fields})


def takes(drug="semaglutide", **fields):
    return Exposure(drug, **{"probability": 0.9, **fields})


def names(drug="semaglutide", wording=None, **fields):
    return Mention(0, 4, "drug", drug, wording=wording, **fields)


def copes(strategy, effect="nausea", drug="semaglutide", **fields):
    return Mention(0, 4, "coping", strategy, drug=drug, effect=effect, **fields)


def add_read_posts(project, *posts, prefix="p", analysed=False, **options):
    """Store posts with given readings. Each is an author, then records and dicts of fields."""
    fields = [
        {"post_id": f"{prefix}{at}", "thread_id": f"{prefix}{at}", "text": "Some words"}
        | {"author": author}
        | {name: value for part in parts if isinstance(part, dict) for name, value in part.items()}
        for at, (author, *parts) in enumerate(posts, 1)
    ]
    add_posts(project, *fields, **options)
    if analysed:  # so that no worker or command reads them again
        update_mentions(project)
    for post, (_, *parts) in zip(fields, posts, strict=True):
        records = [part for part in parts if not isinstance(part, dict)]
        write_reading(project, find_post(project, post["post_id"]).id, *records)


def write_reading(project, post_id, *records):
    with project.derived.write() as connection:
        for table, kind in ((mentions, Mention), (exposures, Exposure)):
            connection.execute(table.delete().where(table.c.post_id == post_id))
            for record in (record for record in records if isinstance(record, kind)):
                connection.execute(table.insert().values(post_id=post_id, **record._asdict()))


def small_study(project, **options):
    """Seven members discuss semaglutide, four take it and three report an effect."""
    ozempic, wegovy = names(wording="ozempik"), names(wording="Wegovy")
    early = {"board": "diabetes", "created_at": JANUARY, "condition": "Diabetes"}
    late = {"board": "weight", "created_at": MARCH}
    add_read_posts(
        project,
        ("a", early, ozempic, takes(dose=".5mg"), report("nausea", onset="day 2", passed=True)),
        ("a", late, wegovy, takes(dose="1 mg", outcome="helped"), report("nausea")),
        ("b", early, ozempic, report("nausea", probability=0.5), copes("ginger", outcome="helped")),
        ("c", late, wegovy, takes(dose="0.5", stopped=True), report("vomiting", serious=True),
         report("headache"), copes("stop the drug", "vomiting")),
        ("d", late, takes(wording="Wegovy", outcome="no_effect"),
         report("nausea", status=Status.POSSIBLE, probability=0.2)),
        ("e", late, ozempic, report("nausea", whose="other")),
        ("f", early, ozempic, report("nausea", None), copes("ginger", status=Status.HYPOTHETICAL)),
        ("b", late, ozempic, report("nausea", None), report(UNSPECIFIC), report("blue wobbles")),
        ("g", names(status=Status.QUOTED), report("nausea", status=Status.QUOTED)),
        ("h", takes(probability=0.1), names(), report("fatigue", status=Status.WITHDRAWAL)),
        **options,
    )  # fmt: skip
    return project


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
