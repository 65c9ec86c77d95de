"""Time a drug's evidence against the same counts in plain SQL, and the Drugs screen in Chromium.

    python -m benchmarks.drug_screen PROJECT [--no-browser]

The project must have been analysed. Its most discussed drugs with any report are used.
"""

import argparse
import sqlite3
import statistics
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from neat.workflows.drug_evidence import discussed_drugs, drug_effects, drug_evidence
from neat.workflows.project import STORE_NAME, Project, open_project
from neat.workflows.signals import find_signals
from tests.harness import Server, chromium

DRUGS = 8
FIRST_ROWS = 20  # of the screen's list of drugs

# The members by drug and effect, and by drug: the least that shares and ratios can be made from.
PLAIN_SQL = (
    "SELECT drug, concept, count(DISTINCT member_id) FROM mentions JOIN posts ON id = post_id"
    " WHERE kind = 'effect' AND status = 'experienced' AND drug IS NOT NULL GROUP BY 1, 2",
    "SELECT count(DISTINCT member_id) FROM mentions JOIN posts ON id = post_id"
    " WHERE kind = 'drug' AND concept = :drug",
)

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


def plain_sql(project: Project, drug: str) -> None:
    with closing(sqlite3.connect(project.derived.path)) as database:
        database.execute("ATTACH ? AS store", [str(project.folder / STORE_NAME)])
        for query in PLAIN_SQL:
            database.execute(query, {"drug": drug}).fetchall()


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
    print(f"first view after an analysis: {processor_ms(partial(discussed_drugs, project)):.0f} ms")
    drugs = [row.drug for row in discussed_drugs(project)[:FIRST_ROWS] if row.reporting][:DRUGS]
    steps: dict[str, Callable[..., object]] = {
        "plain SQL": plain_sql,
        "effects": drug_effects,
        "all of a drug": drug_evidence,
    }
    medians = {
        name: statistics.median(processor_ms(partial(step, project, drug)) for drug in drugs)
        for name, step in steps.items()
    }
    for name, median in medians.items():
        print(f"{name}: {median:.0f} ms, {median / medians['plain SQL']:.2f} of plain SQL")
    print(f"signals: {processor_ms(partial(find_signals, project)):.0f} ms")
    if not arguments.no_browser:
        times = browser_ms(project.folder, drugs)
        print(f"click to table: median {statistics.median(times):.0f} ms, most {max(times):.0f} ms")


if __name__ == "__main__":
    main()
