# ale-py and the demo's PyAV have no builds for a later Python than .python-version names.
PYTHON ?= $(or $(shell command -v python$$(cat .python-version)),python3)
BIN := .venv/bin

.PHONY: run demo test lint

run demo: .venv/.installed
	@$(BIN)/matchbox $@

test: .venv/.installed-dev
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 14) and "Matchbox needs Python 3.14: make PYTHON=python3.14")'
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev,atari]'
	@touch $@ .venv/.installed
