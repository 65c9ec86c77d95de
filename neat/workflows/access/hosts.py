"""Under which names the app answers, and when it may be reached from other machines."""

import ipaddress
import os

from neat.errors import NeatError
from neat.workflows.project import Project

HOSTS_VARIABLE = "NEAT_ALLOWED_HOSTS"
LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
EVERY_ADDRESS = ("", "0.0.0.0", "::")


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def allowed_hosts(listening_on: str) -> list[str]:
    """Loopback's names, the address listened on, and those in NEAT_ALLOWED_HOSTS."""
    named = os.environ.get(HOSTS_VARIABLE, "").lower().replace(",", " ").split()
    hosts = dict.fromkeys([*LOOPBACK_NAMES, listening_on.lower(), *named])
    return [host for host in hosts if host not in EVERY_ADDRESS]


def check_exposure(project: Project, listening_on: str) -> None:
    """Refuse to serve other machines, directly or through a proxy, without accounts."""
    from neat.workflows.accounts import has_accounts  # slow to import for quick commands

    private = all(map(is_loopback, [listening_on, *allowed_hosts(listening_on)]))
    if not private and not has_accounts(project):
        raise NeatError(
            "Serving beyond this machine needs accounts, or anyone could read the posts. "
            "Add the first one with `neat user add NAME`."
        )
