PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test bench install

run: install  ## the paper's model at full size; make run ARGS="seed=1" passes settings on
	$(BIN)/python -m simcomp.run $(ARGS)

test: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/pytest -n 2 --dist loadfile $(ARGS)

bench: .venv/bench  ## make bench ARGS="training reading" runs only those parts
	$(BIN)/python -m experiments.bench $(ARGS)

install: .venv/dev

.venv/%: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[$*]"
	touch $@
