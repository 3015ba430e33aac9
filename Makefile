PYTHON ?= python3
TOOLS := .venv-test/bin
PEERS := benchmarks/.peers
NPM := npm install --no-package-lock --no-audit --no-fund --ignore-scripts

.PHONY: run test lint schemas node-tools bench soak

# Flags go in ARGS: make run ARGS="--port 9000"
run: .venv-run/installed
	.venv-run/bin/flipgames serve $(ARGS)

test: .venv-test/installed
	$(TOOLS)/pytest --numprocesses 2 $(ARGS)

lint: .venv-test/installed tests/web/node_modules
	$(TOOLS)/ruff check
	$(TOOLS)/ruff format --check
	$(TOOLS)/mypy
	$(TOOLS)/lint-imports
	tests/web/node_modules/.bin/biome ci --error-on-warnings

schemas: .venv-test/installed
	$(TOOLS)/python -m flipgames.publishing schemas

node-tools: tests/web/node_modules tests/contract/node_modules examples/typescript/node_modules

bench: .venv-test/installed $(PEERS)/installed
	$(TOOLS)/python -m benchmarks $(ARGS)

soak: .venv-test/installed
	$(TOOLS)/python -m benchmarks.soak $(ARGS)

.venv-test/installed: EXTRAS := [dev]
.venv-%/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed; name one with PYTHON=python3.13")'
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --constraint constraints.txt --editable ".$(EXTRAS)"
	touch $@

%/node_modules: %/package.json
	cd $* && $(NPM)
	touch $@

# The peers get the same web stack as flipgames, so that only their own code differs.
$(PEERS)/installed: constraints.txt
	$(PYTHON) -m venv $(PEERS)/venv
	$(PEERS)/venv/bin/python -m pip install --quiet openenv==0.10.0 minigrid==3.3.0 \
		$$(grep -E '^(fastapi|httptools|uvicorn|uvloop)==' constraints.txt)
	$(NPM) --prefix $(PEERS) boardgame.io@0.50.2
	touch $@
