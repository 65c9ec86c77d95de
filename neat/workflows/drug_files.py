"""Evidence as files: the HTML report, and tables for spreadsheets."""

from pathlib import Path

from neat.corpus.privacy.masking import mask_text
from neat.corpus.writers.workbook import write_workbook
from neat.errors import NeatError
from neat.evidence.disproportionality import MINIMUM_REPORTS
from neat.evidence.records import DrugEvidence
from neat.evidence.report import CHARTED_EFFECTS, render_report
from neat.evidence.tables import comparison_table, drug_tables, signal_table
from neat.text.sentences import sentence_spans
from neat.workflows.drug_evidence import compare_drugs, drug_evidence, find_drug
from neat.workflows.drug_posts import counted_extents, most_credible_first, posts_behind
from neat.workflows.evidence.provenance import provenance
from neat.workflows.exports.output_files import output_file, save_table
from neat.workflows.knowledge import project_reference
from neat.workflows.posts import post_texts
from neat.workflows.project import Project, Role
from neat.workflows.signals import find_signals

TABLES = ("effects", "unclear", "coping", "over-time", "predicted")
QUOTES_PER_EFFECT = 3
QUOTE_CONTEXT = 200  # characters on either side, where a sentence runs on


def write_report(
    project: Project,
    name: str,
    path: str | Path,
    *,
    quotes: bool = False,
    minimum: int = MINIMUM_REPORTS,
) -> DrugEvidence:
    """Write one self-contained HTML file; for a name that ends in .csv or .xlsx, the tables.

    Quotes are left out unless asked for, because they can be searched back to a person.
    """
    project.require(Role.VIEWER)
    path = Path(path)
    if path.suffix.lower() in (".csv", ".xlsx") and not quotes:
        return write_drug_tables(project, name, path, minimum=minimum)
    if path.suffix.lower() not in (".html", ".htm"):
        raise NeatError(
            f"{path.name} does not end in .html. The report is an HTML file, which any browser "
            "prints to PDF. Its tables, without quotes, can also be written as .csv or .xlsx."
        )
    evidence = drug_evidence(project, name, minimum=minimum)
    signals = [s for s in find_signals(project, minimum=minimum) if s.drug == evidence.drug]
    quoted = _quotes(project, evidence) if quotes else None
    html = render_report(evidence, signals, provenance(project, evidence, minimum), quoted)
    with output_file(path) as temporary:
        temporary.write_text(html, encoding="utf-8")
    return evidence


def write_drug_tables(
    project: Project,
    name: str,
    path: str | Path,
    *,
    table: str | None = None,
    minimum: int = MINIMUM_REPORTS,
) -> DrugEvidence:
    """Write one of TABLES. Without a choice, a workbook gets all and other files the effects."""
    project.require(Role.VIEWER)
    if table not in (None, *TABLES):
        raise NeatError(f"There is no table {table!r}. Choose one of: {', '.join(TABLES)}.")
    path, evidence = Path(path), drug_evidence(project, name, minimum=minimum)
    tables = drug_tables(evidence)
    if table is None and path.suffix.lower() == ".xlsx":
        with output_file(path) as temporary:
            write_workbook(tables, temporary)
    else:
        save_table(tables[table or "effects"], path)
    return evidence


def write_comparison(project: Project, name: str, other_name: str, path: str | Path) -> None:
    project.require(Role.VIEWER)
    drug, other = find_drug(project, name), find_drug(project, other_name)
    save_table(comparison_table(compare_drugs(project, drug, other), drug, other), Path(path))


def write_signals(project: Project, path: str | Path, *, minimum: int = MINIMUM_REPORTS) -> None:
    project.require(Role.VIEWER)
    signals = find_signals(project, minimum=minimum)
    save_table(signal_table(signals, project_reference(project).name), Path(path))


def _quotes(project: Project, evidence: DrugEvidence) -> dict[str, list[str]]:
    """Masked sentences of a few different members for each of the commonest effects."""
    quotes = {}
    for row in evidence.effects[:CHARTED_EFFECTS]:
        backing = posts_behind(project, evidence.cohort, effect=row.effect)
        ranked = most_credible_first(project, backing)
        one_each = dict(zip(ranked.reporters.tolist(), ranked.post_ids.tolist(), strict=True))
        extents = counted_extents(project, backing, list(one_each.values())[:QUOTES_PER_EFFECT])
        texts = zip(post_texts(project, extents), extents.values(), strict=True)
        quotes[row.effect] = [_sentence(text, *found[0]) for text, found in texts if text]
    return quotes


def _sentence(text: str, start: int, end: int) -> str:
    around = [span for span in sentence_spans(text) if span[0] < end and start < span[1]]
    first, last = (around[0][0], around[-1][1]) if around else (start, end)
    cut_first, cut_last = max(first, start - QUOTE_CONTEXT), min(last, end + QUOTE_CONTEXT)
    return "…" * (cut_first > first) + mask_text(text)[cut_first:cut_last] + "…" * (cut_last < last)
