"""Download buttons for evidence. Each file is written only when its button is clicked."""

import re
import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import streamlit as st

from neat.evidence.cohort import Cohort
from neat.evidence.tables import BY_EFFECT, TABLES
from neat.workflows import drug_files
from neat.workflows.project import Project
from pages.widgets.text import literal


def download_button(
    label: str, file_name: str, write: Callable[[Path], object], *, primary: bool = False
) -> None:
    file_name = re.sub(r"[^A-Za-z0-9.]+", "-", file_name)[-150:].lstrip("-.")

    def content() -> bytes:
        with tempfile.TemporaryDirectory(prefix="neat-evidence-") as folder:
            write(Path(folder, file_name))
            return Path(folder, file_name).read_bytes()

    st.download_button(
        label,
        content,
        file_name,
        icon=":material/download:",
        on_click="ignore",
        type="primary" if primary else "secondary",
    )


def show_drug_downloads(project: Project, cohort: Cohort, minimum: int, effect: str | None) -> None:
    """The files follow the screen's filters, its minimum and its chosen effect."""
    menu = st.popover("Report", icon=":material/download:", key="downloads", on_change="rerun")
    if not menu.open:
        return

    def figures(path: Path) -> None:
        drug_files.write_figures(project, cohort, path.parent / "figures", minimum=minimum)
        shutil.make_archive(str(path.with_suffix("")), "zip", path.parent / "figures")

    with menu:
        quotes = st.checkbox(
            "Include quotes",
            help="Sentences, and strategies in members' own words, can be traced to their writers.",
        )
        name = cohort.label
        report = partial(drug_files.write_report, project, cohort, quotes=quotes, minimum=minimum)
        download_button("Report (HTML)", f"{name}-report.html", report, primary=True)
        download_button("Figures (SVG)", f"{name}-figures.zip", figures)
        tables = partial(
            drug_files.write_drug_tables,
            project,
            cohort,
            effect=effect,
            quotes=quotes,
            minimum=minimum,
        )
        download_button("All tables (XLSX)", f"{name}.xlsx", tables)
        st.caption("One table, as CSV:")
        with st.container(horizontal=True, gap="xsmall", width=420):
            for table, title in TABLES.items():
                only = f", {effect}" if effect and table in BY_EFFECT else ""
                write = partial(tables, table=table)
                download_button(literal(title + only), f"{name}-{table}{only}.csv", write)


def show_table_downloads(name: str, write: Callable[[Path], object]) -> None:
    with st.popover("Table", icon=":material/download:"):
        for extension in ("xlsx", "csv"):
            download_button(extension.upper(), f"{name}.{extension}", write)
