"""Evidence as files: the HTML report, its figures, and tables for spreadsheets.

None holds a post's words unless `quotes` is set, because they can be searched back to a person.
"""

from pathlib import Path

import numpy as np

from neat.corpus.writers.workbook import write_workbook
from neat.errors import NeatError
from neat.evidence.cohort import Cohort
from neat.evidence.disproportionality import MINIMUM_REPORTS
from neat.evidence.figures import CHARTED_EFFECTS, FIGURES, as_file, draw_figures
from neat.evidence.records import DrugEvidence
from neat.evidence.report import render_report
from neat.evidence.tables import TABLES, comparison_table, drug_tables, overview_table, signal_table
from neat.text.sentences import sentence_spans
from neat.workflows.drug_evidence import compare_drugs, discussed_drugs, drug_evidence
from neat.workflows.drug_posts import counted_extents, most_credible_first, posts_behind
from neat.workflows.evidence.cohorts import compared_cohorts
from neat.workflows.evidence.provenance import flow_of, provenance
from neat.workflows.evidence.tally import EVERY_DRUG
from neat.workflows.exports.masks import Masks
from neat.workflows.exports.output_files import output_file, save_table
from neat.workflows.knowledge import standard_terms
from neat.workflows.posts import post_texts
from neat.workflows.project import Project, Role
from neat.workflows.signals import find_signals

QUOTES_PER_EFFECT = 3
QUOTE_CONTEXT = 200  # characters on either side, where a sentence runs on


def write_report(
    project: Project,
    name: str | Cohort,
    path: str | Path,
    *,
    quotes: bool = False,
    minimum: int = MINIMUM_REPORTS,
) -> DrugEvidence:
    """Write one self-contained HTML file; for a name that ends in .csv or .xlsx, the tables."""
    project.require(Role.VIEWER)
    path = Path(path)
    if path.suffix.lower() in (".csv", ".xlsx"):
        return write_drug_tables(project, name, path, minimum=minimum, quotes=quotes)
    if path.suffix.lower() not in (".html", ".htm"):
        raise NeatError(
            f"{path.name} does not end in .html. The report is an HTML file, which any browser "
            "prints to PDF. Its tables can also be written as .csv or .xlsx."
        )
    evidence = drug_evidence(project, name, minimum=minimum, quotes=quotes)
    signals = [s for s in find_signals(project, minimum=minimum) if s.drug in evidence.cohort.drugs]
    quoted = _quotes(project, evidence) if quotes else None
    origin = provenance(project, evidence, minimum)
    _write_text(path, render_report(evidence, signals, origin, standard_terms(project), quoted))
    return evidence


def write_figures(
    project: Project, name: str | Cohort, folder: str | Path, *, minimum: int = MINIMUM_REPORTS
) -> list[Path]:
    """Write the report's figures into a folder, as flow.svg, shares.svg and so on."""
    project.require(Role.VIEWER)
    evidence = drug_evidence(project, name, minimum=minimum, quotes=False)
    figures = draw_figures(evidence, flow_of(project, evidence.cohort))
    paths = {figure: Path(folder, f"{figure}.svg") for figure in FIGURES if figure in figures}
    for figure, path in paths.items():
        _write_text(path, as_file(figures[figure]))
    return list(paths.values())


def write_drug_tables(
    project: Project,
    name: str | Cohort,
    path: str | Path,
    *,
    table: str | None = None,
    effect: str | None = None,
    minimum: int = MINIMUM_REPORTS,
    quotes: bool = False,
) -> DrugEvidence:
    """Write one of TABLES. Without a choice, a workbook gets all and other files the effects."""
    project.require(Role.VIEWER)
    if table not in (None, *TABLES):
        raise NeatError(f"There is no table {table!r}. Choose one of: {', '.join(TABLES)}.")
    path = Path(path)
    evidence = drug_evidence(project, name, effect=effect, minimum=minimum, quotes=quotes)
    tables = drug_tables(evidence, standard_terms(project))
    if table is None and path.suffix.lower() == ".xlsx":
        with output_file(path) as temporary:
            write_workbook(tables, temporary)
    else:
        save_table(tables[table or "effects"], path)
    return evidence


def write_overview(project: Project, path: str | Path, *, among: Cohort = EVERY_DRUG) -> None:
    project.require(Role.VIEWER)
    save_table(overview_table(discussed_drugs(project, among)), Path(path))


def write_comparison(
    project: Project, name: str | Cohort, other_name: str | Cohort, path: str | Path
) -> None:
    project.require(Role.VIEWER)
    one, other = compared_cohorts(project, name, other_name)
    compared, terms = compare_drugs(project, one, other), standard_terms(project)
    save_table(comparison_table(compared, one.label, other.label, terms), Path(path))


def write_signals(
    project: Project,
    path: str | Path,
    *,
    minimum: int = MINIMUM_REPORTS,
    verdict: str | None = None,
) -> None:
    """All signals, or those with one verdict."""
    project.require(Role.VIEWER)
    signals = [s for s in find_signals(project, minimum=minimum) if verdict in (None, s.verdict)]
    save_table(signal_table(signals, standard_terms(project)), Path(path))


def _write_text(path: Path, text: str) -> None:
    with output_file(path) as temporary:
        temporary.write_text(text, encoding="utf-8")


def _quotes(project: Project, evidence: DrugEvidence) -> dict[str, list[str]]:
    """Masked sentences of a few different members for each of the commonest effects."""
    quotes, masks = {}, Masks(project)
    for row in evidence.effects[:CHARTED_EFFECTS]:
        backing = posts_behind(project, evidence.cohort, effect=row.effect)
        ranked = most_credible_first(project, backing)
        first_each = np.sort(np.unique(ranked.reporters, return_index=True)[1])[:QUOTES_PER_EFFECT]
        extents = counted_extents(project, backing, ranked.post_ids[first_each].tolist())
        masked = masks.texts(list(extents), post_texts(project, extents))
        texts = zip(masked, extents.values(), strict=True)
        quotes[row.effect] = [_sentence(text, *found[0]) for text, found in texts if text]
    return quotes


def _sentence(text: str, start: int, end: int) -> str:
    around = [span for span in sentence_spans(text) if span[0] < end and start < span[1]]
    first, last = (around[0][0], around[-1][1]) if around else (start, end)
    cut_first, cut_last = max(first, start - QUOTE_CONTEXT), min(last, end + QUOTE_CONTEXT)
    return "…" * (cut_first > first) + text[cut_first:cut_last] + "…" * (cut_last < last)
