# Every target sets up what it needs in .venv. Pass options on with ARGS:
#   make demo ARGS=--no-browser

PYTHON ?= python3
PYTHON_VERSION := $(shell cat .python-version)
COMMA := ,
VENV := .venv/has-python-$(PYTHON_VERSION)
BIN := .venv/bin
LOCALE := skullbot/locale
CATALOGS := $(wildcard $(LOCALE)/*/LC_MESSAGES/skullbot.po)
COMPILED := $(CATALOGS:.po=.mo)

RUNTIME := .venv/has-runtime $(COMPILED)
TEST := .venv/has-test $(COMPILED)
DEV := .venv/has-dev $(COMPILED)

.PHONY: help run demo test lint bench chaos arena train picture diagram catalogs constraints
.DELETE_ON_ERROR:
# Two pips must not write to one environment at once.
.NOTPARALLEL:

help:
	@sed -n 's/^\([a-z]*\):.*## /make \1	/p' Makefile | expand -t 18

run: $(RUNTIME) ## start the bot, with the token in .env
	@$(BIN)/skullbot run $(ARGS)

demo: $(RUNTIME) ## play in the browser, with no token
	@$(BIN)/skullbot demo $(ARGS)

test: $(TEST) ## run the tests
	@$(BIN)/python -m compileall -q skullbot fsm # once, not in each bot that a test starts
	$(BIN)/pytest -n 5 --dist worksteal -rs $(ARGS)

lint: $(DEV) node_modules/.has-dev ## check style, types and the direction of imports
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

bench: $(DEV) ## measure speed and cost
	$(BIN)/python -m benchmarks $(ARGS)

chaos: $(DEV) ## play 1,000 games while everything fails
	$(BIN)/python -m tests.chaos --games 1000 $(ARGS)

arena: $(DEV) ## measure the computer players
	$(BIN)/python -m training.arena $(ARGS)

train: $(DEV) ## train the computer players again
	$(BIN)/python -m training.train $(ARGS)

picture: $(DEV) ## take the README's picture
	$(BIN)/python -m tools.picture $(ARGS)

diagram: $(DEV) ## draw the state diagram
	$(BIN)/python -m tools.diagram $(ARGS)

catalogs: .venv/has-dev ## bring the translations in line with the source
	@mkdir -p $(LOCALE)
	$(BIN)/pybabel --quiet extract skullbot --output-file .venv/dated.pot \
		--keyword _ --keyword N_ --keyword ngettext:1,2 --add-comments Translators: \
		--no-location --sort-output --project Skullbot --version 1 --header-comment '# The texts of Skullbot.'
	grep -Ev '^"(POT-Creation-Date|Report-Msgid|Last-Translator|Language-Team)' .venv/dated.pot > $(LOCALE)/skullbot.pot
ifneq ($(CATALOGS),)
	$(BIN)/pybabel --quiet update --domain skullbot --input-file $(LOCALE)/skullbot.pot \
		--output-dir $(LOCALE) --no-fuzzy-matching --ignore-obsolete --ignore-pot-creation-date
	@$(MAKE) --no-print-directory $(COMPILED)
endif

constraints: ## pin the latest release of every dependency in constraints.txt
	$(PYTHON) -m venv --clear build/constraints
	build/constraints/bin/pip install --quiet --disable-pip-version-check -e '.[dev]'
	{ echo '# The versions that the Makefile, the Dockerfile and CI install. To update: make constraints'; \
		build/constraints/bin/pip freeze --exclude-editable; } > constraints.txt
	rm -r build/constraints

# Only the lint needs Node.js: the Mini App's page has no build step.
node_modules/.has-dev: package.json
	npm install --silent --no-audit --no-fund
	@touch $@

%.mo: %.po
	@$(BIN)/pybabel --quiet compile --use-fuzzy --input-file $< --output-file $@

$(COMPILED): | .venv/has-runtime

# The stamp names the required version, so an environment made for an older one is rebuilt.
$(VENV):
	@$(PYTHON) -c 'import sys; sys.version_info >= ($(subst .,$(COMMA),$(PYTHON_VERSION))) or sys.exit("Skullbot needs Python $(PYTHON_VERSION) or newer. Install it, then add PYTHON=python$(PYTHON_VERSION) to this command.")'
	$(PYTHON) -m venv --clear .venv
	@touch $@

INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e

# Babel compiles the catalogs that change after the install.
.venv/has-runtime: pyproject.toml constraints.txt $(VENV)
	$(INSTALL) . babel
	@touch $@

.venv/has-test: pyproject.toml constraints.txt $(VENV)
	$(INSTALL) '.[test]'
	@touch $@ .venv/has-runtime

.venv/has-dev: pyproject.toml constraints.txt $(VENV)
	$(INSTALL) '.[dev]'
	@touch $@ .venv/has-test .venv/has-runtime
