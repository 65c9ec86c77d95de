"""A real server and a real Chromium, for the benchmarks and the browser tests."""

import http.client
import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from playwright.sync_api import Browser, Page, sync_playwright

NEAT = str(Path(sys.executable).with_name("neat"))


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    """`neat serve` on a loopback port. It can be killed and started again on the same port."""

    def __init__(self, folder: Path, *arguments: str, command: str = "serve") -> None:
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._command = [NEAT, command, f"--project={folder}", f"--port={self.port}", *arguments]

    def start(self) -> "Server":
        self.process = subprocess.Popen(self._command, stdout=subprocess.DEVNULL)
        deadline = time.monotonic() + 120
        while not self._answers():
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise RuntimeError("The server did not start.")
            time.sleep(0.05)
        return self

    def _answers(self) -> bool:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=5)
        with suppress(OSError):
            connection.request("GET", "/_stcore/health")
            return connection.getresponse().status == 200
        return False

    def stop(self) -> int:
        """As a person would. Returns the exit status."""
        self.process.terminate()
        return self.process.wait(60)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def __enter__(self) -> "Server":
        return self.start()

    def __exit__(self, *_: object) -> None:
        """The worker goes too. It would notice late, and work on in a folder that is removed."""
        children = []
        with suppress(psutil.NoSuchProcess):
            children = psutil.Process(self.process.pid).children(recursive=True)
        self.kill()
        for child in children:
            with suppress(psutil.NoSuchProcess):
                if "popen_loky" in " ".join(child.cmdline()):
                    child.kill()


def chromium_path() -> str | None:
    names = (os.environ.get("NEAT_CHROMIUM"), "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, (shutil.which(name) for name in names if name)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path())
        yield browser
        browser.close()


def wait_until_drawn(page: Page) -> None:
    """Wait for the page's heading, the frame's marker and the end of the script's run."""
    page.locator('[data-testid="stMain"] h1').first.wait_for()
    # Streamlit fetches the code for this tag separately, so it can come after the heading.
    page.locator("[data-run]").wait_for(state="attached")
    page.locator('[data-testid="stApp"][data-test-script-state="notRunning"]').wait_for()
