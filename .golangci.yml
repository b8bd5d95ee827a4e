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
      # The layers, from the bottom: model, leaves, adapters, agent, index, features,
      # app, ops, front ends. Nothing imports a higher one. See docs/architecture.md.
      rules:
        model:
          files: ["**/model/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd]
        leaves:
          files: ["**/internal/{base,text,shell}/**", "!$test"]
          list-mode: lax
          deny: &ours
            - { pkg: github.com/agent-history/agent-history/, desc: it is in a higher layer }
          allow:
            - github.com/agent-history/agent-history/model
            - github.com/agent-history/agent-history/internal/base
            - github.com/agent-history/agent-history/internal/text
            - github.com/agent-history/agent-history/internal/shell
        adapters:
          files: ["**/adapters/**", "!$test"]
          list-mode: lax
          deny: *ours
          allow:
            - github.com/agent-history/agent-history/model
            - github.com/agent-history/agent-history/internal/base
            - github.com/agent-history/agent-history/internal/text
            - github.com/agent-history/agent-history/internal/shell
            - github.com/agent-history/agent-history/adapters
        agent:
          files: ["**/internal/agent/**", "!$test"]
          list-mode: lax
          deny: *ours
          allow:
            - github.com/agent-history/agent-history/model
            - github.com/agent-history/agent-history/internal/base
            - github.com/agent-history/agent-history/internal/text
            - github.com/agent-history/agent-history/internal/shell
            - github.com/agent-history/agent-history/adapters
            - github.com/agent-history/agent-history/internal/agent
        index:
          files: ["**/index/**", "!$test"]
          list-mode: lax
          deny: *ours
          allow:
            - github.com/agent-history/agent-history/model
            - github.com/agent-history/agent-history/internal/base
            - github.com/agent-history/agent-history/internal/text
            - github.com/agent-history/agent-history/internal/shell
            - github.com/agent-history/agent-history/adapters
            - github.com/agent-history/agent-history/internal/agent
            - github.com/agent-history/agent-history/index
            - github.com/agent-history/agent-history/internal/work/title # the two meanings that are stored
            - github.com/agent-history/agent-history/internal/work/task/ref
        features:
          files: ["**/{graph,analytics,skills,internal/{work,search,handoff,blame,memory,rules,team,transfer,setup,render}}/**", "!$test"]
          deny:
            - { pkg: github.com/agent-history/agent-history/internal/app, desc: it is in a higher layer }
            - { pkg: github.com/agent-history/agent-history/internal/ops, desc: it is in a higher layer }
            - { pkg: github.com/agent-history/agent-history/internal/front, desc: it is in a higher layer }
        app:
          files: ["**/internal/app/**", "!$test"]
          deny:
            - { pkg: github.com/agent-history/agent-history/internal/ops, desc: it is in a higher layer }
            - { pkg: github.com/agent-history/agent-history/internal/front, desc: it is in a higher layer }
        ops:
          files: ["**/internal/ops/**", "!$test"]
          deny:
            - { pkg: github.com/agent-history/agent-history/internal/front, desc: it is in a higher layer }
        front-ends:
          files: ["**/internal/front/{browse,demo,hook,mcpserver,web}/**", "!$test"]
          deny:
            - { pkg: github.com/agent-history/agent-history/internal/front, desc: only the command line starts a front end }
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
