PYTHON ?= python3
TOOLS := .venv-test/bin
PEERS := benchmarks/.peers
NPM := npm install --no-package-lock --no-audit --no-fund --ignore-scripts

.PHONY: run test quick lint schemas node-tools training-tools bench soak

# Flags go in ARGS: make run ARGS="--port 9000"
run: .venv-run/installed
	.venv-run/bin/flipgames serve $(ARGS)

test: .venv-test/installed
	$(TOOLS)/pytest --numprocesses 3 --dist worksteal $(ARGS)

# The rules, the routes on one shared server, and the parts that need no server.
QUICK := $(addprefix tests/,engine errors files games/test_boards.py games/test_every_game.py \
	games/test_gap_flip.py games/test_gravity_flip.py agents/test_prompts.py agents/test_replies.py \
	server/routes/test_playing.py server/routes/test_progress.py \
	server/routes/test_replays.py server/routes/test_retries.py test_public_surface.py test_sim.py)

quick: .venv-test/installed
	$(TOOLS)/pytest --numprocesses 2 $(QUICK) $(ARGS)

lint: .venv-test/installed tests/web/node_modules tests/js/node_modules
	$(TOOLS)/ruff check
	$(TOOLS)/ruff format --check
	$(TOOLS)/mypy
	$(TOOLS)/lint-imports
	tests/web/node_modules/.bin/biome ci --error-on-warnings
	tests/js/node_modules/typescript-7/bin/tsc --project tests/js

schemas: .venv-test/installed tests/js/node_modules
	$(TOOLS)/python -m tools.code
	$(TOOLS)/python -m tools.schemas schemas
	node tests/js/write-types.mjs clients/js/types

node-tools: tests/web/node_modules tests/js/node_modules tests/contract/node_modules examples/typescript/node_modules \
	examples/react/node_modules

# The training examples' libraries are large and pin others, so they have their own environment.
training-tools: .venv-training/installed
# It gets what each example's own `pip install` line says. PyTorch is pinned, as trl leaves it open.
.venv-training/installed: pyproject.toml $(wildcard examples/training/with_*.py)
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --editable . torch==2.13.0 \
		$$(sed -n 's/^pip install //p' examples/training/with_*.py)
	touch $@

bench: .venv-test/installed $(PEERS)/installed
	$(TOOLS)/python -m benchmarks $(ARGS)

soak: .venv-test/installed
	$(TOOLS)/python -m benchmarks.siege
	$(TOOLS)/python -m benchmarks.soak_cluster
	$(TOOLS)/python -m benchmarks.soak_browser
	$(TOOLS)/python -m benchmarks.soak $(ARGS)

.venv-test/installed: EXTRAS := [dev]
.venv-%/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed; name one with PYTHON=python3.13")'
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --constraint constraints.txt --editable ".$(EXTRAS)"
	touch $@

# This example has a copy of the client, and not a link to it.
examples/react/node_modules: $(wildcard clients/js/*.js clients/js/types/*)

%/node_modules: %/package.json
	rm -rf $@/flipgames
	cd $* && $(NPM)
	touch $@

# The peers get the same web stack as flipgames, so that only their own code differs.
$(PEERS)/installed: constraints.txt
	$(PYTHON) -m venv $(PEERS)/venv
	$(PEERS)/venv/bin/python -m pip install --quiet openenv==0.10.0 minigrid==3.3.0 --editable . \
		$$(grep -E '^(fastapi|httptools|uvicorn|uvloop)==' constraints.txt)
	$(NPM) --prefix $(PEERS) boardgame.io@0.50.2
	touch $@
