"""JSON routes for the widgets that save without a rerun."""

from collections.abc import Callable
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from neat.errors import ForbiddenError, NeatError
from neat.plain_data import plain
from neat.workflows.project import Project

Handler = Callable[[Project, dict[str, Any]], Any]

DEEPEST = 20


def json_route(path: str, handler: Handler) -> Route:
    """POST `path`: calls `handler(project, body)` in a thread, as whoever sent the request.

    A NeatError becomes {"error": message} with status 400, or 403 for a role that may not.
    """

    async def endpoint(request: Request) -> Response:
        try:
            body = await request.json()
        except (ValueError, RecursionError):
            body = None
        if not isinstance(body, dict) or not _is_shallow(body):
            return JSONResponse({"error": "The request must be a plain JSON object."}, 400)
        try:
            result = await run_in_threadpool(handler, request.state.project, body)
        except NeatError as error:
            status = 403 if isinstance(error, ForbiddenError) else 400
            return JSONResponse({"error": str(error)}, status)
        return JSONResponse(plain(result), headers={"Cache-Control": "no-store"})

    return Route(path, endpoint, methods=["POST"])


def _is_shallow(value: Any, levels: int = DEEPEST) -> bool:
    """What the parser still takes can be too deep for whatever reads it next."""
    if not isinstance(value, dict | list):
        return True
    inner = value.values() if isinstance(value, dict) else value
    return levels > 0 and all(_is_shallow(each, levels - 1) for each in inner)
