"""What a report says about its own data, models and accuracy."""

from collections import Counter
from datetime import UTC, datetime
from importlib.metadata import version

import numpy as np

from db import evidence as queries
from neat.evidence.cohort import Cohort
from neat.evidence.records import DrugEvidence, Flow
from neat.evidence.report import Provenance
from neat.evidence.statements import Kind
from neat.evidence.table_rows import Row
from neat.evidence.wording import DETAIL_TITLES, counted, percent
from neat.intervals import wilson
from neat.text.published_accuracy import DETAIL_ACCURACY, MENTION_ACCURACY
from neat.workflows.discovery_results import scoring_model
from neat.workflows.evidence.tally import Tally
from neat.workflows.exports.masks import Masks
from neat.workflows.importing_history import list_imports
from neat.workflows.knowledge import project_reference, project_vocabulary
from neat.workflows.posts import source_names
from neat.workflows.project import Project
from neat.workflows.reading.state import mention_state
from neat.workflows.second_reading.stored import SecondReader, reader_in_use, reader_summary
from neat.workflows.status import project_status
from neat.workflows.storage.post_index import MISSING, post_index


def provenance(project: Project, evidence: DrugEvidence, minimum: int) -> Provenance:
    tally, names = Tally(project, evidence.cohort), source_names(project)
    sources, boards, conditions = (
        tally.about(Kind.TAKES, queries.members_by, column)
        for column in ("source_id", "board", "condition")
    )
    dates = tally.about(Kind.TAKES, queries.first_and_last_date)
    reporting = tally.of_every_drug().by_unit(Kind.REPORTS_ANY)
    return Provenance(
        written_on=f"{datetime.now(UTC):%Y-%m-%d}",
        synthetic=project_status(project).synthetic,
        minimum=minimum,
        flow=flow_of(project, evidence.cohort),
        sources=_most_first({names[number]: n for number, n in sources.items() if number in names}),
        boards=_most_first(_without_names(project, boards)),
        conditions=_most_first(conditions),
        dates=dates and " to ".join(map(_date, dates)),
        comparators=_most_first(
            {d: n for d, n in reporting.items() if d not in tally.cohort.drugs}
        ),
        versions=_data_versions(project) | _model_versions(project),
        accuracy=_accuracy(project, evidence),
        second_reader_method=_second_reader_method(project),
    )


def flow_of(project: Project, cohort: Cohort) -> Flow:
    whole = Tally(project, Cohort(cohort.name, cohort.drugs))
    return Flow(
        imported=len(post_index(project).ids),
        about_the_drug=whole.total_posts(Kind.DISCUSSES),
        copies=Tally(project, cohort).about(Kind.DISCUSSES, queries.count_copies),
    )


def _without_names(project: Project, boards: dict[str, int]) -> dict[str, int]:
    """A board can be a member's own page."""
    found: Counter[str] = Counter()
    masked = Masks(project).places([0] * len(boards), list(boards))
    for board, takers in zip(masked, boards.values(), strict=True):
        found[board or ""] += takers
    return found


def _most_first(counts: dict[str, int]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))


def _data_versions(project: Project) -> dict[str, str]:
    status, index = project_status(project), post_index(project)
    sizes = status.posts, status.threads, status.members
    dates = index.created_at[index.created_at != MISSING]
    return {
        "Forum": ", ".join(map(counted, sizes, ("post", "thread", "member"))),
        "Imported on": ", ".join(sorted({_date(i.created_at) for i in list_imports(project)})),
        "Dates": f"{_date(dates.min())} to {_date(dates.max())}" if len(dates) else "none given",
        "Data revision": index.revision,
        "Labels": f"{counted(status.labels, 'answer')} on posts",
    }


def _model_versions(project: Project) -> dict[str, str]:
    vocabulary, reference = project_vocabulary(project), project_reference(project)
    size = f"{counted(len(vocabulary.drugs), 'drug')}, {counted(len(vocabulary.effects), 'effect')}"
    network, second = "not trained", reader_in_use(project)
    if saved := scoring_model(project):
        network = (
            f"{saved.card['recipe']['model']}, version {saved.version}, trained on "
            f"{_date(saved.card['created_at'])} on {saved.card['training_threads']:,} threads "
            f"labelled from {saved.card['reference_name']}"
        )
    return {
        "Reference": f"{reference.name} ({reference.fingerprint})",
        "Vocabulary": f"{size} ({vocabulary.fingerprint})",
        "Reader": mention_state(project).recipe or "not run",
        **({"Second reader": _described(project, second)} if second else {}),
        "NEAT network": network,
        "Software": f"NEAT {version('neat-adr')}",
    }


def _described(project: Project, reader: SecondReader) -> str:
    return f"{reader.name}: {reader_summary(project, reader).origin}"


def _second_reader_method(project: Project) -> str:
    if (reader := reader_in_use(project)) is None:
        return ""
    if reader.server is None:
        return "Where the file gives no probability, a report counts as likely."
    return (
        "The language model got each post with its context and a guideline, and a finding was kept "
        "only if its quote is in the post. It gives no probabilities, so its reports count as "
        "likely."
    )


def _accuracy(project: Project, evidence: DrugEvidence) -> list[Row]:
    reports = sum(row.members for row in evidence.effects)
    confirmed = sum(row.confirmed for row in evidence.effects)
    figures = [
        *MENTION_ACCURACY,
        *(
            (title, "Other forums", DETAIL_ACCURACY[detail])
            if detail in DETAIL_ACCURACY
            else (title, "–", "not measured")
            for detail, title in DETAIL_TITLES.items()
        ),
        ("Reports that a person marked", "This drug", f"{confirmed:,} of {reports:,}"),
    ]
    if (check := evidence.check) and check.overall and not check.outdated:
        precision, recall = percent(check.overall.precision), percent(check.overall.recall)
        result = f"Precision {precision or 'undefined'}, recall {recall or 'undefined'}"
        figures.insert(0, ("Members' reports, by the check", "This drug", result))
    with project.store.read() as connection:
        accepted, rejected = queries.suggestion_verdicts(connection)
    if share := wilson(accepted, accepted + rejected):
        result = f"{percent(share)} of {share.n:,}, which were not picked at random"
        figures.append(("Suggested side effects that people accepted", "This project", result))
    return [dict(zip(("Measure", "Data", "Result"), row, strict=True)) for row in figures]


def _date(seconds: float) -> str:
    return str(np.datetime64(int(seconds), "s").astype("datetime64[D]"))
