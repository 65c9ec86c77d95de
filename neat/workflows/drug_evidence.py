"""What members report for a drug: effects, coping, reports over time, and two drugs compared."""

import difflib
from dataclasses import dataclass

import numpy as np

from db import evidence as queries
from neat.errors import NeatError
from neat.evidence.comparison import EffectComparison, compare
from neat.evidence.coping import Attempt, Strategy, strategies
from neat.evidence.disproportionality import MINIMUM_REPORTS
from neat.evidence.effects import EffectEvidence
from neat.evidence.records import DrugEvidence, DrugSummary
from neat.evidence.timeline import Period, timeline
from neat.text.vocabulary import Drug, words_of
from neat.workflows.evidence.predictions import drug_predictions
from neat.workflows.evidence.reports import project_reports, project_tally, staleness
from neat.workflows.knowledge import project_reference, project_vocabulary
from neat.workflows.project import Project
from neat.workflows.storage.post_index import MISSING, post_index

TOP_EFFECTS = 3


@dataclass(frozen=True)
class DiscussedDrug:
    drug: str
    discussing: int
    reporting: int
    top_effects: list[str]


def drug_evidence(project: Project, name: str, *, minimum: int = MINIMUM_REPORTS) -> DrugEvidence:
    """Everything about one drug, given by its generic name or a brand.

    Effects with fewer than `minimum` members are listed, but not compared with other drugs.
    """
    drug = find_drug(project, name)
    return DrugEvidence(
        **vars(drug_summary(project, drug)),
        out_of_date=staleness(project),
        effects=drug_effects(project, drug, minimum=minimum),
        unclear=unclear_effects(project, drug),
        coping=drug_coping(project, drug),
        over_time=reports_over_time(project, drug),
        predicted=drug_predictions(project, drug),
    )


def find_drug(project: Project, name: str) -> str:
    """The drug's own name. A near miss is suggested, never assumed: drug names are close."""
    vocabulary = project_vocabulary(project)
    if drug := vocabulary.resolve_drug(name):
        return drug
    # A drug that the vocabulary lacks may be in the drugs column, or marked by hand.
    named, counted = vocabulary.drugs_named_by(name), project_reports(project).drugs
    if name.lower() in counted:
        return name.lower()
    if len(named) == 1 and (named[0] in counted or named[0] in vocabulary.drugs):
        return named[0]
    known = [w.lower() for drug in vocabulary.drugs.values() for w in (drug.name, *words_of(drug))]
    near = difflib.get_close_matches(name.lower()[:100], known, cutoff=0.75)
    hint = f"Did you mean {' or '.join(near)}?" if near else "Check the spelling."
    raise NeatError(
        f"NEAT knows no drug called {name[:100]!r}. {hint} A new drug or brand can be added on the "
        "Vocabulary screen, or with `neat vocabulary map`."
    )


def discussed_drugs(project: Project) -> list[DiscussedDrug]:
    """The drugs in the forum, the most discussed first."""
    reports = project_reports(project)
    tops = np.argsort(-reports.members, axis=1, kind="stable")[:, :TOP_EFFECTS]
    return [
        DiscussedDrug(
            reports.drugs[row],
            int(reports.discussing[row]),
            int(reports.reporting[row]),
            [reports.effects[column] for column in tops[row] if reports.members[row, column]],
        )
        for row in np.argsort(-reports.discussing, kind="stable")
        if reports.discussing[row]
    ]


def drug_summary(project: Project, drug: str) -> DrugSummary:
    reports, reference = project_reports(project), project_reference(project)
    known = project_vocabulary(project).drugs.get(drug, Drug(drug))
    posts = reports.posts_about(drug)
    discussing = reports.reporters(posts)
    return DrugSummary(
        drug=drug,
        drug_class=known.drug_class,
        synonyms=known.synonyms,
        posts=len(posts),
        discussing=len(discussing),
        reporting=len(reports.reporters(reports.statements_on(drug).post)),
        anonymous=int((discussing < 0).sum()),
        reference=reference.source_of(drug) or reference.name,
        reference_built_in=reference.is_built_in_for(drug),
        in_reference=reference.effects_of(drug) is not None,
    )


def drug_effects(
    project: Project, drug: str, *, minimum: int = MINIMUM_REPORTS
) -> list[EffectEvidence]:
    return project_tally(project, minimum).effects_of(drug)


def unclear_effects(project: Project, drug: str) -> dict[str, int]:
    """Further members who had each effect in a post about the drug, but put it down to none."""
    return project_reports(project).unclear_members(drug)


def drug_coping(project: Project, drug: str) -> list[Strategy]:
    return strategies(coping_attempts(project, drug))


def coping_attempts(project: Project, drug: str) -> list[Attempt]:
    reporter = project_reports(project).reporter
    with project.derived.read() as connection:
        rows = queries.coping_rows(connection, drug)
    return [
        Attempt(post_id, int(reporter[post_id]), wording, effect, outcome)
        for post_id, wording, effect, outcome in rows
        if post_id < len(reporter) and reporter[post_id]
    ]


def reports_over_time(project: Project, drug: str, effect: str | None = None) -> list[Period]:
    """Reports of one effect, or of any. Posts without a date are left out."""
    reports, created_at = project_reports(project), post_index(project).created_at
    posts = reports.posts_about(drug)
    posts = posts[created_at[posts] != MISSING]
    reporting = np.isin(posts, reports.statements_on(drug, effect).post)
    return timeline(created_at[posts], reports.reporter[posts], reporting)


def compare_drugs(project: Project, name: str, other_name: str) -> list[EffectComparison]:
    drug, other = find_drug(project, name), find_drug(project, other_name)
    if drug == other:
        raise NeatError(f"{name!r} and {other_name!r} are both {drug}. Choose another drug.")
    reports = project_reports(project)
    for each in (drug, other):
        if not len(reports.posts_about(each)):
            raise NeatError(f"No post discusses {each}, so there is nothing to compare.")
    return compare(reports, drug, other)
