PYTHON ?= python3
BIN := .venv/bin
# pip compiles nothing of an editable install, and Python may not be allowed to cache it.
COMPILE := $(BIN)/python -m compileall -q db neat pages

.PHONY: install demo test test-tools lint

install: .venv/installed

demo: .venv/installed
	$(BIN)/neat demo

test: .venv/dev-installed
	$(BIN)/pytest -n 2 --dist loadfile

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --editable .
	$(COMPILE)
	touch $@

.venv/dev-installed: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --editable '.[dev]'
	$(COMPILE)
	touch $@ .venv/installed

# Takes NEAT's exports through the real doccano and Label Studio, and keeps the results for `test`.
test-tools: .venv/dev-installed .tools/installed
	NEAT_TOOLS=.tools $(BIN)/pytest tests/tools

.tools/installed:
	$(PYTHON) -m venv .tools/doccano
	.tools/doccano/bin/pip install doccano==1.8.4 'numpy<2' 'marshmallow<4' 'setuptools<81'
	$(PYTHON) -m venv .tools/label_studio
	.tools/label_studio/bin/pip install label-studio==1.23.2
	touch $@
