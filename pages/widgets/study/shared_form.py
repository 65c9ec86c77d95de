"""A form for texts that several admins may edit at once."""

import streamlit as st

from neat.errors import NeatError


class SharedForm:
    """Fill its fields from `opened_with`: Streamlit empties a field whose default changes."""

    def __init__(self, key: str, *stored: str) -> None:
        self.key, self._stored, self._button = key, stored, f"{key}-save"
        if not st.session_state.get(self._button):
            st.session_state[f"{key}-opened"] = st.session_state[f"{key}-seen"] = stored
        self.opened_with: tuple[str, ...] = st.session_state.get(f"{key}-opened", stored)

    def save_button(self) -> bool:
        return st.form_submit_button("Save", type="primary", key=self._button)

    def check_unchanged(self) -> None:
        """Before a save. Shows a colleague's change once, and lets the next save replace it."""
        seen = st.session_state.get(f"{self.key}-seen")
        if seen != self._stored:
            st.session_state[f"{self.key}-seen"] = self._stored
            st.code("\n\n".join(self._stored), language=None, wrap_lines=True)
            raise NeatError(
                "Not saved: somebody has just changed this to the text above. Yours is still in "
                "the form. Save again to replace theirs."
            )
