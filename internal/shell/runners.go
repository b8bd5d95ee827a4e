package shell

import "github.com/agent-history/agent-history/model"

// A runner is a tool whose output we can read. Its lines are regular expressions,
// matched from the start of a line without its indentation and its runner's
// prefix. They apply to every output, since a task may run any tool.
//
// Lines that only count results ("3 passed, 1 failed") and findings that start
// with a location need no entry: see tally.go and line.go.
type runner struct {
	commands set // programs, or "program:subcommand"
	language string
	check    model.Check // empty for task runners and for what verifies nothing
	traits   trait
	// signs are samples of what every failure prints. If they would pass the
	// command's grep, then no failure in the output means none at all.
	signs []string

	passed   []string // the run has succeeded
	partly   []string // a package or a suite has, and more may follow
	begun    []string // another package or suite starts
	exits    []string // the run has failed, without a word on why
	failed   []string // it has failed, and this says where or how often
	errors   []string // an error's message
	findings []string // a compiler's or a linter's finding
	tests    []string // a failed test; the first group is its name
}

type trait uint8

const (
	silent     trait = 1 << iota // it prints nothing when all is well
	announces                    // it reports a failure within its last lines
	formats                      // it verifies only when a flag tells it not to write
	listsFiles                   // its findings are bare file names
)

