# `make run` and `make test` install whatever they need. See docs/contributing.md.

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
PKG ?= ./...

# Passed through the environment, so that a shell never reads the regular expression.
export HEADWATER_TEST_RUN := $(value RUN)
unexport RUN

# One way of compiling for every target, so that they share the build cache.
export GOFLAGS := $(shell go env GOFLAGS) -trimpath

# Tells the embedded profile where PostgreSQL is, so that it never has to download one itself.
FIND_POSTGRES = HEADWATER_POSTGRES_BIN=$$(scripts/install postgres) && export HEADWATER_POSTGRES_BIN

# with-stores starts no server whose URL is set.
ONLY_POSTGRES = HEADWATER_TEST_NEO4J_URL=unused HEADWATER_TEST_OPENSEARCH_URL=unused

# The names of the tests in some files, as a regular expression.
TESTS_IN = $(shell grep -ho '^func Test[A-Za-z0-9_]*' $(1) | cut -c6- | paste -sd '|' -)
ENGINE_TESTS = $(call TESTS_IN,$(shell grep -l '^//go:build engines' e2e/*.go internal/metastore/warehouse/*.go))
LIMIT_TESTS = $(call TESTS_IN,e2e/limits*_test.go)

PORTAL = server/portal/built/site/index.html
PORTAL_SOURCES = $(shell find portal/src ! -name generated.ts ! -path portal/src/api) \
	$(wildcard portal/*.* schema.graphqls graph/*.graphqls examples/queries/*)

.DEFAULT_GOAL := help
.PHONY: help build hbase-hook run run-full test test-portal test-engines test-faults test-limits lint generate release-schema bench bench-scale bench-portal bench-sql bench-collect bench-metastore bench-marquez clean

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-15s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

$(PORTAL): $(PORTAL_SOURCES)
	scripts/portal build --logLevel warn

build: $(PORTAL) ## Build bin/headwater, with the portal inside
	go build -ldflags '-X main.version=$(VERSION)' -o bin/headwater ./cmd/headwater

.PHONY: install dist test-release fixture
PREFIX ?= $(HOME)/.local
DIST ?= dist
TARGETS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
FIXTURE ?= unreleased

install: build ## Build, and copy the program to PREFIX/bin; the default is ~/.local
	install -d '$(DESTDIR)$(PREFIX)/bin'
	install -m 755 bin/headwater '$(DESTDIR)$(PREFIX)/bin/headwater'

dist: $(PORTAL) ## Build the archives of a release in dist/; TARGETS=linux/amd64 narrows them
	@go run ./internal/dist -version '$(VERSION)' -time "$$(git log -1 --format=%ct 2>/dev/null || echo 0)" -out '$(DIST)' $(TARGETS)

test-release: ## Run the program from an archive and from an install, and check deploy/
	@$(FIND_POSTGRES) && exec go test -tags=release -count=1 -timeout=60m -run="$${HEADWATER_TEST_RUN:-^TestRelease}" $(ARGS) ./e2e

fixture: ## Make this version's data fixture anew, as e2e/testdata/fixtures/FIXTURE
	@$(FIND_POSTGRES) && $(ONLY_POSTGRES) exec scripts/with-stores test-$$$$ HEADWATER_TEST \
		go test -count=1 -run='^TestFixtures$$' $(ARGS) ./e2e -fixture '$(FIXTURE)'

hbase-hook: ## Build bin/headwater-hbase.jar, the coprocessors for HBase
	@jar=$$(scripts/build-hbase-hook) && mkdir -p bin && cp "$$jar" bin/

run: build ## Serve the demo on an embedded PostgreSQL; ARGS adds flags
	@$(FIND_POSTGRES) && exec bin/headwater serve --demo $(ARGS)

run-full: build ## Serve the demo on PostgreSQL, Neo4j and OpenSearch; ARGS adds flags
	@exec scripts/with-stores full HEADWATER bin/headwater serve --demo $(ARGS)

# Three at once keep two cores busy, and stay within the connections that the shared stores take. Vet is part of lint.
test: ## Run all tests on real stores; RUN=REGEXP and PKG=./PATH narrow them to some Go tests
	@$(FIND_POSTGRES) && exec scripts/with-stores test-$$$$ HEADWATER_TEST \
		go test -vet=off -count=1 -parallel=3 -timeout=30m -run="$$HEADWATER_TEST_RUN" $(ARGS) $(PKG)
	@[ -n "$$HEADWATER_TEST_RUN" ] || [ '$(PKG)' != ./... ] || $(MAKE) --no-print-directory test-portal ARGS=

test-portal: build ## Run the portal's tests, in Chromium against bin/headwater; ARGS goes to Playwright
	@scripts/portal test
	@$(ONLY_POSTGRES) exec scripts/with-stores test-$$$$ HEADWATER_TEST scripts/portal e2e $(ARGS)

test-engines: ## Run the heavy tests, of real engines such as Spark; RUN=REGEXP narrows them
	@$(FIND_POSTGRES) && exec scripts/with-stores test-$$$$ HEADWATER_TEST \
		go test -tags=engines -count=1 -timeout=45m -run="$${HEADWATER_TEST_RUN:-^($(ENGINE_TESTS))$$}" $(ARGS) ./e2e ./internal/metastore/warehouse

test-faults: ## Inject 100 faults into two replicas under load, and soak them for ten minutes; RUN=REGEXP narrows the tests
	@$(FIND_POSTGRES) && exec scripts/with-small-disk scripts/with-stores test-$$$$ HEADWATER_TEST \
		go test -tags=faults -count=1 -timeout=90m -v -run="$${HEADWATER_TEST_RUN:-^TestFaults}" ./e2e $(ARGS)

test-limits: ## Try the stated limits on both sides, with inputs of their full size; RUN=REGEXP narrows the tests
	@$(FIND_POSTGRES) && $(ONLY_POSTGRES) exec scripts/with-stores test-$$$$ HEADWATER_TEST \
		go test -tags=limits -count=1 -parallel=3 -timeout=30m -run="$${HEADWATER_TEST_RUN:-^($(LIMIT_TESTS))$$}" $(ARGS) ./e2e

lint: ## Run all linters, and look for stale generated code and breaking changes to the schema
	@scripts/lint

generate: ## Regenerate code from the GraphQL schema, the SQL queries and the Thrift IDL
	@scripts/generate

release-schema: ## Make the schema the one that later versions must not break, unless it breaks the last
	@scripts/portal compatibility --update

bench: build ## Run the benchmarks on durable stores; ARGS adds flags
	@$(FIND_POSTGRES) && exec scripts/with-stores bench-$$$$ HEADWATER_TEST go run ./bench $(ARGS)

bench-scale: build $(if $(ARGS),,bench-marquez) ## Compare 100,000 datasets with a million, in some hours; ARGS='--dir DIR' keeps and resumes the load
	@$(FIND_POSTGRES) && HEADWATER_TEST_POSTGRES_URL=unused exec scripts/with-stores bench-$$$$ HEADWATER_TEST go run ./bench --scale $(ARGS)

bench-portal: build ## Time the portal in Chromium on the benchmark's warehouse; ARGS adds flags
	@$(FIND_POSTGRES) && exec go run ./bench --portal $(ARGS)

bench-sql: ## Compare SQL lineage with its peers on one core; ARGS adds flags
	@go run -ldflags '-X main.version=$(VERSION)' ./bench/sql $(ARGS)

bench-collect: build ## Compare collecting a PostgreSQL with DataHub, and time a query log; ARGS adds flags
	@$(ONLY_POSTGRES) exec scripts/with-stores bench-$$$$ HEADWATER_TEST go run ./bench/collect $(ARGS)

bench-metastore: build ## Compare the metastore with Hive's on one PostgreSQL; ARGS adds flags
	@$(ONLY_POSTGRES) exec scripts/with-stores bench-$$$$ HEADWATER_TEST go run ./bench/metastore $(ARGS)

bench-marquez: build ## Compare OpenLineage ingest and lineage with Marquez; ARGS adds flags
	@$(ONLY_POSTGRES) exec scripts/with-stores bench-$$$$ HEADWATER_TEST go run ./bench --marquez $(ARGS)

clean: ## Delete what was built; installed tools and all data stay
	rm -rf bin dist $(dir $(PORTAL)) hooks/hbase/target
