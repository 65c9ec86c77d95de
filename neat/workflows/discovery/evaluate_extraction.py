"""Measures how well attention picks out listed side effects (the paper's Tables 9 and 10)."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from neat.discovery.evaluation.extraction import (
    LEXICON,
    Extracted,
    ExtractionTrial,
    extraction_figures,
    mentioned,
    run_extraction,
    side_by_side,
)
from neat.discovery.evaluation.folds import ThreadFold
from neat.discovery.evaluation.summaries import ByFold, column, mean_interval
from neat.discovery.evaluation.trials import Trial
from neat.discovery.settings import Settings
from neat.discovery.threads import commonest_effects
from neat.discovery.variants import ATTENDING, DEFAULT, PRIOR, check_model
from neat.intervals import Estimate
from neat.progress import Progress, silent
from neat.workflows.discovery.labels import LabelledThreads, labelled_threads
from neat.workflows.discovery_results import evaluation_name
from neat.workflows.evaluate_discovery import held_out_drugs
from neat.workflows.jobs.evaluations import run_trials, save_evaluation
from neat.workflows.project import Project, Role

TAGGER = "umls"  # in a labels file, the system whose output stands for lexicon tagging
EXAMPLES_PER_DRUG = 3


@dataclass(frozen=True)
class MethodResult:
    precision: float  # the mean over the held-out drugs
    precision_interval: Estimate | None
    coverage: float
    correct: int
    extracted: int
    folds: ByFold


@dataclass(frozen=True)
class ExtractionEvaluation:
    labels: str
    seed: int
    folds: dict[str, int]  # test threads for each drug
    methods: dict[str, MethodResult]
    examples: list[dict[str, Any]]


def evaluate_extraction(
    project: Project,
    models: Sequence[str] = (),
    *,
    drugs: Sequence[str] = (),
    labels: str | Path | None = None,
    all_drugs: bool = False,
    seed: int = 0,
    progress: Progress = silent,
) -> ExtractionEvaluation:
    """Test the default and `models` on unseen drugs, beside lexicon tagging.

    What other systems extracted, if the `labels` file says so, is scored too.
    """
    project.require(Role.ANNOTATOR)
    for name in models:
        check_model(name, ATTENDING)
    data = labelled_threads(project, labels, all_drugs, seed, progress)
    folds, effects = held_out_drugs(project, data, drugs), commonest_effects(data.threads)
    settings = Settings(seed=seed, unseen_drugs=True)
    given = {fold.name: _given(data, fold) for fold in folds}
    tasks = {
        (model, f.name): ExtractionTrial(Trial(model, f, effects, settings), given[f.name][LEXICON])
        for f in folds
        for model in (DEFAULT, *models, PRIOR)
    }
    depends_on = data.inputs, data.source, effects, seed
    outputs = run_trials(project, run_extraction, tasks, depends_on, progress)
    extracted: dict[str, dict[str, Extracted]] = defaultdict(dict)
    for (_, drug), methods in outputs.items():
        extracted[drug] |= methods
    extracted = {drug: methods | given[drug] for drug, methods in extracted.items()}
    result = ExtractionEvaluation(
        labels=data.source,
        seed=seed,
        folds={fold.name: len(fold.test) for fold in folds},
        methods={name: _summary(name, folds, extracted) for name in extracted[folds[0].name]},
        examples=[example for fold in folds for example in _examples(fold, extracted[fold.name])],
    )
    save_evaluation(project, evaluation_name("extraction"), result, data.inputs)
    return result


def _given(data: LabelledThreads, fold: ThreadFold) -> dict[str, Extracted]:
    """Lexicon tagging, and whatever else the labels file holds."""
    systems = sorted({system for found in data.extracted.values() for system in found})
    given = {
        f"published-{system}": [data.extracted[t.id].get(system, []) for t in fold.test]
        for system in systems
    }
    tagged = given.pop(f"published-{TAGGER}", None) or [mentioned(t) for t in fold.test]
    return {LEXICON: tagged} | given


def _summary(
    method: str, folds: list[ThreadFold], extracted: dict[str, dict[str, Extracted]]
) -> MethodResult:
    figures = {f.name: extraction_figures(extracted[f.name][method], f.test) for f in folds}
    return MethodResult(
        precision=float(column(figures, "precision").mean()),
        precision_interval=mean_interval(column(figures, "precision")),
        coverage=float(column(figures, "coverage").mean()),
        correct=int(column(figures, "correct").sum()),
        extracted=int(column(figures, "extracted").sum()),
        folds=figures,
    )


def _examples(fold: ThreadFold, extracted: dict[str, Extracted]) -> list[dict[str, Any]]:
    """Short threads with several candidates, chosen without regard to who gets them right."""
    rows = [row for row, found in enumerate(extracted[LEXICON]) if len(found) >= 4]
    rows.sort(key=lambda row: fold.test[row].length)
    return [
        {"drug": fold.name}
        | side_by_side(fold.test[row], {method: found[row] for method, found in extracted.items()})
        for row in rows[:EXAMPLES_PER_DRUG]
    ]
