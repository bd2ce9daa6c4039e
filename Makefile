PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint docs bench

demo: .venv/with-reva
	$(BIN)/reva rank examples/conference.csv --top 20

test: .venv/with-test
	$(BIN)/pytest

lint: .venv/with-test .venv/with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/with-reva
	$(BIN)/python docs/generate.py

# The peers bring many packages and their own pins, so they get an environment of their own.
bench: .venv-bench/with-peers
	.venv-bench/bin/python benchmarks/speed.py $(ONLY)

%/pyvenv.cfg:
	$(PYTHON) -m venv $*

.venv/with-reva: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/with-test .venv/with-lint: .venv/with-%: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	@touch $@

.venv-bench/with-peers: pyproject.toml benchmarks/peers.txt | .venv-bench/pyvenv.cfg
	.venv-bench/bin/python -m pip install --quiet --editable . --requirement benchmarks/peers.txt
	@touch $@
