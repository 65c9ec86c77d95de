"""What leaves the project hides contact details and the names of its members."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, lru_cache, partial

from db import exports as queries
from db.imports import all_keys
from neat.corpus.privacy.masking import MASK, mask_handles, mask_texts
from neat.corpus.privacy.names import Names
from neat.corpus.privacy.pseudonyms import STAND_IN, stand_in
from neat.corpus.records import Batch
from neat.workflows.project import Project
from neat.workflows.storage.post_index import post_index

_USUAL_MOST_WORDS = 3  # for members from format 0001, whose number is not known
_STARS = re.compile(rf"{re.escape(MASK)}+")


def names_of(project: Project, members: Sequence[tuple[int, str, str | None, int | None]]) -> Names:
    """Each member is an id, the two hashes of the name and its number of words."""
    by_hash = defaultdict(list)
    for member_id, *hashes, _ in members:
        for known in filter(None, hashes):
            by_hash[known].append(member_id)

    @cache
    def is_term(word: str) -> bool:
        from neat.workflows.knowledge import project_vocabulary  # slow, and seldom needed

        vocabulary = project_vocabulary(project)
        return bool(vocabulary.resolve_drug(word) or vocabulary.resolve_effect(word))

    most_words = max((words or _USUAL_MOST_WORDS for *_, words in members), default=1)
    return Names(project.setting("pseudonym_key"), dict(by_hash), is_term, most_words)


class Masks:
    """A text keeps its length, so offsets hold. Make one for each export."""

    def __init__(self, project: Project) -> None:
        self._index, self._secret = post_index(project), project.setting("pseudonym_key")
        with project.store.read() as connection:
            self._names = names_of(project, queries.member_hashes(connection))
        self._writers = lru_cache(1000)(self._members_in)

    def texts(self, post_ids: Sequence[int], texts: Sequence[str]) -> list[str]:
        """For the texts of these posts, or notes on them."""
        return self._without_names(post_ids, mask_texts(texts))

    def places(self, post_ids: Sequence[int], places: Sequence[str | None]) -> list[str | None]:
        """For boards and addresses, whose long numbers are no phones."""
        if not any(places):
            return list(places)
        hidden = self._without_names(post_ids, [mask_handles(place or "") for place in places])
        return [place or None for place in hidden]

    def ids(self, ids: Sequence[str | None]) -> list[str | None]:
        """An id gets the same stand-in wherever it occurs, so tables can still be joined."""
        changed = {}
        for given in set(ids):
            if given and not given.isdigit():
                hidden = self._names.hide(mask_handles(given))
                if hidden != given:
                    changed[given] = _STARS.sub(stand_in(given, self._secret), hidden)
        return [changed.get(given, given) for given in ids] if changed else list(ids)  # type: ignore[arg-type]

    def _without_names(self, post_ids: Sequence[int], texts: Sequence[str]) -> list[str]:
        threads = self._index.thread.take(post_ids, mode="clip").tolist()
        return [
            self._names.hide(text, partial(self._wrote_in, thread))
            for thread, text in zip(threads, texts, strict=True)
        ]

    def _wrote_in(self, thread: int, members: Collection[int]) -> bool:
        return not self._writers(thread).isdisjoint(members)

    def _members_in(self, thread: int) -> set[int]:
        return set(self._index.member[self._index.thread_posts(thread)].tolist())


def with_own_ids(project: Project, batches: Iterable[Batch]) -> Iterator[Batch]:
    """For an export that is read back: the project's own ids, where the file has stand-ins."""

    @cache
    def originals() -> dict[str, str]:
        with project.store.read() as connection:
            keys = all_keys(connection)
        return dict(zip(Masks(project).ids(keys), keys, strict=True))  # type: ignore[arg-type]

    def own(given: str) -> str:
        return originals().get(given, given) if STAND_IN.search(given) else given

    for batch in batches:
        for post in batch.posts:
            if post.pseudonymous:
                post.post_id, post.thread_id = own(post.post_id), own(post.thread_id)
                post.parent_id = post.parent_id and own(post.parent_id)
        batch.annotations = [mark._replace(post_id=own(mark.post_id)) for mark in batch.annotations]
        yield batch
