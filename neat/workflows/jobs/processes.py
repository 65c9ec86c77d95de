"""Child processes that stay out of the way and do not outlive their parent."""

import gc
import importlib
import os
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

import psutil

from neat.errors import NeatError


def load_task(name: str) -> Callable[..., Any]:
    """The function named "module:function". Callers pass names to avoid importing heavy modules."""
    module, function = name.split(":")
    return getattr(importlib.import_module(module), function)


def work_in_background() -> None:
    """Let the web process go first, so that labelling stays quick."""
    gc.set_threshold(100_000)  # batches make millions of objects, and hardly any cycles
    process = psutil.Process()
    if sys.platform == "win32":
        process.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        process.nice(max(10, process.nice()))


def start_time(pid: int) -> float | None:
    """When a process started, or None if it has ended."""
    try:
        process = psutil.Process(pid)
        return None if process.status() == psutil.STATUS_ZOMBIE else process.create_time()
    except psutil.Error:
        return None


def become_worker(parent_pid: int) -> None:
    """Run at low priority, and exit with the parent even if it is killed."""

    def wait_for_parent() -> None:
        while start_time(parent_pid) is not None:
            time.sleep(0.5)
        os._exit(1)

    work_in_background()
    threading.Thread(target=wait_for_parent, daemon=True).start()


def describe_failure(error: BaseException) -> str:
    if isinstance(error, NeatError):
        return str(error)
    return f"{type(error).__name__}: {error}"
