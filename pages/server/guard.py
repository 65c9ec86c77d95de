"""Checks every request before Streamlit or a route sees it: its host, its origin, its sender."""

from collections.abc import Mapping
from urllib.parse import urlencode

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose
from streamlit import config

from neat.errors import NeatError
from neat.workflows.access.credentials import digest
from neat.workflows.access.hosts import is_loopback
from neat.workflows.access.sign_in import for_visitor
from neat.workflows.project import OWNER, Project, open_project

PUBLIC_PATHS = ("/sign-in", "/join", "/_stcore/health")
STREAMLIT_ASSETS = "/static/"
HEADERS = {
    # The browser contacts no other host, whatever a post or a library asks of it.
    "Content-Security-Policy": (
        "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; "
        "form-action 'self'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def cookie_name(project: Project) -> str:
    """Its own for each project, because browsers share cookies between ports."""
    return f"neat-{digest(str(project.folder))[:8]}"


def visitor_project(cookies: Mapping[str, str]) -> Project | None:
    project = open_project()
    return for_visitor(project, cookies.get(cookie_name(project)))


class Guard:
    """Lets a request through with `request.state.project` acting as its sender, or refuses it."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        request = HTTPConnection(scope)
        refusal = _check_host(request) or _check_origin(request) or _check_sender(request)
        answer: ASGIApp = refusal or self._app
        if refusal and scope["type"] == "websocket":
            answer = WebSocketClose(code=1008)
        return await answer(scope, receive, send_with_headers)


def _check_host(request: HTTPConnection) -> Response | None:
    """An unknown name means DNS rebinding: another site's page, pointed at this address."""
    host = request.headers.get("host", "").lower()
    name, _, port = host.rpartition(":")
    if (name if port.isdecimal() else host).strip("[]") in config.get_option("server.allowedHosts"):
        return None
    return PlainTextResponse("Unknown host. Allow it with: neat serve --allow-host NAME", 400)


def _check_origin(request: HTTPConnection) -> Response | None:
    headers = request.headers
    own = [f"{scheme}://{headers['host'].lower()}" for scheme in ("http", "https")]
    # Browsers send no Origin when another site embeds an image or a script, but they do say so.
    foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
    follows_link = headers.get("sec-fetch-dest") == "document" and not _is_call(request)
    if headers.get("origin", own[0]).lower() not in own or (foreign and not follows_link):
        return PlainTextResponse("Requests from other sites are refused.", 403)
    return None


def _check_sender(request: HTTPConnection) -> Response | None:
    path = request.scope["path"]
    if path in PUBLIC_PATHS or path.startswith(STREAMLIT_ASSETS):
        return None
    try:
        project = visitor_project(request.cookies)
    except NeatError as error:
        return PlainTextResponse(str(error), 503)
    if project is None and _is_call(request):
        return JSONResponse({"error": "You are signed out. Reload the page to sign in."}, 401)
    if project is None:
        place = f"{path}?{request.url.query}".rstrip("?")
        return RedirectResponse(f"/sign-in?{urlencode({'next': place})}", 303)
    if project.actor is OWNER and not (request.client and is_loopback(request.client.host)):
        return PlainTextResponse("Without accounts, NEAT serves only its own machine.", 403)
    request.state.project = project
    return None


def _is_call(request: HTTPConnection) -> bool:
    """Whether a script rather than a person asks for this path."""
    return request.scope["path"].startswith(("/api/", "/_stcore/", "/media/"))
