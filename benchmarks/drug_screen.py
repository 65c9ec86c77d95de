"""Time each view of a drug, and the Drugs screen in Chromium.

    python -m benchmarks.drug_screen PROJECT [--no-browser]
    python -m benchmarks.drug_screen NEW_FOLDER --synthetic 2800000

PROJECT must have been analysed. With --synthetic, the statements of a made-up forum of that many
posts are written straight into a new project, which then has no posts to show in a browser.
"""

import argparse
import statistics
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path

import numpy as np

from db.database import insert_rows
from db.derived.discovery import member_results
from db.derived.evidence import statements, topics
from db.statements import update_totals
from neat.evidence.cohort import Cohort
from neat.evidence.details import ONSETS
from neat.evidence.statements import Kind
from neat.workflows import drug_evidence as evidence
from neat.workflows.drug_posts import posts_behind
from neat.workflows.evidence.counting import update_counts
from neat.workflows.knowledge import project_vocabulary
from neat.workflows.project import Project, open_project
from neat.workflows.signals import find_signals
from tests.harness import Server, chromium

DRUGS = 8
FIRST_ROWS = 20  # of the screen's list of drugs

VIEWS: dict[str, list[Callable[[Project, Cohort], object]]] = {
    "Reported": [evidence.drug_effects, evidence.drug_split],
    "Dose and onset": [evidence.effect_names, evidence.drug_doses, evidence.drug_onsets],
    "Outcomes": [evidence.drug_outcomes, evidence.drug_effects],
    "What helps": [evidence.effect_names, evidence.drug_coping],
    "Over time": [evidence.effect_names, evidence.reports_over_time],
    "A number's posts": [posts_behind],
    "Signals": [lambda project, _: find_signals(project)],
}
# For each kind: the share of posts about a drug that say it, and whether it has an effect. Each
# kind's posts are among those of the kinds with a larger share.
SYNTHETIC = {
    Kind.DISCUSSES: (1.0, False, [""]),
    Kind.TAKES: (0.6, False, [""]),
    Kind.BRAND: (0.6, False, ["Ozempic", "Wegovy", ""]),
    Kind.REPORTS_ANY: (0.25, False, [""]),
    Kind.REPORTS: (0.25, True, [""]),
    Kind.CLEAR: (0.15, True, [""]),
    Kind.DOSE: (0.15, False, ["0.25 mg", "0.5 mg", "1 mg", "1"]),
    Kind.OUTCOME: (0.15, False, ["helped", "no_effect", "worse"]),
    Kind.COPING: (0.08, True, ["ginger", "lower the dose", "take with food"]),
    Kind.AT_DOSE: (0.06, True, ["0.25 mg", "0.5 mg", "1 mg", "1"]),
    Kind.ONSET: (0.04, True, list(ONSETS)),
    Kind.POSSIBLE: (0.04, True, [""]),
    Kind.STOPPED_FOR: (0.03, True, [""]),
}

# From the click on a drug to the frame that shows its table of effects.
OPEN_DRUG = """async (button) => {
    const shown = () => [...document.querySelectorAll("[data-testid=stBidiComponentIsolated]")]
        .some((host) => host.shadowRoot?.querySelector("table[aria-label^=Reported]"));
    const start = performance.now();
    button.click();
    while (!shown()) {
        await new Promise(requestAnimationFrame);
        if (performance.now() - start > 60000) throw new Error("The table never came.");
    }
    return performance.now() - start;
}"""


