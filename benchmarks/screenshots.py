"""Retake the README's screenshots: python -m benchmarks.screenshots ANALYSED_DEMO_FOLDER"""

import sys
from pathlib import Path

from neat.workflows.project import open_project
from neat.workflows.search import search_posts
from neat.workflows.selection import PostFilter
from tests.harness import Server, chromium, wait_until_drawn

IMAGES = Path(__file__).parents[1] / "docs" / "images"


def main() -> None:
    project = open_project(sys.argv[1])
    hits = search_posts(project, PostFilter(drug="metformin", reported=True), limit=50).hits
    opener = next(hit.post for hit in hits if hit.post.title and hit.thread_posts > 4)
    paths = {
        "thread": f"/threads?thread={opener.thread_id}",
        "annotate": "/annotate?queue=find",
        "drugs": "/drugs?drug=metformin",
    }
    with Server(project.folder) as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1240, "height": 820})
        for name, path in paths.items():
            page.goto(server.url + path)
            wait_until_drawn(page)
            page.wait_for_load_state("networkidle")
            page.wait_for_timeout(2000)
            page.screenshot(path=IMAGES / f"{name}.png")


if __name__ == "__main__":
    main()
