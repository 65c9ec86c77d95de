"""The order of a thread's posts, from what the posts say and not from when they were imported."""

from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection

from db.posts import MISSING, order_cues


class OrderCues(NamedTuple):
    """An array each, by post."""

    imported: np.ndarray  # grows in the order of the files' rows
    has_parent: np.ndarray
    has_title: np.ndarray
    names_thread: np.ndarray  # its id is also its thread's
    number: np.ndarray  # at the end of its id
    stem: np.ndarray  # a hash of the rest of its id


def reading_order(thread: np.ndarray, created_at: np.ndarray, rank: np.ndarray) -> np.ndarray:
    """Positions thread by thread: by date where the whole thread has dates, and then by rank."""
    return np.lexsort((rank, _usable_dates(thread, created_at), thread))


def ranks(
    connection: Connection,
    post_ids: np.ndarray,
    thread: np.ndarray,
    created_at: np.ndarray,
    *,
    by_title: bool = True,
) -> np.ndarray:
    """What orders these posts where their dates do not. The ids must be ascending.

    The opening post comes first. The others follow by the numbers in their ids, if their thread's
    ids differ in nothing else, and otherwise as they were imported. `by_title` takes a title
    as a sign of the opening post.
    """
    rank = np.zeros(len(post_ids), dtype=np.int32)
    tied = _in_threads_with_ties(thread, created_at)
    if not len(tied):
        return rank
    rows = ((*row[:-1], hash(row[-1])) for row in order_cues(connection, post_ids[tied].tolist()))
    cues = OrderCues(*np.fromiter(rows, np.dtype((np.int64, len(OrderCues._fields)))).T)
    _, group = np.unique(thread[tied], return_inverse=True)
    numbered = _share_one_value(group, cues.stem, among=cues.names_thread == 0)
    place = np.where(numbered, cues.number, cues.imported)
    signs = (
        cues.imported,
        place,
        1 - cues.names_thread,
        by_title * (1 - cues.has_title),
        cues.has_parent,
    )
    likeliest = np.lexsort((*signs, group))
    is_reply = np.ones(len(tied), dtype=bool)
    is_reply[likeliest[np.diff(group[likeliest], prepend=-1) > 0]] = False
    rank[tied[np.lexsort((cues.imported, place, is_reply, group))]] = np.arange(len(tied))
    return rank


def _usable_dates(thread: np.ndarray, created_at: np.ndarray) -> np.ndarray:
    return np.where(np.isin(thread, thread[created_at == MISSING]), 0, created_at)


def _in_threads_with_ties(thread: np.ndarray, created_at: np.ndarray) -> np.ndarray:
    dates = _usable_dates(thread, created_at)
    order = np.lexsort((dates, thread))
    ties = (np.diff(thread[order]) == 0) & (np.diff(dates[order]) == 0)
    return np.flatnonzero(np.isin(thread, thread[order][1:][ties]))


def _share_one_value(group: np.ndarray, values: np.ndarray, among: np.ndarray) -> np.ndarray:
    """For each position, whether the chosen ones of its group all have the same value."""
    sample = np.zeros(group.max() + 1, dtype=values.dtype)
    sample[group[among]] = values[among]
    return ~np.isin(group, group[among & (values != sample[group])])
