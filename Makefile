PYTHON ?= python3
BIN := .venv/bin
# Compiling every library takes minutes, so Python compiles, and keeps, just what it imports.
PIP := $(BIN)/pip install --quiet --no-compile
# What installs simcomp and the libraries other than torch.
INSTALLER := $(PIP)
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint pytest bench install

run: .venv/run  ## the paper's model at full size; make run ARGS="seed=1" passes settings on
	$(BIN)/python -m simcomp.run $(ARGS)

test: lint pytest  ## make -j2 test does both at once

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

pytest: .venv/dev
	$(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder $(ARGS)

bench: .venv/bench  ## make bench ARGS="training reading" runs only those parts
	$(BIN)/python -m experiments.bench $(ARGS)

# Where Python may not keep what it compiles, every command would be slow without the last step.
SELDOM_LOADED := site-packages/(.*/)?(tests|testing|_inductor|debugpy|jedi|transformers/models)/
install: .venv/dev  ## with language models, and the tools of `make test`
ifdef PYTHONDONTWRITEBYTECODE
	$(BIN)/python -W ignore -m compileall -qq -j 0 -x '$(SELDOM_LOADED)' .venv/lib || true
endif

.venv/run: EXTRAS :=
.venv/dev: EXTRAS := [dev]
.venv/bench: EXTRAS := [bench]
.venv/run .venv/dev .venv/bench: pyproject.toml constraints.txt | $(BIN)/pip
	@$(PIP) --no-deps --constraint constraints.txt torch \
		|| echo "The tested release of torch is not to be had here. Taking another."
	$(INSTALLER) --editable ".$(EXTRAS)"
	@touch $@ .venv/run

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))' \
		|| { echo "simcomp needs Python 3.11 to 3.13, and $(PYTHON) is not one of them." \
		"Name one: make $(MAKECMDGOALS) PYTHON=python3.13"; exit 1; }
	$(PYTHON) -m venv .venv
