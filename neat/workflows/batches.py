"""Runs a function over batches: here, on all of this machine's cores, or on a Dask cluster."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from neat.errors import NeatError

Batch = TypeVar("Batch")
Result = TypeVar("Result")

_cluster: ContextVar[Any] = ContextVar("cluster", default=None)


@contextmanager
def on_cluster(scheduler: str | None) -> Iterator[None]:
    """Send the batches of the block to the Dask scheduler at this address, if one is given."""
    if scheduler is None:
        yield
        return
    with _connect(scheduler) as client:
        previous = _cluster.set(client)
        try:
            yield
        finally:
            _cluster.reset(previous)


def _connect(scheduler: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise NeatError(
            "--scheduler needs Dask. In NEAT's environment, run: pip install distributed"
        ) from error
    try:
        return Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise NeatError(f"No Dask scheduler answers at {scheduler!r}: {error}") from error


def map_batches(
    function: Callable[[Batch], Result], batches: Iterable[Batch], *, processes: bool = False
) -> Iterator[Result]:
    """Yield `function(batch)` in order, reading only a few batches ahead.

    `function` is a module-level function, or a partial of one, that takes plain data and never
    touches the project. Ask for `processes` when it uses one core and the work outweighs
    starting a process per core.
    """
    if client := _cluster.get():
        ahead = 2 * max(1, sum(client.nthreads().values()))
        yield from _in_order(client.get_executor(pure=False), function, batches, ahead)
    elif processes:
        yield from _on_every_core(function, batches)
    else:
        yield from map(function, batches)


def _on_every_core(
    function: Callable[[Batch], Result], batches: Iterable[Batch]
) -> Iterator[Result]:
    from loky import ProcessPoolExecutor, cpu_count

    from neat.workflows.jobs.processes import become_worker

    single_threaded = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    pool = ProcessPoolExecutor(
        initializer=become_worker, initargs=(os.getpid(),), env=single_threaded
    )
    try:
        yield from _in_order(pool, function, batches, 2 * cpu_count())
    except BrokenExecutor as error:
        raise NeatError(
            "A worker process stopped, perhaps for lack of memory. Run it again to continue."
        ) from error
    finally:
        pool.shutdown(kill_workers=True)


def _in_order(
    executor: Executor, function: Callable[[Batch], Result], batches: Iterable[Batch], ahead: int
) -> Iterator[Result]:
    pending: deque[Future[Result]] = deque()
    for batch in batches:
        pending.append(executor.submit(function, batch))
        if len(pending) > ahead:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()
