"""A small forum whose posts are about pets or not, for the classifier workflows."""

import itertools

from neat.workflows.annotating import PostAnswers, save_answers
from neat.workflows.jobs.control import CancelledError
from neat.workflows.labels import get_target
from neat.workflows.scores import load_scores
from neat.workflows.study import add_target
from tests.support import add_posts

PETS = ["dog", "cat", "puppy", "rabbit", "parrot", "kitten"]
THINGS = ["car", "laptop", "invoice", "bicycle", "oven", "ladder"]
PLACES = ["here", "outside", "upstairs", "gone", "back", "old", "new", "fine", "huge", "lost"]
# Post ids start at 1, so the odd ones are about pets.
TEXTS = [
    f"My {noun} is {place}"
    for place, pair in itertools.product(PLACES, zip(PETS, THINGS, strict=True))
    for noun in pair
]


def add_pet_forum(project):
    add_posts(project, *({"text": text, "thread_id": f"t{n // 2}"} for n, text in enumerate(TEXTS)))
    add_target(project, "pets")


def label_pets(project, post_ids, *, wrongly=False, picked_by=None):
    target = get_target(project, "pets").id
    answers = {post: "yes" if bool(post % 2) != wrongly else "no" for post in post_ids}
    save_answers(
        project,
        [PostAnswers(post, {target: word}, picked_by=picked_by) for post, word in answers.items()],
    )


def scores_of(project, target="pets"):
    return load_scores(project, get_target(project, target).id)


def stop_after(count, step):
    def progress(name, done, _total):
        if name == step and done >= count:
            raise CancelledError

    return progress
