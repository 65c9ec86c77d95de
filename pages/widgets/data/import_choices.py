"""What the importer can correct before an import: columns, labels, source and privacy."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial
from secrets import token_hex
from typing import Any

import streamlit as st

from neat.corpus.log import ColumnQuestionError, FileReport
from neat.evidence.wording import counted
from neat.workflows.labels import list_targets
from neat.workflows.project import Project
from pages.widgets.text import literal

FILES_SHOWN = 6
FIELD_TITLES = {
    "text": "Text",
    "title": "Title",
    "post_id": "Post id",
    "thread_id": "Thread id",
    "parent_id": "Replies to",
    "author": "Author",
    "created_at": "Date",
    "thanks": "Thanks",
    "board": "Board",
    "url": "Address",
    "drugs": "Drugs",
    "condition": "Condition",
    "rating": "Rating",
}
_MARKUP: dict[Any, str] = {
    None: "Judge by the text",
    True: "HTML",
    False: "Plain text, kept as typed",
}
_DATE_ORDERS = {"day-first": "Day first", "month-first": "Month first"}


@dataclass
class ImportChoices:
    """Only what the person has changed. Everything else stays as it was recognised."""

    key: str = field(default_factory=token_hex)  # keeps one import's widgets from the next's
    file_columns: dict[str, dict[str, str]] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)
    source: str = ""
    annotator: str = ""
    date_order: str | None = None
    html: bool | None = None
    encoding: str = ""
    keep_names: bool = False

    def reading(self) -> dict[str, Any]:
        return {
            "file_columns": deepcopy(self.file_columns),
            "labels": {target: column for target, column in self.labels.items() if column},
            "source": self.source.strip() or None,
            "annotator": self.annotator.strip() or None,
            "date_order": self.date_order,
            "html": self.html,
            "encoding": self.encoding.strip() or None,
        }

    def widget(self, name: str) -> dict[str, Any]:
        """The arguments that tie a widget to the attribute of this name."""
        return _bound(f"{self.key}-{name}", lambda value: setattr(self, name, value))


def _bound(key: str, keep: Callable[[Any], None]) -> dict[str, Any]:
    return {"key": key, "on_change": lambda: keep(st.session_state[key])}


def date_question(choices: ImportChoices, example: str | None) -> None:
    question = f"Which comes first in dates like {literal(example)}?" if example else "Dates"
    st.radio(
        question,
        list(_DATE_ORDERS),
        index=list(_DATE_ORDERS).index(choices.date_order) if choices.date_order else None,
        format_func=_DATE_ORDERS.__getitem__,
        horizontal=True,
        help="No date in the column settles it, and NEAT does not guess.",
        **choices.widget("date_order"),
    )


def column_question(choices: ImportChoices, question: ColumnQuestionError) -> None:
    """A button for each answer. All of them are known to give posts."""

    def answer(columns: Mapping[str, str]) -> None:
        choices.file_columns.setdefault(question.file, {}).update(columns)

    st.warning(literal(f"{question.file}: {question.question}."), icon=":material/help:")
    row = st.container(horizontal=True)
    for number, columns in enumerate(question.answers):
        titles = {FIELD_TITLES[name].lower(): column for name, column in columns.items()}
        parts = (f"{c.replace('+', ' and ')} as {t}" if c else f"no {t}" for t, c in titles.items())
        key = f"{choices.key}-answer-{number}"
        row.button(literal(f"Use {', '.join(parts)}"), key=key, on_click=answer, args=(columns,))


def column_choices(project: Project, choices: ImportChoices, files: list[FileReport]) -> None:
    st.subheader("How it is read")
    for number, file in enumerate(files[:FILES_SHOWN]):
        rows = f" · {counted(file.rows, 'row')}" if file.rows else ""
        heading = f"{literal(file.name)} · {file.format}{rows}"
        if not file.columns:
            st.caption(heading)
            continue
        with st.expander(heading, expanded=number == 0 or not file.rows):
            _field_pickers(choices, file)
        if file.left_out:
            st.caption(f"Columns left out: {literal(', '.join(file.left_out))}")
    if len(files) > FILES_SHOWN:
        st.caption(f"And {counted(len(files) - FILES_SHOWN, 'more file')}.")
    if names := list(dict.fromkeys(name for file in files for name in file.columns)):
        with st.expander("Labels in columns", expanded=any(choices.labels.values())):
            _label_pickers(project, choices, names)


def _field_pickers(choices: ImportChoices, file: FileReport) -> None:
    chosen = choices.file_columns.get(file.name, {})

    def keep(name: str, column: str) -> None:
        choices.file_columns.setdefault(file.name, {})[name] = column

    key = f"{choices.key}-{file.name}"
    text = chosen.get("text", file.mapping.get("text", ""))
    texts = [text] if text in file.columns else list(filter(None, text.split("+")))
    st.multiselect(
        "Text",
        list(dict.fromkeys([*file.columns, *texts])),
        default=texts,
        placeholder="(none)",
        help="Several columns are joined, in the order chosen.",
        select_all=False,
        **_bound(f"{key}-text-{text}", lambda columns: keep("text", "+".join(columns))),
    )
    for number, (name, title) in enumerate(list(FIELD_TITLES.items())[1:]):
        if number % 3 == 0:
            row = st.columns(3)
        current = chosen.get(name, file.mapping.get(name, ""))
        with row[number % 3]:
            _picker(title, file.columns, current, f"{key}-{name}", partial(keep, name))


def _label_pickers(project: Project, choices: ImportChoices, names: list[str]) -> None:
    st.caption("Columns of yes and no, or 1 and 0. A blank cell is no label.")
    for target in list_targets(project):

        def keep(column: str, name: str = target.name) -> None:
            choices.labels[name] = column

        current = choices.labels.get(target.name, "")
        _picker(literal(target.title), names, current, f"{choices.key}-label-{target.id}", keep)
    st.text_input(
        "Labelled by",
        placeholder="imported",
        help="Used where the file does not name an annotator.",
        max_chars=100,
        **choices.widget("annotator"),
    )


def _picker(
    title: str, columns: list[str], current: str, key: str, keep: Callable[[str], None]
) -> None:
    options = list(dict.fromkeys(["", *columns, current]))
    st.selectbox(
        title,
        options,
        index=options.index(current),
        format_func=lambda name: name or "(none)",
        # One choice can change how another field is recognised, so the key holds the value.
        **_bound(f"{key}-{current}", keep),
    )


def general_choices(choices: ImportChoices) -> None:
    with st.expander("Source, privacy and text"):
        st.text_input(
            "Source",
            placeholder="forum",
            help="Give each forum its own name, so that their ids cannot collide. "
            "Use the same name for a newer export of the same forum.",
            max_chars=100,
            **choices.widget("source"),
        )
        st.checkbox(
            "Keep authors' names",
            help="Otherwise authors get pseudonyms, and their names are stored nowhere.",
            **choices.widget("keep_names"),
        )
        markup, encoding = st.columns(2)
        markup.selectbox(
            "The text is",
            list(_MARKUP),
            format_func=lambda html: _MARKUP[html],
            **choices.widget("html"),
        )
        encoding.text_input(
            "Encoding", placeholder="Judge by the bytes", **choices.widget("encoding")
        )
