PYTHON ?= python3
BIN := .venv/bin

CONDA ?= $(shell command -v micromamba || command -v mamba || command -v conda)

.PHONY: demo test test-detectron2

demo: .venv/.run
	$(BIN)/python tools/derender_video.py videos/ --out out --overlay

test: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	OMP_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist loadfile

test-detectron2: .conda/.made
	.conda/bin/python -m pytest -q tests/models/test_detectron.py tests/video/test_reader.py \
		tests/test_docs.py -k "detectron or test_reader"

.conda/.made: environment.yml setup.cfg
	@test -n "$(CONDA)" || { echo "this needs micromamba, mamba or conda"; exit 1; }
	rm -rf .conda
	$(CONDA) env create -q -y -p "$(CURDIR)/.conda" -f environment.yml
	.conda/bin/python -m pip install -q pytest
	touch $@

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: setup.cfg | $(BIN)/python
	$(BIN)/pip install -q -e .
	touch $@

.venv/.dev: setup.cfg | $(BIN)/python
	$(BIN)/pip install -q -e ".[dev]"
	touch $@
