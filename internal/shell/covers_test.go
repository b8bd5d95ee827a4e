package shell_test

import (
	"slices"
	"testing"

	"github.com/agent-history/agent-history/internal/shell"
)

func TestCovers(t *testing.T) {
	const same, wider, apart = "same", "wider", "apart"
	for _, tt := range [][3]string{
		{"timeout 60 go test -v -count=1 ./a 2>&1 | tail", same, "go test ./a/"},
		{"cd a && go test", same, "go test ./a"},
		{"uv run pytest -q", same, "python -m pytest"},
		{"npm run test", same, "CI=1 npm test"},
		{"git push -q", same, "git status; git push"},
		{"go test ./...", wider, "go test ./a -run X"},
		{"go test ./a/...", wider, "cd a/b && go test ."},
		{"go test ./a -run 'TestA|TestB'", wider, "go test ./a -run ^TestAlpha$"},
		{"go test -race ./...", wider, "go test ./..."},
		{"go test ./...", wider, "go build ./a"},
		{"pytest", wider, "pytest tests/a.py::t"},
		{"pytest tests", wider, "pytest tests/a.py -k total"},
		{"cargo test --workspace", wider, "cargo test -p cart total"},
		{"npm test", wider, "npm test -- cart.test.js"},
		{"make test", wider, "go test ./a -run X"},
		{"make lint test", wider, "make lint"},
		{"mise run test:ci", wider, "mise run test"},
		{"just test-integration", wider, "go test -tags integration ./a"},
		{"make fmt && make lint && make test", wider, "make lint"},
		{"go test ./a", apart, "go test ./b"},
		{"go test", apart, "go test ./a"},
		{"pytest tests/a", apart, "pytest tests/ab"},
		{"go test ./a -run X", apart, "go test ./a -run Y"},
		{"go test ./...", apart, "go test -tags=e2e ./a"},
		{"make test", apart, "go test -tags=e2e ./a"},
		{"make test", apart, "go build -tags e2e ./..."},
		{"mise run test:ci", apart, "go build -tags e2e ./..."},
		{"npm test", apart, "npm run test:e2e"},
		{"npm test", apart, "pytest"},
		{"make lint", apart, "make test"},
		{"npm run lint", apart, "npm run typecheck"},
		{"cd web && npm test", apart, "cd api && npm test"},
		{"npm test", apart, "npm --prefix api test"},
		{"git push origin a", apart, "git push origin b"},
		{"python - <<E\nprint(1)\nE", apart, "python - <<E\nboom()\nE"},
		{"", apart, ""},
	} {
		a, b := shell.Parse(tt[0]), shell.Parse(tt[2])
		if there, back := shell.Covers(a, b), shell.Covers(b, a); there != (tt[1] != apart) || back != (tt[1] == same) {
			t.Errorf("%q and %q: want %s, got %v one way and %v the other", tt[0], tt[2], tt[1], there, back)
		}
	}
}

func TestSeparatePassesResolveAChain(t *testing.T) {
	left := shell.Uncovered(shell.Parse("make lint"), shell.Parse("make fmt && make lint && make test"))
	if left == nil || !slices.Equal(left.Steps(), []string{"make test"}) {
		t.Fatalf("got %+v, want the tests to be left", left)
	}
	if !shell.Covers(shell.Parse("make test"), left) {
		t.Error("the tests' pass does not resolve the rest")
	}
}

func TestCoversInAFolder(t *testing.T) {
	earlier := shell.Parse("make test").In("/w/shop")
	for command, want := range map[string]bool{"cd /w/shop && make test": true, "cd /w/blog && make test": false} {
		if got := shell.Covers(shell.Parse(command).In("/w/shop"), earlier); got != want {
			t.Errorf("%q: got %v", command, got)
		}
	}
}

func TestOnlyTheCheckOfAChainHasToPassAgain(t *testing.T) {
	failed := shell.Parse("git push && gh pr checks 7 --watch")
	if left := shell.Uncovered(shell.Parse("gh pr checks 7 --watch"), failed); left != nil {
		t.Errorf("after the same check, %v is left", left.Steps())
	}
	if unrelated := shell.Parse("go vet ./..."); shell.Uncovered(unrelated, failed) == nil || shell.Covers(unrelated, failed) {
		t.Error("another check resolves it")
	}
}
