"""A project's threads as the discovery models read them."""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from db import discovery as queries
from neat.discovery.threads import (
    FEWEST_THREADS,
    NOBODY,
    Thread,
    ThreadBuilder,
    common_effects,
    effect_matrix,
)
from neat.progress import Progress, silent
from neat.text.mention_record import Mention
from neat.workflows.knowledge import project_reference, project_vocabulary
from neat.workflows.posts import post_texts, tagged_drugs
from neat.workflows.project import Project
from neat.workflows.storage.post_index import post_index

if TYPE_CHECKING:
    from neat.discovery.members.expertise import MemberExperience

POSTS_PER_BATCH = 4000
TRAINING_POSTS = 60_000
THREADS_PER_SUM = 50_000


class Forum:
    """Which threads name which drugs is held for the whole project; texts are read on demand."""

    def __init__(self, project: Project, *, stated_only: bool = False) -> None:
        self.project = project
        self.index = post_index(project)
        self.reference = project_reference(project)
        self.vocabulary = project_vocabulary(project)
        drugs = self.vocabulary.drugs.values()
        names = {
            word for drug in drugs for word in {drug.name, *drug.synonyms} - {*drug.lookup_only}
        }
        listed = partial(common_effects, self.reference, stated_only=stated_only)
        self.builder = ThreadBuilder(names, listed)

    @cached_property
    def tags(self) -> dict[int, set[str]]:
        resolve = cache(self.vocabulary.drugs_named_by)
        return {
            thread: {drug for name in names for drug in resolve(name)}
            for thread, names in tagged_drugs(self.project).items()
            if self.index.thread_posts(thread).size
        }

    @cached_property
    def drugs(self) -> tuple[list[str], sparse.csr_array]:
        """The drugs that are named or tagged, and a matrix of thread ids by those drugs."""
        found = defaultdict(list)
        with self.project.derived.read() as connection:
            for drug, ids in queries.posts_by_drug(connection).items():
                threads = self.index.thread[ids[ids < len(self.index)]]
                found[drug] = threads[threads > 0].tolist()
        for thread, tagged in self.tags.items():
            for drug in tagged:
                found[drug].append(thread)
        names = sorted(found)
        rows = np.array([thread for drug in names for thread in found[drug]], dtype=np.int64)
        columns = np.repeat(np.arange(len(names)), [len(found[drug]) for drug in names])
        return names, _flags(rows, columns, (len(self.index.thread_sizes), len(names)))

    @cached_property
    def labelled(self) -> np.ndarray:
        """The ids of the threads about a drug that the reference lists effects for."""
        names, about = self.drugs
        return np.flatnonzero(about @ np.array([bool(self.builder.listed([d])) for d in names]))

    @cached_property
    def obstacle(self) -> str | None:
        """Why no model can be trained on this forum, if that is so."""
        (names, about), learns = self.drugs, "NEAT learns from threads about drugs"
        if not about.nnz:
            return (
                f"{learns}, and no post names one that it knows. Add the missing drugs on the "
                "Vocabulary screen, or import a drugs column."
            )
        if len(self.labelled) < FEWEST_THREADS:
            return (
                f"{learns} that are in {self.reference.name}. It needs {FEWEST_THREADS} and this "
                f"project has {len(self.labelled)}. Import more posts, or add a reference table."
            )
        labels = (self.builder.listed(names[n] for n in about[[t]].indices) for t in self.labelled)
        first = next(labels)
        if all(label == first for label in labels):
            return (
                f"{learns} by telling them apart, and here all have the same listed effects. "
                "Import posts about other drugs too."
            )
        return None

    @cached_property
    def participation(self) -> sparse.csr_array:
        """A matrix of member ids by thread ids: who wrote in each labelled thread."""
        index = self.index
        posts = np.isin(index.thread, self.labelled, kind="table") & (index.member > 0)
        shape = (len(index.member_totals.posts), len(index.thread_sizes))
        return _flags(index.member[posts], index.thread[posts], shape)

    def family_of(self, drug: str) -> str:
        """The drug's class as its table writes it, such as "SSRI". A drug stands for itself if it
        is the forum's only one of its class, or if that class is a broad one."""
        return self._families.get(drug, drug)

    @cached_property
    def _families(self) -> dict[str, str]:
        vocabulary, classes = self.vocabulary, defaultdict(list)
        in_class = cache(vocabulary.drugs_in_class)
        for drug in self.drugs[0]:
            if (known := vocabulary.drugs.get(drug)) and known.drug_class and not in_class(drug):
                classes[vocabulary.resolve_drug(known.drug_class) or known.drug_class].append(known)
        families: dict[str, str] = {}
        for name, own in classes.items():
            if len(own) > 1 and not any(map(in_class, in_class(name))):
                families |= dict.fromkeys([name, *(d.name for d in own)], own[0].drug_class)
        return families

    def experience(self, effects: Sequence[str]) -> "MemberExperience":
        """The paper's: for each member and effect, the number of their threads with that label."""
        from neat.discovery.members.expertise import MemberExperience

        names, about = self.drugs
        listed = effect_matrix((self.builder.listed([drug]) for drug in names), effects) > 0
        members = np.flatnonzero(self.participation.sum(axis=1))
        wrote = self.participation[members].astype(np.float32).tocsc()
        counts = np.zeros((len(members), len(effects)), dtype=np.float32)
        for first in range(0, len(self.labelled), THREADS_PER_SUM):
            threads = self.labelled[first : first + THREADS_PER_SUM]
            counts += wrote[:, threads] @ (about[threads] @ listed).astype(np.float32)
        return MemberExperience.having(members, counts)

    def signatures(self) -> np.ndarray:
        """By thread id, a number that changes with its posts, their authors, mentions or tags.

        It is 0 for a thread with neither a drug nor an effect, in which there is nothing to find.
        """
        index, count = self.index, len(self.index.thread_sizes)
        mentioned = np.zeros(len(index))
        with self.project.derived.read() as connection:
            for post, summary in queries.mention_summaries(connection):
                if post < len(index):
                    mentioned[post] = 1 + zlib.crc32(summary.encode())
        totals = np.bincount(index.thread, mentioned * index.present, count)
        for thread, drugs in self.tags.items():
            totals[thread] += zlib.crc32(" ".join(sorted(drugs)).encode())
        posts = np.bincount(index.thread[index.ids], index.ids + index.member[index.ids], count)
        return np.where(totals > 0, totals + posts, 0).astype(np.int64)

    def sample(self, thread_ids: np.ndarray, seed: int, posts: int = TRAINING_POSTS) -> np.ndarray:
        """All the threads, or as many at random as hold about this many posts."""
        shuffled = np.random.default_rng(seed).permutation(thread_ids)
        sizes = self.index.thread_sizes[shuffled]
        return np.sort(shuffled[sizes.cumsum() - sizes < posts])

    def threads(self, thread_ids: np.ndarray, progress: Progress = silent) -> list[Thread]:
        found: list[Thread] = []
        for batch in self.batches(thread_ids):
            progress("Reading threads about drugs", len(found), len(thread_ids))
            found += batch
        return found

    def batches(self, thread_ids: np.ndarray) -> Iterator[list[Thread]]:
        batch_of = self.index.thread_sizes[thread_ids].cumsum() // POSTS_PER_BATCH
        for ids in np.split(thread_ids, np.flatnonzero(np.diff(batch_of)) + 1):
            if len(ids):
                yield self._read(ids.tolist())

    def _read(self, thread_ids: list[int]) -> list[Thread]:
        posts_by_thread = {t: self.index.thread_posts(t).tolist() for t in thread_ids}
        ids = [post for posts in posts_by_thread.values() for post in posts]
        spans = defaultdict(list)
        with self.project.derived.read() as connection:
            for row in queries.mention_rows(connection, ids):
                spans[row[0]].append(Mention(*row[1:]))
        members = self.index.member[ids].tolist()
        posts = {
            post: self.builder.post(post, member or NOBODY, text, spans.get(post, ()))
            for post, member, text in zip(ids, members, post_texts(self.project, ids), strict=True)
        }
        return [
            self.builder.thread(thread, [posts[post] for post in own], self.tags.get(thread, ()))
            for thread, own in posts_by_thread.items()
        ]


def _flags(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows), dtype=bool), (rows, columns)), shape=shape)
