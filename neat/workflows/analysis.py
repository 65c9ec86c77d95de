"""Brings everything derived up to date. Each stage does only what is missing."""

from neat.errors import NeatError
from neat.progress import Progress, silent
from neat.workflows.discovery_results import discovery_status
from neat.workflows.imports.unfinished import finish_killed_work
from neat.workflows.jobs.control import start_job
from neat.workflows.jobs.processes import load_task
from neat.workflows.knowledge import project_reference
from neat.workflows.project import Project, Role
from neat.workflows.reading.readers import reader_setup
from neat.workflows.storage.array_files import read_json, write_json
from neat.workflows.storage.post_index import post_index

TASK = "neat.workflows.analysis:analyze"
TITLE = "Analysis"

# Quick stages come first, so the screens are useful long before every post is embedded.
QUICK_STAGES = (
    "neat.workflows.classifiers.retraining:update_relevance",
    "neat.workflows.classifiers.retraining:read_and_rescore",
    "neat.workflows.evidence.counting:update_counts",
    "neat.workflows.train_discovery:update_discovery",
    "neat.workflows.exports.rows:prepare_exports",
)
EMBEDDING_STAGES = (
    "neat.workflows.classifiers.embed_posts:update_embeddings",
    "neat.workflows.classifiers.retraining:update_relevance",
)


def analyze(project: Project, *, embed: bool = True, progress: Progress = silent) -> None:
    """Read and score the posts, train NEAT and, unless `embed` is off, embed them."""
    project.require(Role.ANNOTATOR)
    finish_killed_work(project)
    with project.lock("analysis", progress):
        inputs = _inputs(project)
        if not len(post_index(project).ids):
            raise NeatError("The project has no posts yet. Add some with `neat import FILE`.")
        for stage in QUICK_STAGES + (EMBEDDING_STAGES if embed else ()):
            load_task(stage)(project, progress)
        if embed:
            write_json(project.cache / "analysed.json", inputs)


def start_analysis(project: Project) -> int:
    """Analyse in the background. Returns the job's id."""
    return start_job(project, TITLE, TASK)


def is_analysed(project: Project) -> bool:
    """Whether a full analysis has seen the posts, vocabulary, reference and reader as they are."""
    return read_json(project.cache / "analysed.json") == _inputs(project)


def _inputs(project: Project) -> list[str]:
    reader = reader_setup(project).fingerprint
    return [post_index(project).revision, project_reference(project).fingerprint, reader]


def missing_features(project: Project) -> list[str]:
    """What the forum lacks, and what therefore does not apply."""
    index = post_index(project)
    notes = {
        "The forum has no thanks, so credibility cannot be compared with them.": index.has_thanks,
        "The posts have no dates, so there are no reports over time.": index.has_dates,
    }
    return discovery_status(project).notes + [note for note, met in notes.items() if not met]
