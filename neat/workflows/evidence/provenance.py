"""What a report says about its own data, models and accuracy."""

from datetime import UTC, datetime
from importlib.metadata import version

import numpy as np

from db.evidence import suggestion_verdicts
from neat.evidence.records import DrugEvidence
from neat.evidence.report import Provenance
from neat.evidence.wording import Row, percent
from neat.intervals import wilson
from neat.text.published_accuracy import MENTION_ACCURACY
from neat.workflows.discovery_results import scoring_model
from neat.workflows.knowledge import project_reference, project_vocabulary
from neat.workflows.project import Project
from neat.workflows.reading.state import mention_state
from neat.workflows.status import project_status
from neat.workflows.storage.model_store import load_result
from neat.workflows.storage.post_index import MISSING, post_index


def provenance(project: Project, evidence: DrugEvidence, minimum: int) -> Provenance:
    return Provenance(
        written_on=f"{datetime.now(UTC):%Y-%m-%d}",
        synthetic=project_status(project).synthetic,
        minimum=minimum,
        versions=_data_versions(project) | _model_versions(project),
        accuracy=_accuracy(project, evidence),
    )


def _data_versions(project: Project) -> dict[str, str]:
    status, index = project_status(project), post_index(project)
    dates = index.created_at[index.created_at != MISSING]
    return {
        "Forum": f"{status.posts:,} posts, {status.threads:,} threads, {status.members:,} members",
        "Sources": ", ".join(status.sources) or "none",
        "Dates": f"{_date(dates.min())} to {_date(dates.max())}" if len(dates) else "none given",
        "Data revision": index.revision,
        "Labels": f"{status.labels:,} answers on posts",
    }


def _model_versions(project: Project) -> dict[str, str]:
    vocabulary, reference = project_vocabulary(project), project_reference(project)
    size = f"{len(vocabulary.drugs):,} drugs, {len(vocabulary.effects):,} effects"
    network = "not trained"
    if saved := scoring_model(project):
        network = (
            f"{saved.card['recipe']['model']}, version {saved.version}, trained on "
            f"{_date(saved.card['created_at'])} on {saved.card['training_threads']:,} threads "
            f"labelled from {saved.card['reference_name']}"
        )
    return {
        "Reference": f"{reference.name} ({reference.fingerprint})",
        "Vocabulary": f"{size} ({vocabulary.fingerprint})",
        "Mention finder": mention_state(project).recipe or "not run",
        "NEAT network": network,
        "Software": f"NEAT {version('neat-adr')}",
    }


def _accuracy(project: Project, evidence: DrugEvidence) -> list[Row]:
    reports = sum(row.members for row in evidence.effects)
    confirmed = sum(row.confirmed for row in evidence.effects)
    figures = [
        *MENTION_ACCURACY,
        ("Reports that a person confirmed", "This drug", f"{confirmed:,} of {reports:,}"),
        ("Suggested side effects that people accepted", "This project", _acceptance(project)),
        ("The NEAT network on drugs it has not seen", "This project", _network_score(project)),
    ]
    return [dict(zip(("Measure", "Data", "Result"), row, strict=True)) for row in figures]


def _acceptance(project: Project) -> str:
    with project.store.read() as connection:
        accepted, rejected = suggestion_verdicts(connection)
    if (share := wilson(accepted, accepted + rejected)) is None:
        return "Not measured: nobody has accepted or rejected a suggestion."
    return f"{percent(share)} of {share.n:,}, which were not picked at random"


def _network_score(project: Project) -> str:
    result, saved = load_result(project, "discovery-drug"), scoring_model(project)
    model = result["models"].get(saved.card["recipe"]["model"]) if result and saved else None
    if model is None:
        return "Not measured. Run: neat evaluate discovery"
    interval = model["f1_interval"]
    bounds = f" ({interval['low']:.2f} to {interval['high']:.2f})" if interval else ""
    return (
        f"F1 {model['f1']:.2f}{bounds} over {len(result['folds'])} drugs, against "
        f"{result['models']['prior']['f1']:.2f} for always predicting the commonest effects; "
        f"measured on {_date(result['finished_at'])}"
    )


def _date(seconds: float) -> str:
    return str(np.datetime64(int(seconds), "s").astype("datetime64[D]"))
