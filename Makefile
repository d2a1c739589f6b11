# Short names for what Meson and the scripts do. docs/development.md describes each.

PREFIX ?= /usr/local
QUESTION ?= How many orders are there for each status?
C_FILES = $(shell find include src tools examples tests bench -name node_modules -prune -o -name '*.[ch]' -print)
FUZZ_SECONDS ?= 300
PYTEST = .venv/bin/pytest -q -rs
# Compiling these takes longer than optimisation would save in the tests.
SANITIZED = -Dtests=true -Dwerror=true -Db_lundef=false -Doptimization=0 -Ddebug=false -Dc_args=-g1

.PHONY: all page demo install deb test test-engines test-sanitized test-fuzz fuzz lint format bench clean
.NOTPARALLEL:

all:
	@scripts/dependencies.sh check build
	@{ scripts/dependencies.sh check page && $(MAKE) --no-print-directory page; } || \
	    echo 'The web page was not built; "make page all" adds it. The rest of askdb does not need it.' >&2
	@test -f build/build.ninja || meson setup build >/dev/null || meson setup --wipe build
	@ninja -C build

demo:
	@scripts/dependencies.sh install build engines demo
	@scripts/install-ollama.sh
	@$(MAKE) --no-print-directory all >&2
	build/askdb ask --db demo --provider local "$$QUESTION"
export QUESTION

# It goes on without the engines and the page. Only bash expands the ~ of PREFIX=~/.local.
install:
	@scripts/dependencies.sh install build engines page || true
	@$(MAKE) --no-print-directory all
	meson configure build --prefix='$(abspath $(patsubst ~/%,$(HOME)/%,$(PREFIX)))' --libdir=lib
	meson install -C build

deb:
	@scripts/dependencies.sh install build engines page deb
	@test ! -f build/build.ninja || meson configure build -Dpostgres=enabled -Dmysql=enabled
	@$(MAKE) --no-print-directory page all
	@scripts/make-deb.sh build build

.venv/ready: requirements-dev.txt
	@scripts/dependencies.sh install demo
	python3 -m venv .venv
	.venv/bin/pip install --quiet --no-compile -r requirements-dev.txt
	@touch $@

NODE_MODULES = $(foreach lock,$(wildcard tests/*/package-lock.json),$(dir $(lock))node_modules/.ready)
%/node_modules/.ready: %/package-lock.json
	@scripts/dependencies.sh install page
	@cmp -s $< $@ || npm ci --prefix $* --loglevel=error --no-audit --no-fund --ignore-scripts --include=dev
	@cp $< $@

# Every build folder embeds this one file. The folders are listed so that a removal counts too.
page: web/dist/page.pack
	@:
web/dist/page.pack: web/node_modules/.ready web/index.html web/vite.config.js \
        $(shell find web/src web/scripts ! -name schema.d.ts ! -path web/src/api)
	npm run --prefix web --silent build

.PHONY: test-build
test-build:
	@scripts/dependencies.sh install build engines test
	@test -f build/build.ninja || meson setup build >/dev/null || meson setup --wipe build
	@meson configure build -Dtests=true
	@ninja -C build

# The downloads use the time in which the rest is built.
.PHONY: test-setup
test-setup:
	@scripts/dependencies.sh install build engines test page demo
	@{ $(MAKE) --no-print-directory .venv/ready $(NODE_MODULES) && scripts/install-ollama.sh; } & \
	    $(MAKE) --no-print-directory page test-build; status=$$?; wait $$! && exit $$status

# The page's tests run in one process, so that they share one browser.
test: test-setup
	$(PYTEST) -n 4 --ignore=tests/web --junitxml=build/results.xml; status=$$?; \
	    $(PYTEST) tests/web --junitxml=build/results-web.xml && exit $$status

test-engines: test-build .venv/ready
	@scripts/install-servers.sh
	.venv/bin/pip install --quiet -r requirements-engines.txt
	$(PYTEST) -n 2 --newest tests/engines tests/test_guard_*.py tests/test_policy.py tests/test_gold_queries.py

test-sanitized: page .venv/ready $(NODE_MODULES)
	@scripts/dependencies.sh install build engines test
	@test -f build-asan/build.ninja || \
	    meson setup build-asan $(SANITIZED) -Db_sanitize=address,undefined >/dev/null
	@test -f build-tsan/build.ninja || \
	    meson setup build-tsan $(SANITIZED) -Db_sanitize=thread >/dev/null
	ninja -C build-asan
	ninja -C build-tsan
	$(PYTEST) -n 3 --build=build-asan -m 'not plain_build' --junitxml=build-asan/results.xml; \
	    status=$$?; \
	    $(PYTEST) -n 3 --build=build-tsan -m threads --junitxml=build-tsan/results.xml && exit $$status

test-fuzz:
	@scripts/dependencies.sh install build engines fuzz
	scripts/fuzz.sh short

fuzz:
	@scripts/dependencies.sh install build engines fuzz
	scripts/fuzz.sh long $(FUZZ_SECONDS) $(FUZZ_TARGETS)
	scripts/fuzz.sh growth $$(($(FUZZ_SECONDS) / 10 + 1)) $(FUZZ_TARGETS)

lint: test-build .venv/ready web/node_modules/.ready
	@scripts/dependencies.sh install lint
	@clang-format --dry-run --Werror $(C_FILES)
	@printf '%s\n' $(filter %.c,$(C_FILES)) | xargs -P "$$(nproc)" -n 4 clang-tidy -p build --quiet
	scripts/check-layers.sh
	shellcheck scripts/*.sh .ci/run
	.venv/bin/ruff format --check .
	.venv/bin/ruff check .
	.venv/bin/mypy
	npm run --prefix web --silent lint

format: .venv/ready web/node_modules/.ready
	@clang-format -i $(C_FILES)
	.venv/bin/ruff format .
	npm run --prefix web --silent format

bench: all .venv/ready
	@scripts/dependencies.sh install bench
	ninja -C build bench/guard_bench bench/search_bench bench/report/report_bench
	.venv/bin/python -m bench.peers
	.venv/bin/python -m bench.server --only burst crowd cost
	.venv/bin/python -m bench.growth
	build/bench/guard_bench ../shared/data/bird
	build/bench/report/report_bench
	build/bench/search_bench ../shared/data/retrieval
	.venv/bin/python -m bench.page

clean:
	rm -rf build build-asan build-tsan build-fuzz web/dist
