# Needs only Python 3.11 or later, and make. Pass a command's options in ARGS:
#     make build ARGS="--direct --lists nyt-2023"
PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check
SOURCES := $(sort $(shell find app flows pipeline sql -type f -not -path '*/__pycache__/*'))
# Named after the list of source files, so that adding or removing one links them all afresh.
LINKED := .venv/linked-$(firstword $(shell echo $(SOURCES) | cksum))

.PHONY: build setup test quick lint format bench docs pins

build: setup
	$(BIN)/wordle build $(ARGS)

setup: .venv/compiled

# Three processes keep two cores busy, as many tests wait for a server or the disk.
test: setup .venv/duckdb-1
	$(BIN)/pytest --numprocesses 3 $(ARGS)

quick: setup
	$(BIN)/pytest --numprocesses 3 -m "not slow" --ignore tests/e2e $(ARGS)

lint: $(LINKED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: $(LINKED)
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

bench: setup
	$(BIN)/python benchmarks/run.py $(ARGS)

docs: $(LINKED)
	$(BIN)/python docs/generate.py

# Needs uv, which can resolve for every platform and Python version at once.
pins:
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 --upgrade \
		--no-header --no-annotate --quiet --output-file requirements.txt

.venv/installed: requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	@echo "Installing the pinned packages. This takes a few minutes, once."
	$(PIP) install --quiet --no-deps --requirement requirements.txt
	@touch $@

# Strict mode makes a tree of links, which is how mypy and editors follow the folders' mapping.
$(LINKED): .venv/installed pyproject.toml
	$(PIP) install --quiet --no-deps --no-build-isolation --editable . \
		--config-settings editable_mode=strict
	@$(BIN)/python -m compileall -q build/__editable__*
	@rm -f .venv/linked-* && touch $@

.venv/compiled: $(LINKED) $(filter pipeline/search/%,$(SOURCES))
	@echo "Compiling the search, so that no question has to wait for that."
	@$(BIN)/python -m wordle_pipeline.search.starting
	@touch $@

# 1.x clients, for the tests that they can use our databases. Only their shell has a wheel of httpfs.
.venv/duckdb-1: Makefile | .venv/installed
	$(PIP) install --quiet --upgrade --no-deps --only-binary :all: --target $@ \
		"duckdb==1.4.5" "duckdb-cli==1.5.5" "duckdb-extension-httpfs==1.5.5"
	@touch $@
