"""Time each view of a drug, and the Drugs screen in Chromium.

python -m benchmarks.drug_screen ANALYSED_PROJECT [--no-browser]
"""

import argparse
import statistics
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path

from neat.evidence.cohort import Cohort
from neat.workflows import drug_evidence as evidence
from neat.workflows.drug_posts import posts_behind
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
    arguments = parser.parse_args()
    project = open_project(arguments.project)
    found = evidence.discussed_drugs(project)[:FIRST_ROWS]
    drugs = [row.drug for row in found if row.reporting][:DRUGS]
    whole = evidence.find_cohort(project, drugs[0])
    summary = evidence.drug_summary(project, whole)
    print(f"{whole.name}: {summary.posts:,} posts, {summary.takers:,} takers")
    for view, steps in VIEWS.items():
        cohorts = whole, replace(whole, since=date(2016, 1, 1))
        plain, filtered = (view_ms(project, cohort, steps) for cohort in cohorts)
        print(f"{view}: {plain:.0f} ms, with a filter {filtered:.0f} ms")
    if not arguments.no_browser:
        times = browser_ms(project.folder, drugs)
        print(f"click to table: median {statistics.median(times):.0f} ms, most {max(times):.0f} ms")


if __name__ == "__main__":
    main()
