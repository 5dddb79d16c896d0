PYTHON ?= python3
BIN := .venv/bin
TORCH := torch==2.13.0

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
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Matchbox needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet $(TORCH) --editable .
	@touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet $(TORCH) --editable '.[dev,atari]'
	@touch $@ .venv/.installed
