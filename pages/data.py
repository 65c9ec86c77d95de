"""Data: bring forum exports in, see and take back past imports, and export."""

import streamlit as st

from pages.widgets.data.export_panel import render_exports, render_safekeeping
from pages.widgets.data.import_history import render_history
from pages.widgets.data.import_upload import render_upload
from pages.widgets.tabs import tabs_in_url

TABS = {
    "Import": render_upload,
    "History": render_history,
    "Export": render_exports,
    "Backup and privacy": render_safekeeping,
}


def render() -> None:
    st.title("Data")
    for tab, render_tab in zip(tabs_in_url(TABS, "tab"), TABS.values(), strict=True):
        # The upload is always drawn, because Streamlit drops the files of a hidden uploader.
        if tab.open or render_tab is render_upload:
            with tab:
                render_tab()
