"""What neither mypy nor import-linter sees."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
# A whole string: "package.module:function", or f"{__name__}:function".
TASK = re.compile(r'"(neat(?:\.\w+)+|\{__name__\}):(\w+)"')


def functions_in(file):
    body = ast.parse(file.read_text(encoding="utf-8")).body
    return {node.name: node for node in body if isinstance(node, ast.FunctionDef)}


def test_every_task_names_a_function_that_takes_a_project():
    """Jobs, stages and downloads are named in strings, so that pages need not import torch."""
    tasks = [
        (file, module, name)
        for package in ("neat", "pages")
        for file in (ROOT / package).rglob("*.py")
        for module, name in TASK.findall(file.read_text(encoding="utf-8"))
    ]
    assert len(tasks) > 20
    for file, module, name in tasks:
        path = file if module == "{__name__}" else ROOT / f"{module.replace('.', '/')}.py"
        if not path.exists():
            path = path.with_suffix("") / "__init__.py"
        function = functions_in(path).get(name) if path.exists() else None
        assert function, f"{file} names {module}:{name}, which is not defined there"
        assert function.args.args[0].arg == "project", f"{module}:{name}"


def test_tests_do_not_import_benchmarks():
    for file in (ROOT / "tests").rglob("*.py"):
        source = file.read_text(encoding="utf-8")
        assert not re.search(r"^\s*(from|import) benchmarks\b", source, re.MULTILINE), file
