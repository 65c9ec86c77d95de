"""The entry point of the neat command."""

import atexit
import gc
import importlib
import os
import pkgutil
import signal
import sys

import neat.cli
from neat.errors import NeatError


def main() -> None:
    os.umask(0o077)  # health data: whatever a command writes is for its owner only
    # Collecting garbage while libraries load, and again at exit, is a quarter of a quick command.
    gc.set_threshold(400_000)
    atexit.register(gc.freeze)
    # Asked to stop, a command still deletes its temporary files and closes the store.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    from neat.cli.base import app, say

    load_commands()
    try:
        app(prog_name="neat")
    except (NeatError, OSError) as error:
        say(f"Error: {error}")
        sys.exit(1)


def load_commands() -> None:
    """Each module of this package registers its commands when it is imported."""
    for module in pkgutil.iter_modules(neat.cli.__path__):
        importlib.import_module(f"neat.cli.{module.name}")
