PYTHON ?= python3
BIN := .venv/bin

.PHONY: setup test lint demo

setup: .venv/installed

.venv/installed: setup.cfg constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	$(BIN)/python -m scripts.common.get_english
	touch $@

test: setup
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

demo: setup
	mkdir -p demo
	$(BIN)/spacy-tidal annotate assets/sample.csv --able --portrayal -o demo/annotated.jsonl
	head -n 1 demo/annotated.jsonl
	$(BIN)/spacy-tidal audit assets/sample.csv --label-column toxic --label-name toxic \
		--model unitary/toxic-bert \
		-o demo/report.html --json demo/report.json
	@echo "Open demo/report.html in a browser."
