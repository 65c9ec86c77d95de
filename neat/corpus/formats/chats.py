"""Telegram and Discord exports. A message and the replies to it make a thread."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from neat.corpus.fields.quoting import quoted
from neat.corpus.files import InputFile
from neat.corpus.formats.json_records import Row, expect, objects, record_blocks
from neat.corpus.tables import InputTable, cell_text

_DISCORD_POSTS = ("", "Default", "Reply", "0", "19")  # other types are joins, pins and calls


def chat_table(file: InputFile, first: Row) -> InputTable | None:
    listed = first.get("messages")
    message = listed[0] if isinstance(listed, list) and listed else first
    keys = set(message) if isinstance(message, dict) else set()
    if isinstance(first.get("chats"), dict) or (
        message is not first and "type" in keys and keys & {"from_id", "actor_id", "date_unixtime"}
    ):
        return InputTable(
            file, "Telegram", partial(record_blocks, file, _telegram), "record", fixed=True
        )
    if {"guild", "channel", "messages"} <= first.keys() or (
        {"channel_id", "content", "author"} <= keys and isinstance(message["author"], dict)
    ):
        return InputTable(
            file, "Discord", partial(record_blocks, file, _discord), "record", fixed=True
        )
    return None


def _inner(record: Row, key: str) -> Row:
    return expect(record.get(key) or {}, dict, key)


def _reactions(message: Row) -> int | None:
    reactions = objects(message.get("reactions"), "reactions")
    return sum(expect(reaction.get("count", 0), int, "count") for reaction in reactions)


def _telegram(record: Row) -> Iterator[Row]:
    chats = objects(_inner(record, "chats").get("list"), "chats")
    for chat in chats or [record]:
        prefix = f"{cell_text(chat.get('id'))}-" if chats else ""  # each chat counts from 1
        is_private = chat.get("type") == "personal_chat"  # and is named after a person
        for message in objects(chat.get("messages"), "messages"):
            if message.get("type") == "service":
                continue
            text, parent = _joined(message.get("text")), message.get("reply_to_message_id")
            yield {
                "post_id": prefix + cell_text(message.get("id")),
                "parent_id": parent and prefix + cell_text(parent),
                # Two members can show the same name.
                "author": message.get("from_id") or message.get("from"),
                "created_at": message.get("date_unixtime") or message.get("date"),
                "thanks": _reactions(message),
                "board": None if is_private else chat.get("name"),
                "text": quoted(text) if text and "forwarded_from" in message else text,
            }


def _joined(text: Any) -> str:
    """Formatted text is a list of strings and of objects that each hold one."""
    if isinstance(text, dict):
        words = cell_text(text.get("text"))
        return f"\n{quoted(words)}\n" if text.get("type") == "blockquote" else words
    if isinstance(text, list):
        return "".join(_joined(part) for part in text if not isinstance(part, list)).strip("\n")
    return cell_text(text)


def _discord(record: Row) -> Iterator[Row]:
    """As DiscordChatExporter saves a channel, or as Discord's API gives its messages."""
    channel = _inner(record, "channel")
    is_thread = "Thread" in cell_text(channel.get("type"))
    for message in objects(record["messages"], "messages") if "messages" in record else [record]:
        if cell_text(message.get("type")) not in _DISCORD_POSTS:
            continue
        author = _inner(message, "author")
        reference = _inner(message, "reference") or _inner(message, "message_reference")
        own, marker, quote = cell_text(message.get("content")).partition(">>> ")
        is_quote = marker and own[-1:] in ("", "\n")  # it runs to the end of the message
        is_bot = author.get("isBot") or author.get("bot")
        opens = is_thread and message.get("id") == channel.get("id")
        yield {
            "post_id": message.get("id"),
            "thread_id": channel.get("id") if is_thread else None,
            "parent_id": reference.get("messageId") or reference.get("message_id"),
            "author": None if is_bot else author.get("name") or author.get("username"),
            "created_at": message.get("timestamp"),
            "thanks": _reactions(message),
            "board": channel.get("category" if is_thread else "name"),
            "title": channel.get("name") if opens else None,
            "text": own + (quoted(quote) if is_quote else marker + quote),
        }
