"""Kills an import, an analysis, a training run and a migration at random moments."""

import argparse
import tempfile
from pathlib import Path

from neat.workflows.analysis import analyze
from neat.workflows.imports.demo import create_demo
from tests.fault_support import kill_repeatedly, kinds_of_work


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    kills = parser.parse_args().kills
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        template = create_demo(scratch / "template", posts=600)
        analyze(template)
        template.close()
        kinds = kinds_of_work(scratch)
        for kind, work in kinds.items():
            kill_repeatedly(template.folder, work, scratch, kills // len(kinds))
            print(f"{kind}: {kills // len(kinds)} kills, no harm", flush=True)


if __name__ == "__main__":
    main()
