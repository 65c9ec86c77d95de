"""Forums in which the truth about each member is known, and people who answer with it."""

from db.derived_store import write_state
from neat.text.mention_record import Status
from neat.workflows.drug_check import next_member, save_answer
from neat.workflows.knowledge import project_vocabulary
from neat.workflows.project import Actor, Role
from neat.workflows.reading.state import PUBLISHED, mention_state
from neat.workflows.storage.post_index import post_index
from tests.evidence_support import HOSTILE, add_read_posts, names, report, takes

DRUG = "semaglutide"
# The text of a post says what a person should answer, and the records what the reader found.
KINDS = {
    "right": ("Take it: nausea", takes(), report("nausea")),
    "wrong": ("Take it:", takes(), report("nausea")),
    "missed": ("Take it: headache", takes()),
    "doubtful": ("Take it: vomiting", takes(), report("vomiting", status=Status.POSSIBLE)),
    "silent": ("Take it:", takes()),
    "false taker": (f"Asking {HOSTILE}", takes()),
    "asking": ("Asking, mail ann@example.com", names()),
}


def add_members(project, kinds, prefix="p"):
    posts = [
        (f"{prefix}{at}", {"text": KINDS[kind][0]}, *KINDS[kind][1:])
        for at, kind in enumerate(kinds, 1)
    ]
    add_read_posts(project, *posts, prefix=prefix)
    return mark_as_read(project)


def mark_as_read(project, recipe="a reader"):
    index, vocabulary = post_index(project), project_vocabulary(project).fingerprint
    state = mention_state(project)._replace(
        recipe=recipe,
        last_post=int(index.ids.max()),
        vocabulary=vocabulary,
        revision=index.revision,
    )
    with project.derived.write() as connection:
        write_state(connection, PUBLISHED, state)
    return project


def truth(texts):
    said = [text.partition(":")[2].split() for text in texts if text.startswith("Take it:")]
    return {"takes": bool(said), "effects": sorted(set().union(*said))}


def answer(project, most=10**6, **options):
    """Answer truly for the members who wait. Returns their ids."""
    done, turn = [], next_member(project, DRUG, **options)
    while turn.member and len(done) < most:
        done.append(turn.member.id)
        given = truth(post.text for post in turn.member.posts if post.own)
        turn = save_answer(project, DRUG, turn.member.id, **given, **options)
    return done


def person(project, name, role=Role.ANNOTATOR):
    return project.acting_as(Actor(name, role))
