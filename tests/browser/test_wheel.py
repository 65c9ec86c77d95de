"""The built wheel, installed outside the checkout and used from another folder."""

import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from neat.corpus.demo.forum import write_demo_forum
from tests.harness import Server

ROOT = Path(__file__).parents[2]
SHIPPED = ("db", "neat", "pages")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    source = tmp_path_factory.mktemp("source")
    for name in SHIPPED:
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in "app.py", "pyproject.toml", "requirements.txt", "README.md":
        shutil.copy(ROOT / name, source)
    pip("wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", source / "dist", source)
    return next((source / "dist").glob("neat_adr-*.whl"))


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *map(str, arguments)], check=True)


def test_the_wheel_holds_every_file_of_the_packages(wheel):
    files = (path for name in SHIPPED for path in (ROOT / name).rglob("*") if path.is_file())
    expected = {p.relative_to(ROOT).as_posix() for p in files if "__pycache__" not in p.parts}
    with zipfile.ZipFile(wheel) as archive:
        assert expected | {"app.py"} <= set(archive.namelist())


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    """The command of a new environment, which borrows this one's libraries but not its NEAT."""
    environment = tmp_path_factory.mktemp("environment")
    venv.create(environment)
    paths = sysconfig.get_paths("venv", {"base": environment, "platbase": environment})
    python = shutil.which("python", path=paths["scripts"])
    pip("--python", python, "install", "--no-deps", wheel)
    Path(paths["purelib"], "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return shutil.which("neat", path=paths["scripts"])


def test_the_installed_command_works_from_any_folder(installed, tmp_path, monkeypatch, page):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setattr("tests.harness.NEAT", installed)
    (tmp_path / "db.py").write_text("raise SystemExit('the working folder was imported')")
    write_demo_forum(tmp_path / "forum.csv", posts=200)
    for arguments in ["import", "forum.csv"], ["analyze"]:
        subprocess.run([installed, *arguments], check=True)
    with Server(tmp_path / "neat-project") as server:
        page.goto(f"{server.url}/threads?thread=1")
        expect(page.locator(".post").first).to_be_visible()
        expect(page.get_by_test_id("stApp")).to_have_css("color", "rgb(20, 32, 43)")
        expect(page.get_by_role("button", name="Deploy")).to_have_count(0)
    with Server(tmp_path / "demo", command="demo") as server:
        page.goto(server.url)
        expect(page.get_by_text("Synthetic demo")).to_be_visible()
        page.get_by_role("button", name="Stop").last.click()
        expect(page.get_by_role("button", name="Analyse the forum")).to_be_visible()
