"""Downloads, streamed from disk. Streamlit's own would hold the whole file in memory."""

from datetime import date

from starlette.background import BackgroundTask
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Route

from neat.errors import ForbiddenError, NeatError
from neat.workflows.exports.downloads import prepare_download


def download(request: Request) -> Response:
    name = request.path_params["name"]
    options = {"details": True} if name.startswith("mentions.") else {}
    try:
        ready = prepare_download(request.state.project, name, **options)
    except NeatError as error:
        return PlainTextResponse(str(error), 403 if isinstance(error, ForbiddenError) else 400)
    return FileResponse(
        ready.file,
        filename=f"neat-{ready.file.stem}-{date.today()}{ready.file.suffix}",
        media_type="application/octet-stream",
        headers={"Cache-Control": "no-store"},
        background=BackgroundTask(ready.delete),
    )


ROUTES = [Route("/api/download/{name}", download)]
