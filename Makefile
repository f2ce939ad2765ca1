# Each target makes the virtual environment it needs, so Python 3.11+ and make are all that must be installed.
PYTHON ?= python3
VENV ?= .venv
ifeq ($(OS),Windows_NT)
BIN := $(VENV)/Scripts
else
BIN := $(VENV)/bin
endif
UKAREC := $(BIN)/ukarec
export WINE_HOME := $(abspath $(VENV))/wine
WINDOWS_PYTHON := desktop/wine/inside wine $(WINE_HOME)/python/python.exe
WINDOWS_PYTEST := PYTHONPATH=$(WINE_HOME)/for-tests CI= $(WINDOWS_PYTHON) -m pytest
FOR_WINDOWS := $(BIN)/uv pip install --quiet --python $(BIN)/python --python-platform windows --python-version 3.12
BUILT_FROM := pyproject.toml hatch_build.py $(wildcard ukarec/engine/kernel/*.py ukarec/engine/kernel/*.pxd)

.PHONY: demo serve test test-plain test-oldest test-newest lint install-check bench fuzz generated
.PHONY: desktop program desktop-windows test-desktop test-windows

# Exit code 1 is expected wherever a sample has a disputed hand.
demo: $(VENV)/.has-base
	@mkdir -p demo
	$(UKAREC) validate samples/uka-game.json samples/euchre-game.json
	$(UKAREC) audit samples/disputed.json || test $$? -eq 1
	$(UKAREC) audit samples/disputed.json --html demo/audit.html || test $$? -eq 1
	$(UKAREC) replay samples/uka-game.json --review --chances --html demo/replay.html
	$(UKAREC) chart samples/uka-game.json -o demo/score.png
	$(UKAREC) report samples/season.jsonl.gz -o demo/report.html || test $$? -eq 1
	@echo "Open demo/report.html, demo/replay.html and demo/audit.html in a browser."

serve: $(VENV)/.has-base | demo/club.db
	$(UKAREC) serve demo/club.db

demo/club.db: | $(VENV)/.has-base
	@mkdir -p demo
	$(BIN)/python -c "from pathlib import Path; from ukarec.app.upkeep.sample_club import make_sample_club; \
		make_sample_club(Path('$@'), Path('samples'))"

test: $(VENV)/.has-test
	$(BIN)/python -m pytest -n auto

test-plain: $(VENV)/.has-test
	UKAREC_PURE_PYTHON=1 $(BIN)/python -m pytest -n auto tests/engine tests/analysis/review

test-oldest:
	$(PYTHON) -m venv $(VENV)/oldest
	$(PYTHON) .ci/lowest_versions.py > $(VENV)/oldest/constraints.txt
	$(MAKE) test VENV=$(VENV)/oldest PIP_OPTIONS="-c $(VENV)/oldest/constraints.txt"

test-newest:
	micromamba create --quiet --yes --prefix $(abspath $(VENV))/python --override-channels -c conda-forge python
	$(MAKE) test VENV=$(VENV)/newest PYTHON=$(VENV)/python/bin/python

lint: $(VENV)/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

install-check: $(VENV)/.has-base
	$(BIN)/python .ci/check_install.py

bench: $(VENV)/.has-test
	$(BIN)/python -m benchmarks $(ONLY)

fuzz: $(VENV)/.has-fuzz
	$(BIN)/python -m tests.fuzz $(ONLY)

# A clean environment, so that nothing is bundled just because it happens to be installed.
desktop:
	$(MAKE) program VENV=$(VENV)/desktop

program: $(VENV)/.has-desktop
	$(BIN)/python -m desktop.build dist

desktop-windows: $(WINE_HOME)/.has-libraries
	$(WINDOWS_PYTHON) -m desktop.build dist/windows </dev/null

test-desktop: desktop $(VENV)/.has-test
	UKAREC_PROGRAM=dist/ukarec/ukarec $(BIN)/python -m pytest tests/desktop

test-windows: desktop-windows
	$(WINDOWS_PYTEST) -n auto @desktop/wine/tests.txt </dev/null
	UKAREC_PROGRAM=dist/windows/ukarec/ukarec.exe $(WINDOWS_PYTEST) tests/desktop </dev/null

generated: $(VENV)/.has-test
	$(UKAREC) schema -o schema/ukarec.schema.json
	$(BIN)/python -m tests.command_reference

$(WINE_HOME)/.has-python:
	desktop/wine/set-up
	@touch $@

# A newer numpy calls functions of the C library that Wine 10 lacks, so a program with it could not be tested.
$(WINE_HOME)/.has-libraries: $(WINE_HOME)/.has-python $(VENV)/.has-wine
	$(FOR_WINDOWS) --target $(WINE_HOME)/python/Lib/site-packages -r pyproject.toml --extra desktop 'numpy<2.2'
	$(FOR_WINDOWS) --target $(WINE_HOME)/for-tests pytest pytest-xdist hypothesis
	$(BIN)/python -m desktop.wine.compile_kernel
	@touch $@

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.has-base: $(BUILT_FROM) | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e .
	@touch $@

$(VENV)/.has-%: $(BUILT_FROM) | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --disable-pip-version-check $(PIP_OPTIONS) -e ".[$*]"
	@touch $@
