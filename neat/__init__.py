"""NEAT: side effects, coping and credibility in patient forums."""

import os

# By default numpy's idle threads spin for a while, which halves the speed of torch beside them.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")

# Nothing reports on NEAT's use. These libraries read the setting once, when they are imported.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
