# Needs Python 3.11+, Node 20+ and make. Everything is installed under .venv and the web app's node_modules.
#
#   make run ARGS="--port 8001"     passes options to `roomy up`
#   make run EXTRAS=                leaves out the trial model's runtime
#   make test ARGS="tests/cli -x"   passes options to pytest

EXTRAS ?= trial
WEB := services/gateway/web
BIN := .venv/bin
APP := services/gateway/roomy_gateway/static/index.html
MODULES := $(WEB)/node_modules/.package-lock.json
IDENTITY := tests/accounts/identity_provider
NPM := npm --prefix $(WEB)
# The development pins cover every package, so they also serve as constraints for a smaller install.
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --constraint requirements-dev.txt
COMPILE := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml
# Compiling is a large part of a start, and where PYTHONDONTWRITEBYTECODE is set every process would do it again.
PRECOMPILE := $(BIN)/python -m compileall -q cli libs services/*/roomy_*
export UV_PYTHON_DOWNLOADS := never

.PHONY: install run test lint generate lock check-install dev chaos bench
.DELETE_ON_ERROR:

install: .venv/installed-$(EXTRAS) $(APP)
	@$(PRECOMPILE)

run: install
	@exec $(BIN)/roomy up $(ARGS)

dev: .venv/installed-dev $(MODULES) $(IDENTITY)/node_modules/.package-lock.json

test: dev $(APP)
	@scripts/install-test-programs
	@$(PRECOMPILE)
	$(BIN)/pytest -n 2 --dist loadscope $(ARGS)

lint: dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(NPM) run --silent check

# Uses the tools as they are, so that it is quick; only a new clone gets them installed first.
generate: $(if $(wildcard $(BIN)/protoc-gen-mypy),,dev)
	$(BIN)/python scripts/generate.py
	if [ -d $(WEB)/node_modules ]; then $(NPM) run --silent generate; fi

# Keeps the present pins where it can. ARGS=--upgrade moves them all.
lock: | $(BIN)/uv
	$(COMPILE) --all-extras --group dev --output-file requirements-dev.txt $(ARGS)
	$(COMPILE) --constraint requirements-dev.txt --output-file requirements.txt

chaos: .venv/installed-dev
	@scripts/install-test-programs
	$(BIN)/python -m tests.chaos $(ARGS)

bench: .venv/installed-dev
	@scripts/install-test-programs
	$(BIN)/python -m benchmarks.compare $(ARGS)

check-install: .venv/installed-dev
	$(BIN)/python -m scripts.check_install

$(BIN)/uv:
	@for python in $(or $(PYTHON),python3 python3.14 python3.13 python3.12 python3.11); do \
		$$python -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && exec $$python -m venv .venv; \
	done; echo "Roomy needs Python 3.11 or later. Install it, or name it with PYTHON=/path/to/python." >&2; exit 1
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv

.venv/installed-$(EXTRAS): pyproject.toml requirements-dev.txt | $(BIN)/uv
	$(INSTALL) --editable '.$(if $(EXTRAS),[$(EXTRAS)])'
	@touch $@

.venv/installed-dev: pyproject.toml requirements-dev.txt | $(BIN)/uv
	$(INSTALL) --editable '.[trial]' --group dev
	@touch $@

$(MODULES): $(WEB)/package-lock.json
	@node -e 'process.exit(+(parseInt(process.versions.node) < 20))' 2>/dev/null \
		|| { echo "Roomy's browser app is built with Node.js 20 or later. Install it." >&2; exit 1; }
	$(NPM) ci --include=dev --no-audit --no-fund --loglevel=error

$(IDENTITY)/node_modules/.package-lock.json: $(IDENTITY)/package-lock.json
	npm --prefix $(IDENTITY) ci --ignore-scripts --no-audit --no-fund --loglevel=error

$(APP): $(MODULES) $(shell find $(WEB)/src $(WEB)/public) $(wildcard $(WEB)/*.html $(WEB)/*.js $(WEB)/*.json)
	$(NPM) run --silent build -- --logLevel warn
