PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test bubblewrap lint wheel-check certify hearing chaos bench interop

demo: .venv/.runtime
	$(BIN)/workaday demo

test: .venv/.dev bubblewrap
	$(BIN)/pytest -q -n auto

bubblewrap:
	@if command -v bwrap >/dev/null; then :; \
	elif [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null; then \
		apt-get update -qq; DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends bubblewrap; \
	else \
		echo "The sandbox's tests are skipped without bubblewrap. On Debian or Ubuntu: sudo apt-get install bubblewrap"; \
	fi

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

wheel-check: .venv/.dev
	sh .ci/check-installs $(BIN)/python

certify: .venv/.runtime
	$(BIN)/workaday certify leak --seeds 1-1000
	$(BIN)/workaday certify program --seeds 1-200
	$(BIN)/workaday certify trip --seeds 1-200

hearing: .venv/.runtime
	$(BIN)/python tests/trip/questions/train.py

chaos: .venv/.dev
	$(BIN)/python tests/chaos.py

bench:
	PYTHON=$(PYTHON) sh benchmarks/run.sh

interop: .venv/.dev bubblewrap
	sh interop/run.sh

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Workaday needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/.runtime: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e .
	@touch $@

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e '.[dev]'
	@touch $@ .venv/.runtime