var runners = [...]runner{
	// Go
	{
		commands: "go:test gotestsum ginkgo richgo", language: "go", check: model.Test, traits: announces,
		signs:  []string{"FAIL\tshop\t0.1s", "--- FAIL: TestA (0.00s)"},
		passed: []string{`DONE \d+ tests?(, \d+ skipped)? in `, `Test Suite Passed`},
		partly: []string{`ok\s+\S+\s+(\(cached\)|[\d.]+s)`, `PASS$`, `--- PASS: `, `\{"Time":"[^"]*","Action":"pass"`},
		begun:  []string{`=== RUN `},
		exits:  []string{`FAIL$`, `Test Suite Failed`},
		failed: []string{`FAIL\s+\S+(\s+[\d.]+s|\s+\[\w+ failed\])`, `\{"Time":"[^"]*","Action":"fail"`},
		errors: []string{`go: (cannot|no |errors|updates to|inconsistent|go\.mod file|module .*: )`, `pattern \S+: `, `no Go files in `},
		tests:  []string{`--- FAIL: (\S+)`, `=== FAIL: \S+ (\S+) \(`},
	},
	{commands: "go:build", language: "go", check: model.Build, traits: silent, signs: []string{"a.go:1:2: undefined: a"}},
	{commands: "go:vet staticcheck revive errcheck", language: "go", check: model.Lint, traits: silent, signs: []string{"a.go:1:2: unused"}},
	{commands: "golangci-lint:run", language: "go", check: model.Lint, failed: []string{`\* [a-z][\w-]*: \d+$`}},
	{commands: "govulncheck gosec", language: "go", check: model.Lint, passed: []string{`No vulnerabilities found`}},
	{commands: "gofmt gofumpt goimports shfmt", check: model.Lint, traits: silent | formats | listsFiles},

	// Rust
	{
		commands: "cargo:test cargo:nextest cross:test", language: "rust", check: model.Test, traits: announces,
		signs:  []string{"test result: FAILED. 1 passed; 1 failed", "test a ... FAILED"},
		partly: []string{`test result: ok\.`},
		begun:  []string{`running \d+ tests?$`, `Running (unittests|tests)`, `Doc-tests `},
		exits:  []string{`error: (test|doctest|test run) failed`, `error: \d+ targets? failed`},
		failed: []string{`test result: FAILED`},
		errors: []string{`thread '.* panicked at `},
		tests:  []string{`test (.+) \.\.\. FAILED`, `---- (\S+) stdout ----`, `FAIL \[ *[\d.]+s\] (?:\(.*\) )?(.+)`},
	},
	{
		commands: "cargo:build cargo:check cargo:doc cross:build", language: "rust", check: model.Build, traits: announces,
		signs:    []string{"error: could not compile `a`"},
		passed:   []string{"Finished `?[\\w-]+`? (profile )?\\["},
		exits:    []string{`error: (could not compile|aborting due)`},
		findings: []string{`error\[[\w-]+\]`},
	},
	{
		commands: "cargo:clippy cargo:deny cargo:audit", language: "rust", check: model.Lint, traits: announces,
		signs: []string{"error: could not compile `a`"},
	},
	{commands: "rustc", language: "rust", check: model.Build, traits: silent},
	{commands: "cargo:fmt rustfmt", language: "rust", check: model.Lint, traits: silent | formats, findings: []string{`Diff in \S+`}},

	// JavaScript and TypeScript
	{
		commands: "jest vitest", language: "js", check: model.Test,
		signs:  []string{" FAIL  a.test.js", "Tests: 1 failed"},
		partly: []string{`PASS +\S+\.\w+`},
		failed: []string{`FAIL +\S+\.\w+( \(.*\)| \[.*\])?$`, `Jest: .*threshold.* not met`, `No tests? (files )?found, exiting`},
		tests:  []string{`● (.+ › .+|Test suite failed to run)`, `FAIL +(.+ > .+)`, `✕ (.+?)(?: \(\d+ m?s\))?$`},
	},
	{
		commands: "bun:test", language: "js", check: model.Test,
		signs: []string{"(fail) a [1.00ms]", " 1 fail"},
		tests: []string{`\(fail\) (.+?)(?: \[[\d.]+m?s\])?$`, `✗ (.+) \[[\d.]+m?s\]$`},
	},
	{
		commands: "node:test deno:test mocha ava tap karma jasmine playwright:test cypress:run", language: "js", check: model.Test,
		passed: []string{`✔ +All specs passed`, `TOTAL: \d+ SUCCESS`},
		exits:  []string{`error: Test failed`},
		failed: []string{`✖ +\d+ of \d+ failed`, `TOTAL: \d+ FAILED`, `.*Executed \d+ of \d+ \(\d+ FAILED`},
		tests:  []string{`✖ (.+) \([\d.]+ms\)$`, `✘ \[fail\]: (.+)`, `(.+) \.\.\. FAILED \(`, `\d+\) (.+ › .+?)[ ─]*$`},
	},
	{
		commands: "tsc vue-tsc tsgo deno:check", language: "js", check: model.Build, traits: silent,
		signs:    []string{"a.ts(1,2): error TS2304: Cannot find name 'a'."},
		exits:    []string{`error: Type checking failed`},
		findings: []string{`error TS\d+`, `TS\d+ \[ERROR\]`, `Type error: `},
	},
	{
		commands: "eslint stylelint xo standard", language: "js", check: model.Lint, traits: silent,
		signs:    []string{"  1:2  error  Unused  no-unused-vars", "✖ 1 problem (1 error, 0 warnings)"},
		passed:   []string{`✔ No ESLint`},
		failed:   []string{`ESLint found too many warnings`},
		findings: []string{`\d+:\d+ +(error|✖|Error:) `},
	},
	{
		commands: "biome biome:check biome:lint biome:ci oxlint deno:lint svelte-check knip", language: "js", check: model.Lint,
		signs:    []string{"Found 1 error.", "  × Some errors were emitted"},
		partly:   []string{`Checked \d+ files?( in |$)`},
		exits:    []string{`× Some (errors|warnings) were emitted`},
		findings: []string{`× \S`, `x [\w-]+\(\S+\): `},
	},
	{
		commands: "prettier dprint biome:format deno:fmt", language: "js", check: model.Lint, traits: formats,
		passed: []string{`All matched files use`},
		failed: []string{`Code style issues found`},
	},
	{
		commands: "webpack rollup esbuild tsup vite:build next:build astro:build nuxt:build ng:build", language: "js", check: model.Build,
		passed: []string{`✓ built in `, `\[SUCCESS\] `, `webpack .*compiled successfully`, `Application bundle generation complete`},
		partly: []string{`.*Compiled successfully`, `.*Build success in `},
		exits:  []string{`Failed to compile`, `error during build:`, `> Build error occurred`, `Application bundle generation failed`},
		failed: []string{`webpack .*compiled with \d+ errors?`},
		errors: []string{`ERROR in `, `✘ \[ERROR\]`, `Module not found: `, `Uncaught `},
	},

	// Python
	{
		commands: "pytest py.test unittest nose2 tox nox behave", language: "python", check: model.Test,
		signs:  []string{"FAILED a.py::a - assert", "1 failed in 0.1s"},
		passed: []string{`OK$`, `OK \(`, `congratulations :\)`},
		exits:  []string{`evaluation failed :\(`},
		failed: []string{`=* ?no tests ran in `, `FAIL Required test coverage`},
		tests:  []string{`FAILED (\S+\.py.*?)(?: - .*)?$`, `ERROR (\S+\.py\S*)(?: - .*)?$`, `FAIL: (test\S*) \(`, `ERROR: (test\S*) \(`},
	},
	{
		commands: "mypy pyright basedpyright ty:check pyrefly:check ruff ruff:check pylint bandit", language: "python", check: model.Lint,
		passed:   []string{`Success: no issues`, `All checks passed`, `Your code has been rated at 10`, `No issues (found|identified)`},
		failed:   []string{`Found \d+ errors? in `, `Found \d+ diagnostics?$`},
		findings: []string{`.*\.pyi?:\d+:\d+ - error`},
	},
	{commands: "flake8 pyflakes pycodestyle", language: "python", check: model.Lint, traits: silent},
	{commands: "py_compile compileall", language: "python", check: model.Build, traits: silent},
	{
		commands: "black isort ruff:format", language: "python", check: model.Lint, traits: formats,
		passed:   []string{`\d+ files? (already formatted|would be left unchanged)`},
		failed:   []string{`\d+ files? would be reformatted`},
		findings: []string{`would reformat `, `Would reformat: `},
	},

	// Java, Kotlin, Scala and Clojure
	{
		commands: "mvn mvnw gradle gradlew ant", language: "jvm", traits: announces,
		signs:    []string{"[INFO] BUILD FAILURE", "BUILD FAILED in 1s"},
		passed:   []string{`BUILD SUCCESS`},
		exits:    []string{`BUILD FAIL`, `FAILURE: Build `, `\[ERROR\] (COMPILATION ERROR|-> \[Help|\[Help|Re-run Maven|To see the full|For more info)`},
		failed:   []string{`> Task \S+ FAILED`, `Execution failed for task `},
		errors:   []string{`Exception in thread `, `Caused by: `},
		findings: []string{`e: \S+:`},
		tests:    []string{`\[ERROR\] ([^ T]\S*|Test\w\w\S*) .*<<< `, `\[ERROR\] {2,}(\w+\.\w+):\d+ `, `(.+ > .+) FAILED$`, `(\w+\(\S+\)) +Time elapsed: .*<<< `},
	},
	{commands: "javac kotlinc scalac", language: "jvm", check: model.Build, traits: silent},
	{commands: "ktlint detekt checkstyle pmd clj-kondo", language: "jvm", check: model.Lint},
	{
		commands: "sbt mill lein", language: "jvm", traits: announces,
		passed: []string{`\[success\] Total time`},
		exits:  []string{`\[error\] (Total time|\(.*\) Compilation failed)`, `Tests failed\.$`},
		tests:  []string{`- (.+) \*\*\* FAILED \*\*\*`, `FAIL in \((\S+)\)`},
	},

	// C# and F#
	{
		commands: "dotnet:test vstest.console", language: "dotnet", check: model.Test,
		signs:  []string{"Failed!  - Failed: 1, Passed: 1"},
		passed: []string{`Test Run Successful`},
		exits:  []string{`Test Run (Failed|Aborted)`},
		tests:  []string{`Failed (\S.*) \[[^\]]*s\]$`},
	},
	{
		commands: "dotnet:build dotnet:publish msbuild", language: "dotnet", check: model.Build,
		signs:  []string{"A.cs(1,2): error CS0103: no name", "Build FAILED."},
		passed: []string{`Build succeeded`},
		exits:  []string{`Build FAILED`, `Build failed`},
		errors: []string{`Unhandled exception[.:]`},
	},
	{commands: "dotnet:format", language: "dotnet", check: model.Lint, traits: silent | formats},

	// C and C++
	{
		commands: "gcc g++ cc c++ clang clang++ cl gfortran nvcc", language: "c", check: model.Build, traits: silent,
		signs:  []string{"a.c:1:2: error: no name"},
		exits:  []string{`collect2: `},
		errors: []string{`.*: undefined reference to `, `Undefined symbols for `, `Segmentation fault`, `==\d+==ERROR: `},
	},
	{
		commands: "ninja cmake:build meson:compile scons", language: "c", check: model.Build, traits: announces,
		partly: []string{`\[100%\] Built target `, `Built target `, `ninja: no work to do`},
		exits:  []string{`ninja: build stopped`},
		errors: []string{`CMake Error`},
	},
	{
		commands: "ctest meson:test", language: "c", check: model.Test,
		passed: []string{`100% tests passed`, `\[  PASSED  \] \d+ test`, `All tests passed`},
		exits:  []string{`Errors while running CTest`},
		failed: []string{`\d\d?% tests passed, `, `\[  FAILED  \] \d+ test`},
		tests:  []string{`\[  FAILED  \] ([^\d\s][^\s,]*)`, `\d+/\d+ Test +#\d+: (\S+) \.*\*\*\*(?:Fail|Exc|Timeout)`, `\d+/\d+ (\S.*?) +FAIL +[\d.]+s`},
	},
	{commands: "clang-tidy cppcheck cpplint", language: "c", check: model.Lint},
	{commands: "clang-format", language: "c", check: model.Lint, traits: silent | formats},

	// Swift and Objective-C
	{
		commands: "swift:test xcodebuild:test", language: "swift", check: model.Test,
		passed: []string{`\*\* TEST SUCCEEDED`, `.*Test run with \d+ tests? .*passed after `},
		exits:  []string{`\*\* TEST FAILED`},
		failed: []string{`.*Test run with \d+ tests? .*failed after `},
		tests:  []string{`Test [Cc]ase '(.+)' failed`, `✘ Test (.+) recorded an issue`},
	},
	{
		commands: "swift:build swiftc xcodebuild", language: "swift", check: model.Build,
		signs:  []string{"a.swift:1:2: error: no name", "** BUILD FAILED **"},
		passed: []string{`\*\* BUILD SUCCEEDED`, `Build complete`, `Compiling for .*Build complete`},
		exits:  []string{`\*\* BUILD FAILED`},
	},
	{
		commands: "swiftlint", language: "swift", check: model.Lint,
		passed: []string{`Done linting! Found \d+ violations?, 0 serious`},
		failed: []string{`Done linting! Found \d+ violations?, [1-9]`},
	},

	// Ruby
	{
		commands: "rspec cucumber rails:test", language: "ruby", check: model.Test,
		signs:  []string{"2 examples, 1 failure"},
		errors: []string{`.*\.rb:\d+:in .*\(\S*Error\)$`, `rake aborted!`},
		tests:  []string{`rspec \S+ # (.+)`, `(\w\S*#test_\S*)(?: \[.*\])?:$`},
	},
	{commands: "rubocop standardrb srb:tc brakeman", language: "ruby", check: model.Lint, passed: []string{`.*no offenses detected`, `No errors! Great job`, `Syntax OK$`}},

	// PHP
	{
		commands: "phpunit pest paratest codecept behat", language: "php", check: model.Test,
		passed: []string{`OK, but `},
		exits:  []string{`FAILURES!`, `ERRORS!`},
		errors: []string{`PHP (Fatal|Parse) error: `, `Parse error: `, `Failed asserting that `},
		tests:  []string{`\d+\) (\S+::\w+)`, `FAILED {2}(.+ > .+)`},
	},
	{
		commands: "phpstan psalm phpcs", language: "php", check: model.Lint,
		passed:   []string{`No errors( found!)?$`, `No syntax errors detected`},
		exits:    []string{`Errors parsing `},
		failed:   []string{`FOUND [1-9]\d* ERRORS? `, `\[ERROR\] Found \d+ errors?`},
		findings: []string{`\d+ \| ERROR +\| `},
	},
	{commands: "pint php-cs-fixer", language: "php", check: model.Lint, traits: formats},

	// Elixir, Erlang and Gleam
	{
		commands: "mix:test rebar3:eunit rebar3:ct gleam:test", language: "beam", check: model.Test,
		errors: []string{`\*\* \([\w.]+\) `, `Assertion with \S+ failed`, `match \(=\) failed`},
		tests:  []string{`\d+\) (?:test|doctest|property) (.+) \([\w.]+\)$`},
	},
	{
		commands: "mix:compile rebar3:compile", language: "beam", check: model.Build,
		partly: []string{`Generated \w+ app$`},
		exits:  []string{`== Compilation error `, `Compilation failed`},
	},
	{commands: "mix:credo mix:dialyzer", language: "beam", check: model.Lint, passed: []string{`.*found no issues\.`, `done \(passed successfully\)`}},

	// Dart
	{
		commands: "dart:test flutter:test", language: "dart", check: model.Test,
		passed: []string{`\d+:\d+ \+\d+[ ~\d]*: All tests passed`},
		failed: []string{`\d+:\d+ \+\d+.*: Some tests failed`},
		tests:  []string{`\d+:\d+ \+\d+[ ~\d-]*: (.+) \[E\]$`},
	},
	{commands: "dart:analyze flutter:analyze", language: "dart", check: model.Lint, findings: []string{`error [-•] `}},

	// Haskell and OCaml
	{
		commands: "cabal:test stack:test", language: "haskell", check: model.Test,
		passed: []string{`All \d+ tests passed`, `.*Test suite \S+ passed$`, `Test suite \S+: PASS`},
		failed: []string{`\d+ out of \d+ tests failed`, `.*Test suite \S+ failed$`, `Test suite \S+: FAIL`, `0 of [1-9]\d* test suites `},
	},
	{commands: "ghc cabal:build stack:build", language: "haskell", check: model.Build},
	{commands: "hlint", language: "haskell", check: model.Lint, passed: []string{`No hints$`}},
	{commands: "dune:test dune:runtest", language: "ocaml", check: model.Test, traits: silent, passed: []string{`Test Successful in `}},
	{commands: "dune:build", language: "ocaml", check: model.Build, traits: silent},

	// Zig
	{commands: "zig:test", language: "zig", check: model.Test, exits: []string{`error: the following (test |build )?command `}, tests: []string{`error: '(.+)' failed`}},
	{commands: "zig:build zig:ast-check", language: "zig", check: model.Build, traits: silent},

	// Perl, Lua, R and Julia
	{
		commands: "prove", language: "perl", check: model.Test,
		passed: []string{`Result: PASS`, `\S+ syntax OK$`},
		exits:  []string{`Result: FAIL`, `\S+ had compilation errors`},
		errors: []string{`[^#].* at \S+\.(pl|pm|t) line \d+(\.$|, near )`},
		tests:  []string{`# +Failed test '(.+)'`},
	},
	{commands: "busted", language: "lua", check: model.Test, tests: []string{`Failure -> (.+)`}},
	{commands: "luacheck selene", language: "lua", check: model.Lint, failed: []string{`Total: [1-9]\d* warnings? / `}},
	{
		commands: "testthat", language: "r", check: model.Test,
		exits:  []string{`Execution halted`, `Error: Test failures`},
		errors: []string{`Error in .*: `},
		tests:  []string{`Failure \(.*\): (.+)`, `── Failure \(.*\): (.+?)[ ─]*$`},
	},
	{
		language: "julia", check: model.Test,
		passed: []string{`Testing \S+ tests passed`},
		failed: []string{`ERROR: (LoadError: )?Some tests did not pass`},
		tests:  []string{`(.+): Test Failed at `},
	},

	// Shells
	{
		commands: "bats shellspec", language: "shell", check: model.Test,
		partly: []string{`ok \d+ `},
		errors: []string{`\S+: line \d+: `, `\S+: Zeile \d+: `, `\S+: ligne \d+ ?: `},
		tests:  []string{`not ok \d+ (?:- )?([^#]+)$`},
	},
	{commands: "shellcheck", language: "shell", check: model.Lint, traits: silent, findings: []string{`\^[-^]* SC\d+`}},
	{
		commands: "invoke-pester", language: "powershell", check: model.Test,
		errors: []string{
			`.*is not recognized as `, `\+ CategoryInfo +: (?:[^N]|N[^o]|No[^t])`,
			`[A-Z]\w+-[A-Z]\w+ ?: Cannot `, `[A-Z]\w+-[A-Z]\w+ ?: A parameter `, `[A-Z]\w+-[A-Z]\w+ ?: Could not `,
		},
		tests: []string{`\[-\] (.+?)(?: [\d.]+m?s \(.*)?$`},
	},
	{commands: "invoke-scriptanalyzer", language: "powershell", check: model.Lint, traits: silent},

	// Other languages and formats
	{commands: "forge:test", language: "solidity", check: model.Test, partly: []string{`Suite result: ok`}, failed: []string{`Suite result: FAILED`}},
	{commands: "terraform:validate tofu:validate tflint", check: model.Lint, passed: []string{`Success! The configuration is valid`}, errors: []string{`│ Error: `}},
	{commands: "hadolint yamllint actionlint markdownlint typos codespell commitlint", check: model.Lint, traits: silent},
	{commands: "markdownlint-cli2 sqlfluff semgrep", check: model.Lint},
	{commands: "vale", check: model.Lint, traits: silent, findings: []string{`\S+\.mdx?:\d+:\d+:[\w-]+\.\w+:`}},

	// Task runners and build systems for any language
	{
		commands: "make gmake", traits: announces, signs: []string{"make: *** [all] Error 1"},
		exits:  []string{`make(\[\d+\])?: \*\*\* \[`, `gmake(\[\d+\])?: \*\*\* \[`},
		errors: []string{`make(\[\d+\])?: \*\*\* [^\[]`},
	},
	{
		commands: "mise just task rake mage poe", traits: announces,
		partly: []string{`Finished in [\d.]+m?s$`},
		exits:  []string{`ERROR task failed`, `error: [Rr]ecipe .* failed`, `task: Failed to run task`},
		errors: []string{`mise ERROR `},
	},
	{
		commands: "pnpm yarn bun turbo nx lerna", language: "js", traits: announces,
		partly: []string{`Done in [\d.]+m?s`, `NX +Successfully ran `},
		exits: []string{
			`ELIFECYCLE`, `\[ELIFECYCLE\]`, `ERR_PNPM_RECURSIVE_\w+_FAIL`, `error Command failed`, `error: (script )?"[^"]+" exited with`,
			`Exited with code [1-9]`, `ERROR +run failed`, `NX +(Running|Ran) target.* failed`, `Failed tasks:`,
		},
		errors: []string{`ERR_PNPM_`},
	},
	{
		commands: "npm", language: "js",
		exits:  []string{`npm (ERR!|error) (code|Lifecycle|Test failed|command|path|workspace|location)`},
		errors: []string{`npm (ERR!|error) `},
	},
	{commands: "composer", language: "php", traits: announces, exits: []string{`Script .* returned with error code`}},
	{
		commands: "bazel bazelisk buck2", traits: announces,
		passed: []string{`INFO: Build completed successfully`, `Executed \d+ out of \d+ tests?: \d+ tests? pass(es)?\.$`},
		tests:  []string{`(//\S+) +FAILED in `},
		exits:  []string{`FAILED: Build did NOT complete`, `ERROR: Build did NOT complete`, `INFO: Build completed, \d+ tests? FAILED`},
		failed: []string{`Executed \d+ out of \d+ tests?: .*\d fails? `},
	},
	{
		commands: "docker:build podman:build", check: model.Build, traits: announces,
		passed: []string{`#\d+ (naming to|writing image) `, `Successfully built `},
		errors: []string{`failed to solve: `},
	},

	// Git and its hooks
	{
		commands: "pre-commit:run prek:run lefthook:run lint-staged hk:check hk:fix", check: model.Lint,
		partly: []string{`.*\.\.\.Passed$`},
		exits:  []string{`husky - .* (failed|exited)`, `hk ERROR `},
		failed: []string{`.*\.\.\.Failed$`, `🥊 \S+`},
	},
	{
		commands: "git:commit",
		passed:   []string{`\[\S+( \(.*\)| HEAD)? [0-9a-f]{7,}\] `},
	},
	{
		commands: "git:push",
		passed:   []string{`Everything up-to-date`, `.*\.\.[0-9a-f]{7,} +\S+ +-> `, `\* \[new \w+\] `, `- \[deleted\] `},
		exits:    []string{`error: failed to push`},
		errors:   []string{`! \[(remote )?rejected\]`},
	},
	{
		commands: "git:merge git:rebase git:pull git:cherry-pick",
		passed:   []string{`Successfully rebased`, `Merge made by `, `Fast-forward$`, `Already up.to.date`},
		exits:    []string{`Automatic merge failed`},
		findings: []string{`CONFLICT \(`},
	},
	{
		commands: "gh",
		errors: []string{
			`gh: `, `GraphQL: `, `HTTP [45]\d\d: `, `pull request create failed: `, `a pull request for branch .* already exists`,
			`no pull requests found `, `Unknown JSON field`, `accepts (at most )?\d+ arg`, `invalid argument "`, `run \d+ is still in progress`,
		},
	},
}
