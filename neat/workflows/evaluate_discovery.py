"""Measures side-effect discovery: on unseen drugs, on unseen threads, and by ablation."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from neat.discovery.evaluation import folds as protocols
from neat.discovery.evaluation.folds import ThreadFold
from neat.discovery.evaluation.summaries import ModelResult, summarise
from neat.discovery.evaluation.trials import Trial, run_trial
from neat.discovery.settings import Settings
from neat.discovery.threads import commonest_effects
from neat.discovery.variants import DEFAULT, ENCODERS, PRIOR, RANDOM_FOREST, SWITCHES, check_model
from neat.errors import NeatError
from neat.progress import Progress, silent
from neat.workflows.discovery.labels import LabelledThreads, labelled_threads
from neat.workflows.discovery_results import evaluation_name
from neat.workflows.jobs.evaluations import run_trials, save_evaluation
from neat.workflows.knowledge import project_vocabulary
from neat.workflows.project import Project, Role

SPLITS = ("drug", "thread")
PAPER_ENCODERS = ("cnn", "lstm")


@dataclass(frozen=True)
class DiscoveryEvaluation:
    split: str
    labels: str
    threads: int
    effects: int
    seed: int
    folds: dict[str, int]  # test threads in each
    models: dict[str, ModelResult]


def evaluate_discovery(
    project: Project,
    split: str = "drug",
    models: Sequence[str] = (),
    *,
    drugs: Sequence[str] = (),
    labels: str | Path | None = None,
    all_drugs: bool = False,
    seed: int = 0,
    progress: Progress = silent,
) -> DiscoveryEvaluation:
    """Test `models` beside the default, the prior and the random forest.

    `drugs` are held out in place of the most discussed. `labels` is a JSON Lines file of thread
    labels, to use in place of the reference.
    """
    project.require(Role.ANNOTATOR)
    if split not in SPLITS:
        raise NeatError(f"The split '{split}' does not exist. Choose drug or thread.")
    if drugs and split != "drug":
        raise NeatError("Drugs are held out only in the split by drug. Leave out one of the two.")
    for name in models:
        check_model(name)
    data = labelled_threads(project, labels, all_drugs, seed, progress)
    by_drug = split == "drug"
    folds = (
        held_out_drugs(project, data, drugs) if by_drug else protocols.by_thread(data.threads, seed)
    )
    names = [DEFAULT, *models, RANDOM_FOREST, PRIOR]
    result = _evaluate(project, split, names, data, folds, seed, progress)
    save_evaluation(project, evaluation_name(split), result, data.inputs)
    return result


def evaluate_ablation(
    project: Project,
    encoders: Sequence[str] = PAPER_ENCODERS,
    *,
    labels: str | Path | None = None,
    all_drugs: bool = False,
    seed: int = 0,
    progress: Progress = silent,
) -> DiscoveryEvaluation:
    """The paper's Tables 5 and 11: each encoder's six variants, on ten folds of threads."""
    project.require(Role.ANNOTATOR)
    if unknown := [encoder for encoder in encoders if encoder not in ENCODERS]:
        raise NeatError(f"The encoder '{unknown[0]}' does not exist. Choose {', '.join(ENCODERS)}.")
    data = labelled_threads(project, labels, all_drugs, seed, progress)
    names = [*(f"{encoder}-{variant}" for encoder in encoders for variant in SWITCHES), PRIOR]
    folds = protocols.by_thread(data.threads, seed)
    result = _evaluate(project, "thread", names, data, folds, seed, progress)
    save_evaluation(project, evaluation_name("ablation"), result, data.inputs)
    return result


def held_out_drugs(
    project: Project, data: LabelledThreads, drugs: Sequence[str]
) -> list[ThreadFold]:
    resolve = project_vocabulary(project).resolve_drug
    names = list(dict.fromkeys(resolve(name) or name for name in drugs))
    return protocols.by_drug(data.threads, data.tested, names)


def _evaluate(
    project: Project,
    split: str,
    models: list[str],
    data: LabelledThreads,
    folds: list[ThreadFold],
    seed: int,
    progress: Progress,
) -> DiscoveryEvaluation:
    effects = commonest_effects(data.threads)
    settings = Settings(seed=seed, unseen_drugs=split == "drug")
    trials = {
        (model, fold.name): Trial(model, fold, effects, settings)
        for fold in folds
        for model in models
    }
    depends_on = data.inputs, data.source, effects, seed
    figures = run_trials(project, run_trial, trials, depends_on, progress)
    by_model = {model: {f.name: figures[model, f.name] for f in folds} for model in models}
    sizes = {fold.name: len(fold.test) for fold in folds}
    return DiscoveryEvaluation(
        split, data.source, len(data.threads), len(effects), seed, sizes, summarise(by_model)
    )
