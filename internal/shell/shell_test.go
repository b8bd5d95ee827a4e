package shell_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/model"
)

func TestSteps(t *testing.T) {
	for _, tt := range []struct {
		command, steps string
		check          model.Check
	}{
		{"", "", ""},
		{"cd api && CI=1 timeout 60 npm run lint 2>&1 | tail -5", "npm run lint", model.Lint},
		{"export A=1; sudo -u ci env B=2 time go test ./...", "go test", model.Test},
		{"git -C ../shop -c color.ui=never status; git stash pop", "git status, git stash pop", ""},
		{"git rebase --continue", "git rebase --continue", ""},
		{"uv run --with rich python3.12 -m pytest -x", "python -m pytest", model.Test},
		{".venv/bin/mypy src", "mypy", model.Lint},
		{"npx -y tsc@5 --noEmit", "tsc", model.Build},
		{"pnpm --filter web lint", "pnpm run lint", model.Lint},
		{"yarn workspace web test", "yarn test", model.Test},
		{"npm run test -- cart", "npm test", model.Test},
		{"npm ci", "npm ci", ""},
		{"npm run test:watch", "npm run test:watch", ""},
		{"pnpm vitest run", "pnpm run vitest", model.Test},
		{"mise run fmt", "mise run fmt", ""},
		{"make -j 8 -C lib V=1", "make", model.Build},
		{"make lint test", "make lint test", model.Test},
		{"./gradlew :app:integrationTest --tests CartTest", "gradlew :app:integrationTest", model.Test},
		{"mvn -q clean package", "mvn clean package", model.Build},
		{"cargo +nightly clippy && cargo fmt", "cargo clippy, cargo fmt", model.Lint},
		{"cargo fmt --check", "cargo fmt", model.Lint},
		{"bundle exec rspec spec/cart_spec.rb", "rspec", model.Test},
		{"dotnet build Shop.sln", "dotnet build", model.Build},
		{"pytest --version", "pytest", ""},
		{"bash scripts/lint.sh; scripts/lint.sh", "./scripts/lint.sh, ./scripts/lint.sh", model.Lint},
		{"python /home/ann/tools/seed.py", "python seed.py", ""},
		{"docker compose -f dev.yml up -d", "docker compose up", ""},
		{"gh pr view 12 --json title | jq .title", "gh pr view", ""},
		{"gh api repos/acme/shop/pulls/12/comments --paginate", "gh api repos/*/*/pulls/*/comments", ""},
		{`gh api "repos/$repo/pulls/$n/comments?page=2" -f body=hi`, "gh api -X POST repos/*/*/pulls/*/comments", ""},
		{"for f in $(git ls-files); do\n  shellcheck $f\ndone", "git ls-files, shellcheck", model.Lint},
		{"if [[ -f a ]]; then rm a; else touch a; fi", "rm, touch", ""},
		{`bash -lc 'cd web && npm run build'`, "npm run build", model.Build},
		{"cat > a.sh <<'EOF'\ngo test ./...\nEOF", "cat >", ""},
		{"git commit -m \"$(cat <<'EOF'\nmake test; done\nEOF\n)\"", "git commit", ""},
		{"find . -name '*.go' | xargs -n 1 gofmt -l", "find, gofmt", model.Lint},
		{"sudo -n apt install jq", "apt install", ""},
		{"command -v jq", "which", ""},
		{`$env:CI = "1"; & "C:\Program Files\dotnet\dotnet.exe" test | Select-Object -Last 5`, "dotnet test", model.Test},
		{"if (Test-Path a) { npm test }", "npm test", model.Test},
		{"rtk git commit -m a && rtk test bun run test", "git commit, bun test", model.Test},
		{"mise x shellcheck@1 -- shellcheck a.sh", "shellcheck", model.Lint},
		{"docker run --rm -v .:/w node:22 npm test", "npm test", model.Test},
		{"docker run --rm node:22 npm start; ssh box git commit", "docker run, ssh", ""},
		{"nix develop -c cargo test", "cargo test", model.Test},
		{"php vendor/bin/phpunit", "php vendor/bin/phpunit", model.Test},
		{"deno task lint", "deno task lint", model.Lint},
		{"lake build; mkdir test", "lake build, mkdir", model.Build},
		{"bash -n a.sh", "bash", model.Lint},
		{"gh pr checks 7", "gh pr checks", model.CI},
		{"$out = Invoke-Pester tests; $out.Count", "Invoke-Pester", model.Test},
		{"git commit -m @'\nmake test; done\n'@; git push", "git commit, git push", ""},
		{"go vet ./... && echo 'unclosed", "go vet", model.Lint},
	} {
		script := shell.Parse(tt.command)
		if got := strings.Join(script.Steps(), ", "); got != tt.steps || script.Check() != tt.check {
			t.Errorf("%q: got %q, %q; want %q, %q", tt.command, got, script.Check(), tt.steps, tt.check)
		}
	}
}

