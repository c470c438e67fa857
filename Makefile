# Each target sets up what it needs in .venv. Python 3.11 or later: make run PYTHON=python3.12
PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint

run: .venv/installed
	$(BIN)/evolve run go9-quick $(ARGS)

# The tests start many short processes, which bytecode and a single BLAS thread make quicker to start.
# A third test process fills the time that the others spend waiting.
test: .venv/installed-test
	$(BIN)/python -m compileall -q engine evolve
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest -n 3 --dist worksteal $(ARGS)

lint: .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[$*,chess,cluster,openspiel]'
	touch $@ .venv/installed

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Needs Python 3.11 or later: add PYTHON=...")'
	$(PYTHON) -m venv .venv
