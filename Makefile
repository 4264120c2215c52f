PYTHON ?= python3
BIN := .venv/bin
STAGES := program generators corpus transforms targets oracles crashes
TYPED ?= build/typed

.PHONY: demo install test lint docs pins types wheels

demo: install
	$(BIN)/qfuzz run --time 1m || test $$? -eq 1  # 1 means that it found bugs

install: .venv/installed

.venv/installed: pyproject.toml
	test -x $(BIN)/uv || ($(PYTHON) -m venv .venv && $(BIN)/python -m pip install --quiet uv)
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --editable '.[dev]'
	touch $@

test: install
	$(BIN)/pytest -q -n 2 -rfEs

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

# After a change to what qfuzz writes or draws for a compiler.
pins: install
	PYTHONPATH=tests $(BIN)/python -m support.pins $(RELEASES)

# After a change to a command's options, or to the shipped baseline.
docs: install
	$(BIN)/python tools/command_reference.py
	$(BIN)/python tools/known_bugs.py list

# After the shipped baseline has been accepted on another release.
wheels: install
	$(BIN)/python .ci/record_wheels.py

# mypy cannot follow the folder-to-package mapping, so it gets the installed layout as links.
types: install
	rm -rf $(TYPED)/qfuzz && mkdir -p $(TYPED)/qfuzz
	ln -s $(CURDIR)/fuzz/* $(addprefix $(CURDIR)/,$(STAGES)) $(TYPED)/qfuzz/
	MYPYPATH=$(TYPED) $(BIN)/mypy --cache-dir $(TYPED)/cache -p qfuzz
