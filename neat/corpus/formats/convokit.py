"""ConvoKit corpora: utterances.jsonl, with the titles from conversations.json."""

from collections.abc import Iterator, Sequence
from functools import partial

from neat.corpus.files import InputFile, file_at
from neat.corpus.formats.json_posts import flat_row
from neat.corpus.formats.json_records import Row, json_records, record_blocks
from neat.corpus.log import ReadLog
from neat.corpus.tables import Block, InputTable, cell_text

COMPANIONS = ("conversations.json", "speakers.json", "users.json", "corpus.json", "index.json")


def is_convokit(record: Row) -> bool:
    names = ({"reply-to", "reply_to"}, {"conversation_id", "root"}, {"speaker", "user"}, {"meta"})
    return all(either.intersection(record) for either in names)


def convokit_table(file: InputFile, others: Sequence[InputFile]) -> InputTable:
    return InputTable(
        file, "ConvoKit", partial(_blocks, file, _conversations(file, others)), "record"
    )


def is_companion(file: InputFile) -> bool:
    return file.base_name.startswith(COMPANIONS)


def _conversations(file: InputFile, others: Sequence[InputFile]) -> InputFile | None:
    for other in others:
        if other.folder == file.folder and other.base_name.startswith("conversations.json"):
            return other
    beside = file.path and file.path.with_name("conversations.json")
    return file_at(beside) if beside and beside.is_file() else None


def _blocks(file: InputFile, conversations: InputFile | None, log: ReadLog) -> Iterator[Block]:
    titles = dict(_titles(conversations, log)) if conversations else {}

    def rows(utterance: Row) -> list[Row]:
        thread = cell_text(utterance.get("conversation_id") or utterance.get("root"))
        opens = cell_text(utterance.get("id")) == thread
        row = flat_row(utterance) | {"conversation_id": thread}
        return [row | {"title": titles.get(thread) if opens else None}]

    return record_blocks(file, rows, log)


def _titles(conversations: InputFile, log: ReadLog) -> Iterator[tuple[str, str]]:
    for _, by_id in json_records(conversations, log):
        for conversation_id, conversation in by_id.items():
            if isinstance(conversation, dict):
                yield conversation_id, cell_text(flat_row(conversation).get("title"))