func TestCommands(t *testing.T) {
	got := shell.Parse(`cd a && CI=1 uv run pytest -k "a b" 2>&1 | tail; git show $(git rev-parse HEAD)`).Commands()
	if len(got) != 3 {
		t.Fatalf("got %d commands, want 3", len(got))
	}
	if c := got[0]; c.Text != `CI=1 uv run pytest -k "a b"` || !slices.Equal(c.Words, []string{"pytest", "-k", "a b"}) {
		t.Errorf("got text %q and words %q", c.Text, c.Words)
	}
	if !got[1].Nested || got[2].Nested {
		t.Error("want only the substituted command to be nested")
	}
}

func TestInspects(t *testing.T) {
	for want, commands := range map[bool][]string{
		true:  {"ls -la", "sed -n 1p a", "git diff main", "git stash list", "gh pr view 1", "docker compose logs", "go doc fmt"},
		false: {"sed -i s/a/b/ a", "cat > a", "git push", "git stash", "git branch -D a", "go get a", "npm run list", "make status"},
	} {
		for _, command := range commands {
			if step := shell.Parse(command).Steps()[0]; shell.Inspects(step) != want {
				t.Errorf("Inspects(%q) = %v", step, !want)
			}
		}
	}
}

func TestQuoteSurvivesParsing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		word := rapid.StringOf(rapid.RuneFrom([]rune("aZ0 \t\n'\"\\$`*?~#=;&|<>(){}!-é語"))).Draw(t, "word")
		got := shell.Parse("touch " + shell.Quote(word)).Commands()
		if len(got) != 1 || !slices.Equal(got[0].Words, []string{"touch", word}) {
			t.Fatalf("%s was read as %+v", shell.Quote(word), got)
		}
	})
}

func TestQuoteSurvivesSh(t *testing.T) {
	sh, err := exec.LookPath("sh")
	if err != nil {
		t.Skip("no sh")
	}
	const word = "it's ~ $HOME `pwd` \\ *\n"
	cmd := exec.CommandContext(t.Context(), sh, "-c", "printf %s "+shell.Quote(word))
	cmd.Env = []string{"HOME=" + t.TempDir()}
	if got, err := cmd.Output(); err != nil || string(got) != word {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestHugeInputIsBounded(t *testing.T) {
	for _, piece := range []string{"$(", "(", "ls && ", "ls | ", "if ", "a\n", "A=1 ", "sudo ", "bash -c ", "! ", "`"} {
		for _, n := range []int{10_000, 200_000} {
			if steps := shell.Parse(strings.Repeat(piece, n) + "ls").Steps(); len(steps) > 200 {
				t.Errorf("%q × %d: %d steps", piece, n, len(steps))
			}
		}
	}
	output := strings.Repeat("=== RUN   TestCart\n", 500_000) + "--- FAIL: TestCart (0.00s)\n"
	if got := shell.Cause(output); got != "FAIL TestCart" {
		t.Errorf("cause at the end of a long output: got %q", got)
	}
}

func FuzzScript(f *testing.F) {
	for _, tt := range judgeCases {
		f.Add(tt.command, tt.output, 1)
	}
	for _, tt := range causeCases {
		f.Add("make test | tail", tt.output, 0)
	}
	f.Fuzz(func(t *testing.T, command, output string, code int) {
		script := shell.Parse(command)
		if slices.Contains(script.Steps(), "") {
			t.Error("empty step")
		}
		if len(script.Steps()) > 0 && !shell.Covers(script, script) {
			t.Error("a script does not cover itself")
		}
		outcome, cause := script.Judge(model.Unknown, &code, output)
		if cause != "" && outcome != model.Failed {
			t.Errorf("%s with cause %q", outcome, cause)
		}
		for _, line := range append(shell.ErrorLines(output), shell.Cause(output)) {
			if !utf8.ValidString(line) || utf8.RuneCountInString(line) > 200 || strings.Contains(line, "\n") {
				t.Errorf("%q is not one short line", line)
			}
		}
		shell.CauseKey(output) // must not panic
	})
}