def processor_ms(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return 1000 * (time.process_time() - start)


def write_synthetic(project: Project, posts: int) -> None:
    """Two posts in five are about one of 300 drugs, and a quarter of those about semaglutide."""
    rng, vocabulary, size = np.random.default_rng(0), project_vocabulary(project), posts * 2 // 5
    drugs = ["semaglutide", *sorted(vocabulary.drugs.keys() - {"semaglutide"})[:299]]
    effects = list(vocabulary.effects)

    def skewed(count: int, power: float) -> np.ndarray:
        weights = np.arange(1, count + 1) ** -power
        return rng.choice(count, size, p=weights / weights.sum())

    drug, effect, draw = skewed(len(drugs), 1.2), skewed(len(effects), 1.0), rng.random(size)
    member, variant = 1 + skewed(posts // 6, 0.5), rng.integers(24, size=size)
    day = rng.integers(1_400_000_000, 1_700_000_000, size)
    update_counts(project)
    with project.derived.write() as connection:
        scored = [(m, rng.uniform(0.5, 1.5), *[None] * 7) for m in np.unique(member).tolist()]
        insert_rows(connection, member_results, scored)
        last = 0
        for kind, (share, has_effect, values) in SYNTHETIC.items():
            post = np.flatnonzero(draw < share)
            parts = np.c_[drug[post], (1 + effect[post]) * has_effect, variant[post] % len(values)]
            codes, topic = np.unique(parts @ [10**6, 100, 1], return_inverse=True)
            names = [
                (
                    last + at,
                    kind,
                    drugs[c // 10**6],
                    ["", *effects][c // 100 % 10**4],
                    values[c % 100],
                    0,
                    0,
                    True,
                )
                for at, c in enumerate(codes.tolist())
            ]
            rows = np.c_[last + topic, member[post], post, variant[post], day[post]]
            brands = "Ozempic", "Wegovy", None
            insert_rows(connection, topics, names)
            insert_rows(
                connection,
                statements,
                [
                    (*key, 0.9, brands[choice % 3], 1, f"board {choice % 8}", None, when)
                    for *key, choice, when in rows[np.lexsort(rows.T[2::-1])].tolist()
                ],
            )
            last += len(names)
        update_totals(connection)


def view_ms(project: Project, cohort: Cohort, steps: list[Callable[..., object]]) -> float:
    """With nothing remembered, as after a correction, and with the counts above the tabs."""
    project.memory.get("counts", object(), lambda: None)
    everywhere = [lambda project, _: evidence.drug_names(project), evidence.drug_summary]
    return sum(processor_ms(partial(step, project, cohort)) for step in (*everywhere, *steps))


def browser_ms(folder: Path, drugs: list[str]) -> list[float]:
    with Server(folder) as server, chromium() as browser:
        page = browser.new_page()
        page.goto(f"{server.url}/drugs")
        times = []
        for drug in [drugs[-1], *drugs]:
            times.append(page.get_by_role("button", name=drug, exact=True).evaluate(OPEN_DRUG))
            page.get_by_role("link", name="Drugs").click()
    return times[1:]  # the first loads the page's scripts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("--no-browser", action="store_true")
    parser.add_argument("--synthetic", type=int, metavar="POSTS")
    arguments = parser.parse_args()
    project = open_project(arguments.project, create=bool(arguments.synthetic))
    if arguments.synthetic and not evidence.discussed_drugs(project):
        write_synthetic(project, arguments.synthetic)
        project.memory.clear()
    found = evidence.discussed_drugs(project)[:FIRST_ROWS]
    drugs = [row.drug for row in found if row.reporting][:DRUGS]
    whole = evidence.find_cohort(project, drugs[0])
    summary = evidence.drug_summary(project, whole)
    print(f"{whole.name}: {summary.posts:,} posts, {summary.takers:,} takers")
    for view, steps in VIEWS.items():
        cohorts = whole, replace(whole, since=date(2016, 1, 1))
        plain, filtered = (view_ms(project, cohort, steps) for cohort in cohorts)
        print(f"{view}: {plain:.0f} ms, with a filter {filtered:.0f} ms")
    if not arguments.no_browser and not arguments.synthetic:
        times = browser_ms(project.folder, drugs)
        print(f"click to table: median {statistics.median(times):.0f} ms, most {max(times):.0f} ms")


if __name__ == "__main__":
    main()
