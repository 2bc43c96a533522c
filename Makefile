# Needs only Python 3.11+ and make: uv is fetched into .uv/, and builds .venv/ from uv.lock.
PYTHON ?= python3
UV := .uv/bin/uv
GET_UV := install --quiet "uv>=0.13,<0.14"
RUN := $(UV) run --frozen --python $(PYTHON)

.PHONY: lab test test-install test-bounds lint format notebooks bench

lab: $(UV)
	$(RUN) battleforge lab $(ARGS)

test: $(UV)
	$(RUN) pytest -n 2 --dist loadgroup --no-loadscope-reorder $(ARGS)

test-install: $(UV)
	$(RUN) pytest -m install tests/test_install.py $(ARGS)

# The simulator checks no index, so a wrong one goes unseen unless it is compiled with checks.
test-bounds: $(UV)
	NUMBA_BOUNDSCHECK=1 $(RUN) pytest tests/compiler tests/formulas tests/tactics tests/analysis/tactics tests/cards $(ARGS)

lint: $(UV)
	$(RUN) ruff check . .ci
	$(RUN) ruff format --check . .ci
	$(RUN) mypy --strict battleforge
	$(RUN) lint-imports

format: $(UV)
	$(RUN) ruff check --fix-only . .ci
	$(RUN) ruff format . .ci

notebooks: $(UV)
	$(RUN) python .ci/refresh_notebooks.py

bench: $(UV)
	$(RUN) --group bench python -m benchmarks.speed
	$(RUN) python -m benchmarks.studio
	$(RUN) python -m benchmarks.strength
	$(RUN) python -m benchmarks.learning
	$(RUN) python -m benchmarks.own_rules
	$(RUN) python -m benchmarks.battlefields
	$(RUN) python -m benchmarks.games
	$(RUN) python -m benchmarks.decks
	$(RUN) python -m benchmarks.card_studies
	$(RUN) python -m benchmarks.dungeons
	$(RUN) python -m benchmarks.balance
	$(RUN) python -m benchmarks.clusters
	$(RUN) python -m benchmarks.armies
	$(RUN) python -m benchmarks.coverage
	$(RUN) python -m benchmarks.ladder
	$(RUN) python -m benchmarks.estimates
	$(RUN) python -m benchmarks.playtests

# A virtual environment is only for a Python that has no pip: making one doubles the time.
$(UV):
	$(PYTHON) -m pip $(GET_UV) --upgrade --target .uv 2>/dev/null || \
		{ $(PYTHON) -m venv .uv && .uv/bin/python -m pip $(GET_UV); }
