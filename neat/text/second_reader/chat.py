"""Asks a server that speaks the OpenAI chat protocol about posts, several at a time."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any, NamedTuple, TypeVar

import msgspec
import openai
from anyio.from_thread import start_blocking_portal

from neat.errors import NeatError
from neat.text.mention_record import PostInContext
from neat.text.second_reader import prompt
from neat.text.second_reader.server import ChatServer, Outcome

RETRIES = 5  # the client waits as long as the server asks, or ever longer
SECONDS_TO_FINISH = 60  # that a stopped run waits for answers which are already paid for
_TICK_SECONDS = 0.3
_ABOUT_ONE_POST = (400, 413, 422, 500)
_ADVICE = {
    401: "Check the key in {variable}.",
    403: "Check the key in {variable}, and that it may use this model.",
    404: "Check the model's name, and the address, which usually ends in /v1.",
    429: "Check the account's quota, or allow fewer requests a minute. Then start it again.",
}

Item = TypeVar("Item")


class Reply(NamedTuple):
    outcome: Outcome
    record: prompt.Extraction | None = None
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    seconds: float = 0
    error: str = ""  # in the server's words


class _Message(msgspec.Struct):
    content: str | None = None
    refusal: str | None = None


class _Choice(msgspec.Struct):
    message: _Message = msgspec.field(default_factory=_Message)
    finish_reason: str | None = None


class _Usage(msgspec.Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(msgspec.Struct):
    """The part of a reply that is used. The client itself would accept any shape."""

    choices: list[_Choice]
    usage: _Usage | None = None


class Chat:
    def __init__(self, server: ChatServer, key: str, key_variable: str, *, local: bool) -> None:
        if not (key.isascii() and key.isprintable()):
            raise NeatError(f"{key_variable} holds characters that no key has. Set it again.")
        self._server, self._key, self._key_variable, self._local = server, key, key_variable, local

    def ask(
        self,
        posts: Iterator[tuple[Item, PostInContext]],
        keep: Callable[[list[tuple[Item, Reply]]], None],
        tick: Callable[[], None],
    ) -> None:
        """Hand replies to `keep` as they come, also those under way when `tick` or one raises."""
        server, asked = self._server, dict[Future[Reply], Item]()

        def collect(seconds: float) -> BaseException | None:
            done = wait(asked, seconds, FIRST_COMPLETED).done
            ended = {future: asked.pop(future) for future in done}
            if replies := [(item, f.result()) for f, item in ended.items() if not f.exception()]:
                keep(replies)
            return next(filter(None, (future.exception() for future in ended)), None)

        # Unlike threads, tasks can be called off, and unlike asyncio.run this works in a notebook.
        with (
            start_blocking_portal() as portal,
            portal.wrap_async_context_manager(self._client()) as client,
        ):
            try:
                waiting, due = next(posts, None), 0.0
                while waiting or asked:
                    tick()
                    has_room = waiting is not None and len(asked) < server.concurrency
                    pause = (
                        min(due - time.monotonic(), _TICK_SECONDS) if has_room else _TICK_SECONDS
                    )
                    if waiting and pause <= 0:
                        asked[portal.start_task_soon(self._ask, client, waiting[1])] = waiting[0]
                        due = time.monotonic() + 60 / (server.per_minute or float("inf"))
                        waiting = next(posts, None)
                    elif not asked:
                        time.sleep(pause)
                    elif failure := collect(pause):
                        raise failure
            finally:
                deadline = time.monotonic() + SECONDS_TO_FINISH
                while asked and (left := deadline - time.monotonic()) > 0:
                    collect(left)
                for future in asked:
                    future.cancel()

    def _client(self) -> openai.AsyncOpenAI:
        """No redirect or proxy may take posts to another host, and no other service's key goes."""
        unsent: Any = dict.fromkeys(("OpenAI-Organization", "OpenAI-Project"), openai.omit)
        return openai.AsyncOpenAI(
            base_url=self._server.url,
            api_key=self._key or "none",
            default_headers=unsent,
            max_retries=RETRIES,
            http_client=openai.DefaultAsyncHttpxClient(
                follow_redirects=False, trust_env=not self._local
            ),
        )

    async def _ask(self, client: openai.AsyncOpenAI, post: PostInContext) -> Reply:
        server, started = self._server, time.monotonic()
        request: Any = {
            "messages": prompt.messages(post),
            "response_format": prompt.response_format(),
        }
        try:
            response = await client.chat.completions.with_raw_response.create(
                model=server.model, **request, extra_body=server.request_options
            )
        except openai.APIStatusError as error:
            said = f"{server.host} answered {error.status_code}: {self._words_of(error)}"
            if error.status_code in _ABOUT_ONE_POST:
                refused = error.code == "content_filter"
                return Reply(Outcome.REFUSED if refused else Outcome.SERVER_ERROR, error=said)
            advice = _ADVICE.get(error.status_code, "Check the address, or try again later.")
            raise NeatError(f"{said} {advice.format(variable=self._key_variable)}") from None
        except openai.APIConnectionError:
            raise NeatError(
                f"No answer came from {server.url}. Check that the server is running, then start "
                "it again: what was read so far is kept."
            ) from None
        return self._reply(response.content)._replace(seconds=time.monotonic() - started)

    def _reply(self, body: bytes) -> Reply:
        try:
            completion = msgspec.json.decode(body, type=_Completion)
            choice, usage = completion.choices[0], completion.usage or _Usage()
        except (ValueError, IndexError):
            error = f"{self._server.url} did not answer as a chat server does. Check the address."
            return Reply(Outcome.SERVER_ERROR, error=error)
        tokens = usage.prompt_tokens, usage.completion_tokens
        if choice.message.refusal or choice.finish_reason == "content_filter":
            return Reply(Outcome.REFUSED, None, *tokens)
        if choice.finish_reason == "length":
            return Reply(Outcome.CUT_OFF, None, *tokens)
        try:
            return Reply(Outcome.READ, prompt.parse(choice.message.content or ""), *tokens)
        except ValueError:
            return Reply(Outcome.BAD_JSON, None, *tokens)

    def _words_of(self, error: openai.APIStatusError) -> str:
        """Some servers repeat the key that they refuse."""
        body = error.body
        words = str((body.get("message", body) if isinstance(body, dict) else body) or "no reason")
        words = words.replace(self._key, "(the key)") if self._key else words
        return " ".join(words.split())[:300].rstrip(".") + "."
