BIN := .venv/bin
READY := .venv/.installed
WHERE := -c "import ensurepip, sys; print(sys.executable)"
# The version in .python-version if it is there, or else the default. That is asked for outside the checkout,
# where a version manager does not insist on the one that is missing.
PYTHON ?= $(shell python$$(cat .python-version) $(WHERE) 2>/dev/null || (cd / && python3 $(WHERE)))
IS_RECENT := -c "import sys; sys.exit(sys.version_info < ($(subst .,$(shell echo ,),$(shell cat .python-version))))"

.PHONY: book test notebooks benchmarks lock

book: $(READY)
	$(BIN)/discfilt book $(OPTIONS)

test: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/check-jsonschema --builtin-schema vendor.github-workflows .github/workflows/*.yml
	$(BIN)/discfilt fetch
	$(BIN)/pytest -n 2 --dist loadfile
	OMP_NUM_THREADS=1 LOKY_MAX_CPU_COUNT=1 $(BIN)/pytest -n 2 --dist loadfile --nbval --nbval-current-env \
		notebooks --ignore notebooks/12_public_benchmarks.ipynb --ignore notebooks/13_across_objects.ipynb

# Refreshes the stored outputs. CHAPTERS="gabor 12" picks chapters; 12 and 13 run only if named.
notebooks: $(READY)
	$(BIN)/python scripts/refresh_notebooks.py $(CHAPTERS)

benchmarks: $(READY)
	$(BIN)/python -m pip install --quiet --constraint requirements.lock --editable ".[dinov2]"
	$(BIN)/python benchmarks/run.py

# Pins the newest versions that pyproject.toml allows.
lock: $(READY)
	$(BIN)/uv pip compile pyproject.toml --extra test --universal --upgrade --system-certs --quiet \
		--python-version $$(cat .python-version) --no-header --no-annotate --no-emit-package pip -o requirements.lock

$(READY): requirements.lock pyproject.toml
	@"$(PYTHON)" $(IS_RECENT) || { echo "discfilt needs Python $$(cat .python-version) or later"; exit 1; }
	@$(BIN)/python $(IS_RECENT) 2>/dev/null && $(BIN)/python -m pip --version >/dev/null || "$(PYTHON)" -m venv --clear .venv
	$(BIN)/python -m pip install --quiet --constraint requirements.lock --editable ".[test]"
	touch $@
