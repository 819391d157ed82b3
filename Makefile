PYTHON ?= $(or $(shell command -v python$$(cat .python-version)),python3)
BIN := .venv/bin
INSTALLED := .venv/.installed
DEV_INSTALLED := .venv/.dev-installed

.PHONY: run test lint browser bench screenshots

run: $(INSTALLED)
	$(BIN)/algolens

# A cached Numba kernel does not notice an edit to a helper in another file, so tests compile afresh.
test: lint browser
	find algos -name '*.nb[ic]' -delete
	$(BIN)/pytest -n 2

lint: $(DEV_INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: browser
	$(BIN)/python -m benchmarks.fits
	$(BIN)/python -m benchmarks.clicks
	$(BIN)/python -m benchmarks.tabs
	$(BIN)/python -m benchmarks.start
	$(BIN)/python -m benchmarks.classroom

screenshots: browser
	$(BIN)/python -m benchmarks.screenshots

browser: $(DEV_INSTALLED)
	@command -v chromium || command -v chromium-browser || command -v google-chrome \
		|| { [ "$$(id -u)" = 0 ] && apt-get update -qq && apt-get install -y -qq chromium; } \
		|| $(BIN)/playwright install chromium

.venv/pyvenv.cfg: .python-version
	$(PYTHON) -m venv --clear .venv

$(INSTALLED): requirements.txt pyproject.toml .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(DEV_INSTALLED): requirements.txt pyproject.toml .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --no-compile --editable '.[dev]'
	touch $@ $(INSTALLED)
