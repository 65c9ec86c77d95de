"""Loads what the screens need while the browser is still fetching Streamlit's scripts."""

import importlib
import threading

from pages.widgets.links import SCREENS


def _preload() -> None:
    # Streamlit imports pandas for its first table or chart.
    for module in [*(f"pages.{name}" for name in SCREENS), "pandas"]:
        importlib.import_module(module)


_thread = threading.Thread(target=_preload, daemon=True)


def start_preloading() -> None:
    _thread.start()


def wait_for_preloading() -> None:
    """Plotly and Streamlit would use a library that another thread has only half imported."""
    _thread.join()
