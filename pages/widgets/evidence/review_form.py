"""The note and the verdict buttons for a signal. Streamlit's own field would lose a draft."""

from pathlib import Path

import streamlit as st

from neat.evidence.records import Signal
from neat.workflows.signals import LONGEST_NOTE

ACTIONS = {"confirmed": "Confirm", "dismissed": "Dismiss", "open": "Reopen"}

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
_HTML = """<form><label>Note<textarea rows="3" placeholder="What the posts show"></textarea></label>
<div></div></form>"""
_STYLE = """
form { font: 0.9rem var(--st-font); color: var(--st-text-color); }
textarea, button {
  font: inherit; color: inherit; box-sizing: border-box; padding: 0.55rem 0.8rem;
  border: 1px solid var(--st-border-color); border-radius: var(--st-base-radius);
}
textarea {
  display: block; width: 100%; margin: 0.3rem 0 0.7rem; resize: vertical;
  background: var(--st-secondary-background-color);
}
button { margin-right: 0.6rem; background: none; cursor: pointer; }
button:hover { background: var(--st-secondary-background-color); }
"""


def ask_for_review(signal: Signal) -> tuple[str, str] | None:
    """The verdict and the note, if a button was just pressed for this very signal."""
    name = f"{signal.drug}, {signal.effect}"
    form = st.components.v2.component("review_form", html=_HTML, css=_STYLE, js=_SCRIPT)
    data = {
        "name": name,
        "actions": {verdict: ACTIONS[verdict] for verdict in ACTIONS if verdict != signal.verdict},
        "longest": LONGEST_NOTE,
        "saved": [review.note for review in signal.reviews],
    }
    decided = form(key="review", data=data, on_decided_change=lambda: None).decided
    return (str(decided[1]), str(decided[2])) if decided and decided[0] == name else None
