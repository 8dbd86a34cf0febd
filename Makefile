PYTHON ?= python3
BIN := .venv/bin
CHAPTERS := heist stealth-raid random-battle grab-the-cache search-for-spuck

.PHONY: demo book test test-long lint page bench clean

demo: .venv/installed
	@echo "== The Heist, as its text stands =="
	@$(BIN)/ruleslawyer check rules/heist.rules --as-written; test $$? -eq 1
	@echo
	@echo "== Its rulebook and its card, with the rulings that answer those questions =="
	@$(BIN)/ruleslawyer book rules/heist.rules -o build/heist.pdf -o build/heist.html & \
		$(BIN)/ruleslawyer book rules/heist.rules --card -o build/heist-card.pdf && wait $$!
	@echo
	@echo "To open the studio: $(BIN)/ruleslawyer studio rules/heist.rules"
	@echo "To play it:         $(BIN)/ruleslawyer play rules/heist.rules"
	@echo "To start your own:  $(BIN)/ruleslawyer new raid --kind carry-loot"

book: .venv/installed
	$(BIN)/ruleslawyer book $(CHAPTERS:%=rules/%.rules) --title "Five scenarios" -o build/rulebook.html -o build/rulebook.pdf

test: .venv/installed-dev
	$(BIN)/pytest -q -n auto -m "not slow"

test-long: .venv/installed-dev
	$(BIN)/pytest -q -n auto --dist worksteal -m slow

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

page:
	cd checker/ruleslawyer/studio/page && npm install --silent --ignore-scripts --no-audit --no-fund && npm run -s lint && npm run -s build

# stormpy is under the GPL, so only the benchmark installs it.
bench: .venv/installed-dev
	command -v spin >/dev/null && command -v gcc >/dev/null || .ci/install-packages spin gcc libc6-dev
	command -v chromium >/dev/null || .ci/install-packages chromium
	$(BIN)/pip install -q stormpy
	status=0; for name in search games release cliffs boards odds prose studio scenarios; do \
		$(BIN)/python -m tests.benchmarks.$$name || status=1; \
	done; exit $$status

clean:
	rm -rf .venv build

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e .
	$(BIN)/python -m compileall -q checker
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install -q -e '.[dev]'
	touch $@
