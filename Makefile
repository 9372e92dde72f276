PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test

demo: .venv/.run
	$(BIN)/python tools/derender_video.py videos/ --out out --overlay

test: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -q

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: setup.cfg | $(BIN)/python
	$(BIN)/pip install -q -e .
	touch $@

.venv/.dev: setup.cfg | $(BIN)/python
	$(BIN)/pip install -q -e ".[dev]"
	touch $@
