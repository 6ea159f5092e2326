PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: site demo test test-slow lint benchmark pins

site: $(READY)
	$(BIN)/course site

demo: $(READY)
	$(BIN)/course demo

test: $(READY)
	$(BIN)/pytest -n auto --dist loadfile -m "not slow"

test-slow: $(READY)
	$(BIN)/pytest -n auto --dist loadfile -m slow

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

benchmark: site
	$(BIN)/python -m benchmarks.grading
	$(BIN)/python -m benchmarks.commands
	$(BIN)/python -m benchmarks.confinement
	$(BIN)/python -m benchmarks.rebuild
	$(BIN)/python -m benchmarks.review
	$(BIN)/python -m benchmarks.explorers
	$(BIN)/python -m benchmarks.shared_server
	$(BIN)/python -m benchmarks.site

pins: $(READY)
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--extra dev --output-file requirements.txt pyproject.toml

$(READY): pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint requirements.txt uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode \
		--constraint requirements.txt --editable ".[dev]"
	touch $@
