version: "2"

run:
  build-tags: [fts5]

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - forbidigo
    - gochecknoinits
    - gocognit
    - gocritic
    - intrange
    - makezero
    - mirror
    - modernize
    - nilnesserr
    - nolintlint
    - perfsprint
    - predeclared
    - reassign
    - revive
    - rowserrcheck
    - thelper
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        # A Printer keeps its first error and reports it from Flush.
        - (*github.com/agent-history/agent-history/internal/base/terminal.Printer).Write
        - (*database/sql.Tx).Rollback
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^(os\.(Getenv|LookupEnv|Getwd|UserHomeDir|Stdin|Stdout|Stderr|Exit)|fmt\.Print(f|ln)?|print|println)$
          msg: only cmd touches the environment and the standard streams; pass a config.Env down
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    perfsprint:
      strconcat: false
    depguard:
      # Data flows one way, and nothing imports a package to its right:
      # model, leaves, adapters, index, features, ops, front ends.
      rules:
        model:
          files: ["**/model/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd]
        leaves:
          files:
            - "**/internal/{config,fail,failure,gitstate,golden,jsonl,plain,price,project,redact,regular,safefile,shell,speech,sqlitefile,term,terms,wreck}/*.go"
            - "!$test"
          deny:
            - { pkg: github.com/agent-history/agent-history/adapters, desc: a leaf knows no transcript format }
        below-the-index:
          files:
            - "**/internal/{config,fail,failure,gitstate,golden,jsonl,plain,price,project,redact,regular,safefile,shell,speech,sqlitefile,term,terms,wreck}/*.go"
            - "**/adapters/**"
            - "!$test"
          deny:
            - { pkg: github.com/agent-history/agent-history/index, desc: the index builds on leaves and adapters }
        below-the-features:
          files:
            - "**/internal/{config,fail,failure,gitstate,golden,jsonl,plain,price,project,redact,regular,safefile,shell,speech,sqlitefile,term,terms,wreck}/*.go"
            - "**/adapters/**"
            - "**/index/**"
            - "!$test"
          deny:
            - { pkg: github.com/agent-history/agent-history/analytics, desc: features build on the index }
            - { pkg: github.com/agent-history/agent-history/skills, desc: features build on the index }
            - { pkg: github.com/agent-history/agent-history/internal/search, desc: features build on the index }
            - { pkg: github.com/agent-history/agent-history/internal/handoff, desc: features build on the index }
            - { pkg: github.com/agent-history/agent-history/internal/claim, desc: features build on the index }
            - { pkg: github.com/agent-history/agent-history/internal/snapshot, desc: features build on the index }
            - { pkg: github.com/agent-history/agent-history/internal/memory, desc: features build on the index }
            - { pkg: github.com/agent-history/agent-history/internal/rules, desc: features build on the index }
            - { pkg: github.com/agent-history/agent-history/internal/setup, desc: features build on the index }
            - { pkg: github.com/agent-history/agent-history/internal/team, desc: features build on the index }
        below-the-operations:
          files:
            - "!**/cmd/**"
            - "!**/benchmarks/**"
            - "!**/internal/{ops,cli,mcpserver,hook,hooks,web,browse}/**"
            - "!$test"
          deny:
            - { pkg: github.com/agent-history/agent-history/internal/ops, desc: only front ends call operations }
        below-the-front-ends:
          files:
            - "!**/cmd/**"
            - "!**/benchmarks/**"
            - "!**/internal/front/cli/**"
            - "!$test"
          deny:
            - { pkg: github.com/agent-history/agent-history/internal/cli, desc: only cmd starts the command line }
            - { pkg: github.com/agent-history/agent-history/internal/mcpserver, desc: only the command line starts a front end }
            - { pkg: github.com/agent-history/agent-history/internal/web, desc: only the command line starts a front end }
            - { pkg: github.com/agent-history/agent-history/internal/browse, desc: only the command line starts a front end }
  exclusions:
    presets: [std-error-handling]
    rules:
      # Programs and test support own their process.
      - path: (^cmd/|^benchmarks/|^e2e/|^internal/testing/golden/|_test\.go$)
        linters: [forbidigo]
      - path: _test\.go$
        linters: [gocognit, unparam]

formatters:
  enable: [gofumpt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/agent-history/agent-history]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
