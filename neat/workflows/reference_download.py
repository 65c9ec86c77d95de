"""Downloads a public reference table and loads it."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import requests

from neat.errors import NeatError
from neat.progress import Progress, silent
from neat.workflows.project import Project, Role
from neat.workflows.references import AddedTable, add_reference

TASK = "neat.workflows.reference_download:fetch_reference"
TIMEOUT_SECONDS = 30


@dataclass(frozen=True)
class PublicTable:
    name: str
    about: str
    licence: str
    address: str  # of the folder that holds the files
    files: tuple[str, ...]


PUBLIC_TABLES = {
    "sider": PublicTable(
        name="SIDER",
        about="SIDER 4.1 (Kuhn et al. 2016): 1,430 drugs with frequencies, none newer than 2015.",
        licence=(
            "CC BY-NC-SA 4.0: credit its authors, do not use it commercially, and share what you "
            "derive from it on the same terms. https://creativecommons.org/licenses/by-nc-sa/4.0/"
        ),
        address="https://sideeffects.embl.de/media/download/",
        files=(
            "meddra_all_se.tsv.gz",
            "meddra_freq.tsv.gz",
            "meddra_all_indications.tsv.gz",
            "drug_names.tsv",
        ),
    ),
    "onsides": PublicTable(
        name="OnSIDES",
        about=(
            "OnSIDES 3.1.1 (Tanaka et al. 2025): current US, UK, EU and Japanese labels, read by "
            "a model, without frequencies. A large download."
        ),
        licence=(
            "CC BY 4.0 for the data: credit its authors. They intend it for academic research, not "
            "for decisions on treatment. It holds MedDRA terms, which have a licence of their own. "
            "https://github.com/tatonetti-lab/onsides/blob/main/LICENSE-DATA"
        ),
        address="https://github.com/tatonetti-lab/onsides/releases/download/v3.1.1/",
        files=("onsides-v3.1.1.zip",),
    ),
}


def public_table(name: str) -> PublicTable:
    if name.lower() not in PUBLIC_TABLES:
        raise NeatError(
            f"NEAT cannot fetch {name!r}, only {' and '.join(PUBLIC_TABLES)}. "
            "Load a file of your own with `neat reference add`."
        )
    return PUBLIC_TABLES[name.lower()]


def fetch_reference(
    project: Project, progress: Progress = silent, *, name: str, mirror: str | None = None
) -> AddedTable:
    """Download "sider" or "onsides", from `mirror` if given: a web folder with the same files."""
    project.require(Role.ADMIN)
    table = public_table(name)
    address = (mirror or table.address).rstrip("/")
    with tempfile.TemporaryDirectory(prefix="neat-reference-") as folder:
        for file in table.files:
            _download(f"{address}/{file}", Path(folder, file), progress)
        progress(f"Reading {table.name}", 0, 0)
        return add_reference(project, Path(folder, table.files[0]))


def _download(url: str, target: Path, progress: Progress) -> None:
    # Asking for no encoding keeps the bytes as they are published.
    headers = {"Accept-Encoding": "identity"}
    try:
        with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as response:
            response.raise_for_status()
            size = int(response.headers.get("Content-Length", 0))
            with target.open("wb") as file:
                for chunk in response.iter_content(1 << 18):
                    file.write(chunk)
                    progress(f"Downloading {target.name}", file.tell(), size)
    except requests.RequestException as error:
        refusal = error.response
        cause = "the connection failed" if refusal is None else f"HTTP {refusal.status_code}"
        raise NeatError(
            f"{url} could not be downloaded: {cause}. Nothing was changed. Try again, or get the "
            "files another way and load them with `neat reference add`."
        ) from error
