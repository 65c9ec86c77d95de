"""Download buttons for evidence. Each file is written only when its button is clicked."""

import re
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import streamlit as st

from neat.workflows import drug_files
from neat.workflows.project import Project


def download_button(label: str, file_name: str, write: Callable[[Path], object]) -> None:
    file_name = re.sub(r"[^A-Za-z0-9.]+", "-", file_name)

    def content() -> bytes:
        with tempfile.TemporaryDirectory(prefix="neat-evidence-") as folder:
            write(Path(folder, file_name))
            return Path(folder, file_name).read_bytes()

    st.download_button(label, content, file_name, icon=":material/download:", on_click="ignore")


def show_drug_downloads(project: Project, drug: str, minimum: int) -> None:
    with st.popover("Report and tables", icon=":material/download:"):
        quotes = st.checkbox("Include quotes", help="A quote can be searched back to its writer.")
        report = partial(drug_files.write_report, project, drug, quotes=quotes, minimum=minimum)
        download_button("Report (HTML)", f"{drug}-report.html", report)
        tables = partial(drug_files.write_drug_tables, project, drug, minimum=minimum)
        download_button("All tables (XLSX)", f"{drug}.xlsx", tables)
        for name in drug_files.TABLES:
            label = f"{name.replace('-', ' ').capitalize()} (CSV)"
            download_button(label, f"{drug}-{name}.csv", partial(tables, table=name))


def show_table_downloads(name: str, write: Callable[[Path], object]) -> None:
    with st.popover("Table", icon=":material/download:"):
        for extension in ("xlsx", "csv"):
            download_button(extension.upper(), f"{name}.{extension}", write)


def show_comparison_download(project: Project, drug: str, other: str) -> None:
    write = partial(drug_files.write_comparison, project, drug, other)
    show_table_downloads(f"{drug}-and-{other}", write)
