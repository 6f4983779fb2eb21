version: "2"

run:
  build-tags: [engines, faults, limits, release]
  allow-serial-runners: true

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/headwater-catalog/headwater]

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - forbidigo
    - gocheckcompilerdirectives
    - gochecknoinits
    - gocritic
    - godox
    - intrange
    - makezero
    - misspell
    - modernize
    - nilerr
    - nilnesserr
    - noctx
    - nolintlint
    - reassign
    - revive
    - testifylint
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign

  exclusions:
    presets: [std-error-handling]
    rules:
      # Tests wire real stores to the code under test.
      - path: _test\.go$
        linters: [depguard]
      # Search tests misspell words on purpose.
      - path: (_test\.go$|test/)
        linters: [misspell]

  settings:
    forbidigo:
      forbid:
        - { pattern: '^lo\.UniqMap$', msg: "its order is random; use lo.Uniq(lo.Map(...))" }
    nolintlint:
      require-explanation: true
      require-specific: true
    testifylint:
      disable: [require-error, float-compare]
    revive:
      rules:
        - name: blank-imports
        - name: context-as-argument
          arguments: [{ allowTypesBefore: "*testing.T,*testing.B,testing.TB" }]
        - name: context-keys-type
        - name: dot-imports
        - name: error-return
        - name: error-strings
        - name: exported
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: time-naming
        - name: unexported-return
        - name: unreachable-code
        - name: var-declaration
        - name: var-naming

    # Imports point one way: cmd → server → resolvers → loaders → domain packages → catalog.
    # Stores implement interfaces that their consumers declare, and only cmd wires the two together.
    depguard:
      rules:
        sqllineage:
          files: ["${base-path}/sqllineage/**"]
          list-mode: lax
          allow: [github.com/headwater-catalog/headwater/sqllineage]
          deny:
            - pkg: github.com/headwater-catalog/headwater
              desc: sqllineage is a library that stands alone
            - pkg: net/http
              desc: sqllineage does no I/O
        catalog:
          files: ["${base-path}/internal/catalog/**"]
          deny:
            - pkg: github.com/headwater-catalog/headwater
              desc: catalog imports nothing of ours
        stores:
          files:
            - ${base-path}/{client,graph,loaders,resolvers,server,sqllineage}/**
            - ${base-path}/internal/{analysis,asset,audit,bi,bus,catalog,changecheck,changefeed,chore,connection,csvfile,discovery,expiry,governance,ingest,lineage,maturity,memory,openlineage,projector,quality,querylog,reportfile,schedule,standards,telemetry,usage}/**
            - ${base-path}/internal/security/masking/*.go
            - ${base-path}/internal/metastore/**
            - ${base-path}/internal/security/masking/{keyring,mask,viewsql}/**
            - ${base-path}/collectors/*.go
            - "!**/internal/asset/cleanup/{pg,mysql}clean/**" # The executors.
            - "!**/internal/quality/scan/{pg,mysql}scan/**" # The engines of quality rules.
            - "!**/internal/querylog/pgstat/**" # The adapter of pg_stat_statements.
            - "!**/*test/**"
          deny:
            - { pkg: database/sql, desc: &driver only store packages use drivers }
            - { pkg: github.com/jackc/, desc: *driver }
            - { pkg: github.com/neo4j/, desc: *driver }
            - { pkg: github.com/opensearch-project/, desc: *driver }
            - { pkg: github.com/riverqueue/, desc: *driver }
            - { pkg: github.com/twmb/, desc: *driver }
            - { pkg: github.com/headwater-catalog/headwater/internal/embedded, desc: &store declare an interface and let cmd wire the store }
            - { pkg: github.com/headwater-catalog/headwater/internal/neo4j, desc: *store }
            - { pkg: github.com/headwater-catalog/headwater/internal/opensearch, desc: *store }
            - { pkg: github.com/headwater-catalog/headwater/internal/mysqlsource, desc: *driver }
            - { pkg: github.com/headwater-catalog/headwater/internal/pgsource, desc: *driver }
            - { pkg: github.com/headwater-catalog/headwater/internal/postgres, desc: *store }
        below-the-api:
          files:
            - ${base-path}/internal/{analysis,asset,audit,bi,bus,catalog,changecheck,changefeed,chore,connection,csvfile,discovery,expiry,governance,ingest,lineage,maturity,memory,openlineage,projector,quality,querylog,reportfile,schedule,standards,telemetry,usage}/**
            - ${base-path}/internal/security/masking/**
            - ${base-path}/internal/{embedded,kafka,metastore,neo4j,opensearch,postgres}/**
          deny:
            - { pkg: github.com/99designs/gqlgen, desc: &api only the API layer knows the transport }
            - { pkg: github.com/headwater-catalog/headwater/client, desc: *api }
            - { pkg: github.com/headwater-catalog/headwater/graph, desc: *api }
            - { pkg: github.com/headwater-catalog/headwater/loaders, desc: *api }
        below-resolvers:
          files: ["${base-path}/{client,graph,internal,loaders}/**"]
          deny:
            - { pkg: github.com/headwater-catalog/headwater/resolvers, desc: &direction imports point from the server towards the domain }
        below-server:
          files: ["${base-path}/{client,graph,internal,loaders,resolvers}/**"]
          deny:
            - { pkg: github.com/headwater-catalog/headwater/server, desc: *direction }
