"""The sign-in and invitation forms. They are plain HTTP, because only a response sets a cookie."""

import re
from pathlib import Path
from typing import Any

import jinja2
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from neat.errors import NeatError
from neat.workflows.access.credentials import MIN_PASSWORD_LENGTH, SIGN_IN, TOKEN_SECONDS
from neat.workflows.access.sign_in import ThrottledError, accept_invitation, invited_name, sign_in
from neat.workflows.project import open_project
from pages.server.guard import cookie_name, visitor_project

_FORM = jinja2.Template(
    Path(__file__).with_name("sign_in.html").read_text(encoding="utf-8"), autoescape=True
)


async def sign_in_form(request: Request) -> Response:
    if request.method != "POST":
        return (
            RedirectResponse(_next(request), 303) if visitor_project(request.cookies) else _form()
        )
    name, password = await _fields(request, "name", "password")
    address = request.client.host if request.client else ""
    try:
        token = await run_in_threadpool(sign_in, open_project(), name, password, address)
    except NeatError as error:
        return _form(429 if isinstance(error, ThrottledError) else 401, name=name, error=error)
    return _signed_in(request, token)


async def join_form(request: Request) -> Response:
    project, invitation = open_project(), request.query_params.get("token", "")
    try:
        name = invited_name(project, invitation)
    except NeatError as error:
        return _form(410, closed=True, error=error)
    if request.method != "POST":
        return _form(joining=True, name=name)
    password, repeated = await _fields(request, "password", "repeated")
    try:
        if password != repeated:
            raise NeatError("The two passwords differ.")
        token = await run_in_threadpool(accept_invitation, project, invitation, password)
    except NeatError as error:
        return _form(400, joining=True, name=name, error=error)
    return _signed_in(request, token)


async def _fields(request: Request, *names: str) -> list[str]:
    async with request.form(max_files=0, max_fields=10, max_part_size=4096) as form:
        return [str(form.get(name, "")) for name in names]


def _form(status: int = 200, **values: Any) -> Response:
    page = _FORM.render(min_length=MIN_PASSWORD_LENGTH, **values)
    return HTMLResponse(page, status, headers={"Cache-Control": "no-store"})


def _next(request: Request) -> str:
    """Where to go after signing in: one of the app's screens, never another site."""
    place = request.query_params.get("next", "")
    return place if re.fullmatch(r"/\w*(\?.*)?", place) else "/"


def _signed_in(request: Request, token: str) -> Response:
    response = RedirectResponse(_next(request), 303)
    response.set_cookie(
        cookie_name(open_project()),
        token,
        max_age=TOKEN_SECONDS[SIGN_IN],
        httponly=True,
        samesite="lax",
        secure=request.headers.get("origin", str(request.url)).startswith("https:"),
    )
    return response


ROUTES = [
    Route("/sign-in", sign_in_form, methods=["GET", "POST"]),
    Route("/join", join_form, methods=["GET", "POST"]),
]
