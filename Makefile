PYTHON ?= python3
BIN := .venv/bin
FLOORS ?= .floors
PAGE := tools/frontend
# Tests start many Python processes, which should share their compiled bytecode.
PYTEST := OMP_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -q -n 2 --dist loadfile

CONDA ?= $(shell command -v micromamba || command -v mamba || command -v conda)

.PHONY: demo test test-slow test-page test-detectron2 test-floors

demo: .venv/.run
	$(BIN)/python tools/derender_video.py videos/ --out out --overlay
	$(BIN)/python tools/evaluate.py out videos

test: .venv/.dev test-page
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(PYTEST) -m "not slow"

# Packaging, training, killed processes, the docs' examples, the browser, and real or spoiled footage.
test-slow: .venv/.dev
	$(PYTEST) -m slow

# The review page's types and lint. In tools/frontend, `npm run vendor` bundles its libraries again.
test-page: $(PAGE)/node_modules/.made
	npm run --silent --prefix $(PAGE) check

$(PAGE)/node_modules/.made: $(PAGE)/package.json
	cd $(PAGE) && npm install --silent --no-audit --no-fund
	touch $@

test-detectron2: .conda/.made
	.conda/bin/python -m pytest -q tests/models/test_detectron.py tests/video/test_reader.py \
		tests/test_docs.py -k "detectron or test_reader"

# The main job and the quick tests, on the lowest version of each dependency that setup.cfg allows.
# Those have wheels for Python 3.11. The sam extra needs a later torch and safetensors.
test-floors: $(FLOORS)/.made
	$(FLOORS)/bin/python -m derender video videos/ramp.mp4 --out $(FLOORS)/out --overwrite --overlay --csv
	OMP_NUM_THREADS=1 $(FLOORS)/bin/python -m pytest -q tests/batch tests/data tests/evaluation \
		tests/fit tests/geometry tests/models tests/reasoning/test_parts.py tests/state/test_files.py \
		tests/training/test_config.py tests/training/test_training.py \
		tests/video/test_containers.py tests/video/test_reader.py tests/viz tests/test_promises.py

$(FLOORS)/.made: setup.cfg
	$(PYTHON) -m venv --clear $(FLOORS)
	sed -n 's/^ \{1,\}\([a-z0-9-]*\)>=/\1==/p' setup.cfg > $(FLOORS)/pins.txt
	$(FLOORS)/bin/pip install -q --only-binary :all: -c $(FLOORS)/pins.txt -e ".[synth,train,view,cluster]" \
		jsonschema playwright pytest pyyaml
	touch $@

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
