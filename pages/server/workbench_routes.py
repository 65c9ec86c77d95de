"""The widgets' scripts, and the routes through which the thread view reads and saves."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit
from pydantic import ConfigDict, ValidationError, validate_call
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

import pages.widgets
from neat.errors import NeatError
from neat.workflows import annotating, queue, review, spans
from neat.workflows.labelling import notes, thread_view
from neat.workflows.labelling import progress as labelling_progress
from neat.workflows.labelling.open_posts import give_back
from neat.workflows.project import Project
from pages.server.api import json_route


class Revalidated(StaticFiles):
    """Browsers must ask before using their copy, or an upgrade would mix old and new modules."""

    def file_response(self, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(*arguments, **options)
        response.headers["Cache-Control"] = "no-cache"
        return response


def workflow_route(name: str, workflow: Callable[..., Any]) -> BaseRoute:
    """The request's fields are the workflow's arguments, checked against its type hints."""
    checked = validate_call(config=ConfigDict(arbitrary_types_allowed=True))(workflow)

    def handle(project: Project, body: dict[str, Any]) -> Any:
        try:
            return checked(project, **body)
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"]))
            raise NeatError(f"The request is not valid at {place}: {first['msg']}.") from error
        except (OverflowError, UnicodeEncodeError) as error:
            raise NeatError("The request holds a number or text that cannot be stored.") from error

    return json_route(f"/api/{name}", handle)


WORKFLOWS: dict[str, Callable[..., Any]] = {
    "stretch": thread_view.thread_stretch,
    "context": thread_view.post_in_context,
    "sentence": thread_view.sentence_behind,
    "work": queue.next_work,
    "task": queue.task_for,
    "give-back": give_back,
    "state": labelling_progress.labelling_state,
    "history": labelling_progress.own_history,
    "answers": annotating.save_answers,
    "card": thread_view.post_card,
    "concepts": spans.concept_names,
    "proposals": spans.proposed_concepts,
    "mark-span": spans.mark_span,
    "change-span": spans.change_span,
    "remove-span": spans.remove_span,
    "link": spans.link_spans,
    "unlink": spans.unlink_spans,
    "note": notes.save_note,
    "close-flags": notes.close_flags,
    "reopen-flags": notes.reopen_flags,
    "cases": review.review_cases,
    "decide": review.decide,
}


def frame_script(_: Request) -> Response:
    file = Path(pages.widgets.__file__).with_name("frame.js")
    return FileResponse(file, headers={"Cache-Control": "no-cache"})


def charts_script(_: Request) -> Response:
    """Loads Streamlit's Plotly module, whose name changes with each release."""
    modules = Path(streamlit.__file__).parent.glob("static/static/js/PlotlyChart.*.js")
    imports = "".join(f'import "/static/js/{module.name}";' for module in modules)
    return Response(imports, media_type="text/javascript", headers={"Cache-Control": "no-cache"})


ROUTES = [
    Route("/charts.js", charts_script),
    Route("/frame.js", frame_script),
    Mount("/widgets", Revalidated(packages=[("pages.widgets.thread_view", "static")])),
    *(workflow_route(name, workflow) for name, workflow in WORKFLOWS.items()),
]
