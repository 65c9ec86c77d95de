"""What an upload holds: its counts, its problems and how a few threads start."""

import re

import streamlit as st

from neat.corpus.records import PostRecord
from neat.evidence.wording import counted
from neat.workflows.imports.summary import ImportSummary
from pages.widgets.data.import_choices import FIELD_TITLES
from pages.widgets.text import day, literal

EXCERPT_CHARACTERS = 240
_OPTION = re.compile(
    r"(?<=with )--(?:(map|label) (?:'([^'=]*)=[^']*'|([^\s=]+)=[^\s.,)]*)|([a-z-]+)(?: NAME)?)"
)
_CONTROLS = {
    "map": "the lists under “How it is read”",
    "label": "“Labels in columns”",
    "skip-problems": "“Leave out the problem rows”",
    "annotator": "“Labelled by” filled in",
    "source": "“Source”",
    "encoding": "“Encoding”",
    "no-html": "“The text is”",
}


def with_controls(message: str) -> str:
    """A message that names this screen's controls where it named the command's options."""

    def control(option: re.Match[str]) -> str:
        field = FIELD_TITLES.get(option[2] or option[3]) if option[1] == "map" else None
        return f"the list “{field}”" if field else _CONTROLS.get(option[1] or option[4], option[0])

    return _OPTION.sub(control, message)


def show_counts(summary: ImportSummary) -> None:
    counts = [
        ("New posts", summary.new_posts, "Posts that the project does not have yet."),
        ("Known posts", summary.known_posts, "Already here, so they are not added again."),
        ("Problem rows", summary.problem_rows, "Rows that cannot be read as they are."),
    ]
    extras = [
        (
            "Updated posts",
            summary.updated_posts,
            "Known posts that get another author, date or the like.",
        ),
        ("Changed thanks", summary.updated_thanks, "Known posts whose thanks are updated."),
        ("Labels", summary.labels, "In the files. Those already here are not added again."),
        ("Spans", summary.spans, "In the files. Those already here are not added again."),
        ("Links", summary.links, "In the files. Those already here are not added again."),
        ("Decisions", summary.decisions, "In the files. Those already here are not added again."),
    ]
    counts += [extra for extra in extras if extra[1]]
    for column, (title, count, meaning) in zip(st.columns(len(counts)), counts, strict=True):
        column.metric(title, f"{count:,}", help=meaning, border=True)


def show_notes(notes: list[str], problems: list[str]) -> None:
    for note in notes:
        st.caption(f":material/info: {literal(with_controls(note))}")
    if problems:
        box = st.expander("The first problem rows", expanded=True, icon=":material/warning:")
        rows = box.container(height=200 if len(problems) > 5 else "content", border=False)
        rows.text("\n".join(f"{with_controls(problem)}." for problem in problems))


def show_threads(threads: list[list[PostRecord]], keep_names: bool) -> None:
    st.subheader("Preview")
    if not threads:
        st.caption("Threads appear here once there are posts that can be read.")
    elif not keep_names:
        st.caption("Authors are shown as in the file. The import turns them into pseudonyms.")
    for posts in threads:
        with st.container(border=True, gap="xsmall"):
            opening, *replies = posts
            _show_post(opening)
            for reply in replies:
                with st.container(horizontal=True, wrap=False):
                    st.markdown(":gray[:material/subdirectory_arrow_right:]", width="content")
                    with st.container():
                        _show_post(reply)


def _show_post(post: PostRecord) -> None:
    with st.container(gap=None):
        if post.title_length:
            st.markdown(f"**{literal(_excerpt(post.text[: post.title_length]))}**")
        st.caption(literal(" · ".join(_facts(post))))
        if body := post.text[post.title_length :].strip():
            st.text(_excerpt(body))
        elif not post.title_length:
            st.caption("*No text*")


def _facts(post: PostRecord) -> list[str]:
    facts = [
        post.author or "no author",
        day(post.created_at) if post.created_at is not None else "",
        f"thanks: {post.thanks:,}" if post.thanks is not None else "",
        post.board or "",
        "; ".join(post.drugs),
        f"for {post.condition}" if post.condition else "",
        f"rating: {post.rating:g}" if post.rating is not None else "",
        *dict.fromkeys(f"{answer.target}: {answer.answer}" for answer in post.answers),
        counted(len(post.spans), "span") if post.spans else "",
    ]
    return [_excerpt(fact, 60) for fact in facts if fact]


def _excerpt(text: str, length: int = EXCERPT_CHARACTERS) -> str:
    lines = "\n".join(filter(str.strip, text[: length + 1].split("\n")[:8]))
    return lines[:length].rstrip() + "…" if len(text) > length else lines
