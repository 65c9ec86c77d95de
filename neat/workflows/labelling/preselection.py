"""The threads that Dirkson et al. (2020) chose to label, as the likeliest to hold side effects."""

import numpy as np

from db import search
from neat.workflows.classifiers.models import relevance_lock
from neat.workflows.jobs.resident import call_resident
from neat.workflows.project import Project
from neat.workflows.storage.array_files import cached_arrays, save_arrays
from neat.workflows.storage.post_index import post_index


def experience_threads(project: Project) -> np.ndarray:
    """The ascending ids of the posts in threads that name a drug and are mostly personal."""
    index, saved = (
        post_index(project),
        cached_arrays(project, project.cache / "experience.safetensors"),
    )
    if saved and saved.info["revision"] == index.revision:
        personal = saved.arrays["post_ids"]
    else:
        personal = call_resident(project, f"{__name__}:_personal_threads")
    with project.derived.read() as connection:
        naming = index.mask(search.posts_mentioning(connection, kind="drug"))
    post_ids = np.flatnonzero(index.mask(personal))
    return post_ids[np.isin(index.thread[post_ids], index.thread[naming], kind="table")]


def _personal_threads(project: Project) -> np.ndarray:
    # Imported here, so that only the resident worker pays for them.
    from neat.relevance.cues import mostly_experience, shares_experience
    from neat.workflows.classifiers.word_store import stored_words

    with relevance_lock(project):
        index = post_index(project)
        blocks = [shares_experience(words) for words in stored_words(project, index).blocks()]
    readable = np.flatnonzero(index.has_text)
    post_ids = readable[mostly_experience(index.thread[readable], np.concatenate(blocks)[readable])]
    path = project.cache / "experience.safetensors"
    save_arrays(path, {"post_ids": post_ids}, revision=index.revision)
    return post_ids
