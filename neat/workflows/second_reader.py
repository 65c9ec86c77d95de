"""Let a language model, or any other extractor, read posts beside the built-in reader."""

from neat.text.second_reader.server import ChatServer
from neat.workflows.second_reading.asking import read_posts, try_reader
from neat.workflows.second_reading.choosing import (
    connect_reader,
    list_readers,
    remove_reader,
    use_reader,
    withdraw_consent,
)
from neat.workflows.second_reading.comparison import compare_readers
from neat.workflows.second_reading.files import export_samples, import_readings
from neat.workflows.second_reading.selection import Selection, estimate_run
from neat.workflows.second_reading.teaching import teach_built_in

__all__ = [
    "ChatServer",
    "Selection",
    "compare_readers",
    "connect_reader",
    "estimate_run",
    "export_samples",
    "import_readings",
    "list_readers",
    "read_posts",
    "remove_reader",
    "teach_built_in",
    "try_reader",
    "use_reader",
    "withdraw_consent",
]
