"""Applies the theme and the safe server settings."""

from pathlib import Path

import rtoml
from streamlit import config

from neat.workflows.access.hosts import EVERY_ADDRESS, allowed_hosts


def apply_settings() -> None:
    options = rtoml.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    options["server.allowedHosts"] = allowed_hosts(listening_address())
    for name, value in options.items():
        config.set_option(name, value)


def listening_address() -> str:
    return config.get_option("server.address") or ""


def local_url() -> str:
    host = "localhost" if listening_address() in EVERY_ADDRESS else listening_address()
    return f"http://{f'[{host}]' if ':' in host else host}:{config.get_option('server.port')}"
