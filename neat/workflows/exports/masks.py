"""What leaves the project hides contact details and the names of its members."""

import re
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import chain, compress
from operator import ne
from pathlib import Path
from typing import Any

from msgspec.msgpack import encode

from db import exports as queries
from db.imports import all_keys
from neat.corpus import privacy
from neat.corpus.privacy.masking import MASK, mask_handles, mask_texts
from neat.corpus.privacy.names import HashedName, Names
from neat.corpus.privacy.pseudonyms import STAND_IN, stand_in
from neat.corpus.records import Batch
from neat.workflows.project import Project
from neat.workflows.storage.post_index import post_index

_STARS = re.compile(rf"{re.escape(MASK)}+")


def names_of(project: Project, names: Iterable[Sequence[Any]]) -> Names:
    """Each has the fields of `HashedName`."""

    @cache
    def is_term(word: str) -> bool:
        from neat.workflows.knowledge import project_vocabulary  # slow, and seldom needed

        vocabulary = project_vocabulary(project)
        return bool(vocabulary.resolve_drug(word) or vocabulary.resolve_effect(word))

    return Names(project.setting("pseudonym_key"), list(map(HashedName._make, names)), is_term)


class Masks:
    """A text keeps its length, so offsets hold. Make one for each export."""

    def __init__(self, project: Project) -> None:
        self._index, self._secret = post_index(project), project.setting("pseudonym_key")
        with project.store.read() as connection:
            self._hashes = queries.member_hashes(connection)
        self._names = names_of(project, self._hashes)
        self._writers = lru_cache(1000)(self._members_in)

    def fingerprint(self) -> int:
        """Changes with all that `suspects` depends on: the members' names, and the code."""
        code = (Path(__file__), *sorted(Path(privacy.__file__).parent.glob("*.py")))
        return zlib.crc32(b"".join([encode(self._hashes), *map(Path.read_bytes, code)]))

    def suspects(self, texts: Sequence[str], *others: Sequence[str | None]) -> list[int]:
        """The rows of these columns that hold a contact, or words that may be a member's name."""
        short = list(chain(*others))
        found = self._names.read_ahead([*texts, *short]) | _without_handles(short).keys()
        found.update(compress(texts, map(ne, texts, mask_texts(texts))))
        rows = zip(texts, *others, strict=True) if found else ()
        return [row for row, values in enumerate(rows) if not found.isdisjoint(values)]

    def texts(self, post_ids: Sequence[int], texts: Sequence[str]) -> list[str]:
        """For the texts of these posts, or notes on them."""
        return self._without_names(post_ids, mask_texts(texts))

    def places(self, post_ids: Sequence[int], places: Sequence[Any]) -> list[Any]:
        """For boards and addresses, whose long numbers are no phones."""
        given = _without_handles(places)
        return self._without_names(
            post_ids, [given.get(place, place) for place in places] if given else places
        )

    def ids(self, ids: Sequence[Any]) -> list[Any]:
        """An id gets the same stand-in wherever it occurs, so tables can still be joined."""
        changed = _without_handles(ids)
        for given in self._names.read_ahead(ids):
            changed[given] = self._names.hide(changed.get(given, given))
        stand_ins = {
            given: _STARS.sub(stand_in(given, self._secret), hidden)
            for given, hidden in changed.items()
            if hidden != given
        }
        return [stand_ins.get(given, given) for given in ids] if stand_ins else list(ids)

    def _without_names(self, post_ids: Sequence[int], texts: Sequence[Any]) -> list[Any]:
        suspects = self._names.read_ahead(texts)
        threads = self._index.thread.take(post_ids, mode="clip").tolist()
        return [
            self._names.hide(text, partial(self._wrote_in, thread)) if text in suspects else text
            for thread, text in zip(threads, texts, strict=True)
        ]

    def _wrote_in(self, thread: int, members: Collection[int]) -> bool:
        return not self._writers(thread).isdisjoint(members)

    def _members_in(self, thread: int) -> set[int]:
        return set(self._index.member[self._index.thread_posts(thread)].tolist())


def _without_handles(values: Sequence[str | None]) -> dict[Any, str]:
    """Those with an e-mail address or a marked name, masked. Few columns have any."""
    distinct = list(filter(None, set(values)))
    joined = "\n".join(distinct)
    if mask_handles(joined) == joined:
        return {}
    return {value: hidden for value in distinct if (hidden := mask_handles(value)) != value}


def original_ids(project: Project) -> dict[str, str]:
    """The ids of posts and threads, by how an export shows them."""
    with project.store.read() as connection:
        keys = all_keys(connection)
    return dict(zip(Masks(project).ids(keys), keys, strict=True))


def with_own_ids(project: Project, batches: Iterable[Batch]) -> Iterator[Batch]:
    """For an export that is read back: the project's own ids, where the file has stand-ins."""
    originals = cache(partial(original_ids, project))

    def own(given: str) -> str:
        return originals().get(given, given) if STAND_IN.search(given) else given

    for batch in batches:
        for post in batch.posts:
            if post.pseudonymous:
                post.post_id, post.thread_id = own(post.post_id), own(post.thread_id)
                post.parent_id = post.parent_id and own(post.parent_id)
        batch.annotations = [mark._replace(post_id=own(mark.post_id)) for mark in batch.annotations]
        yield batch
