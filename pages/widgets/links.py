"""Every screen's address, and links between screens."""

import importlib
from typing import Any, NamedTuple
from urllib.parse import urlencode

import streamlit as st

from neat.workflows.project import Role


class Screen(NamedTuple):
    section: str
    title: str
    icon: str
    role: Role = Role.VIEWER


# Each name is a module in pages/ with a render() function, and the screen's URL path.
SCREENS = {
    "home": Screen("", "Home", "home"),
    "threads": Screen("Explore", "Threads", "forum"),
    "drugs": Screen("Explore", "Drugs", "pill"),
    "signals": Screen("Explore", "Signals", "flag"),
    "members": Screen("Explore", "Members", "person"),
    "clusters": Screen("Explore", "Clusters", "bubble_chart"),
    "annotate": Screen("Label", "Annotate", "edit_note", Role.ANNOTATOR),
    "review": Screen("Label", "Review", "rule"),
    "models": Screen("Label", "Models", "monitoring"),
    "data": Screen("Project", "Data", "database"),
    "vocabulary": Screen("Project", "Vocabulary", "dictionary"),
    "study": Screen("Project", "Study", "tune", Role.ADMIN),
    "team": Screen("Project", "Team", "group"),
}


def page(name: str) -> st.Page:
    def render() -> None:
        importlib.import_module(f"pages.{name}").render()

    # With an icon, Streamlit would fetch the tab's icon from a font host.
    return st.Page(render, title=SCREENS[name].title, url_path=name, default=name == "home")


def _parameters(values: dict[str, Any]) -> dict[str, str]:
    return {
        name: str(value).lower() if isinstance(value, bool) else str(value)
        for name, value in values.items()
        if value is not None
    }


def url(name: str, /, **parameters: Any) -> str:
    """An address for a table cell or a widget. Threads takes the fields of PostFilter."""
    return f"/{name}?{urlencode(_parameters(parameters))}".rstrip("?")


def link(name: str, label: str, /, *, icon: str | None = None, **parameters: Any) -> None:
    """A link that changes screen without reloading the app. `label` is Markdown.

    It has the screen's icon unless another is given; "" means none.
    """
    icon = f":material/{SCREENS[name].icon}:" if icon is None else icon
    st.page_link(
        page(name), label=f":blue[{label}]", icon=icon or None, query_params=_parameters(parameters)
    )


def go_to(name: str, /, **parameters: Any) -> None:
    """Change screen from a script, as after a click on a table's row. Back undoes it."""
    st.switch_page(page(name), query_params=_parameters(parameters))


def next_step(name: str, label: str, /, *, icon: str | None = None, **parameters: Any) -> None:
    """A prominent button to the screen on which the work goes on. `label` is Markdown."""
    if st.button(label, type="primary", icon=icon):
        go_to(name, **parameters)


def number_in_url(name: str) -> int | None:
    """A whole-number parameter such as ?thread=12, or None if it is absent or malformed."""
    value = st.query_params.get(name, "")
    return int(value) if value.isdecimal() and len(value) < 10 else None
