package skills_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/skills"
)

// A workflow is planted in generated histories. Its steps are the starts of its commands.
type workflow struct {
	requests []string
	commands []string
	steps    []string
}

func workflows() []workflow {
	return []workflow{
		{
			[]string{"ship this to staging", "please deploy the branch to staging", "can staging get this build?"},
			[]string{"docker build -t shop:%d .", "docker push shop:%d", "helm upgrade shop ./chart --set tag=%d", "kubectl rollout status deploy/shop"},
			[]string{"docker build", "docker push", "helm upgrade", "kubectl rollout status"},
		},
		{
			[]string{"write a migration for it", "we need a schema migration", "migration next, please"},
			[]string{"alembic revision --autogenerate -m change%d", "alembic upgrade head", "pg_dump --schema-only shop"},
			[]string{"alembic revision", "alembic upgrade", "pg_dump"},
		},
		{
			[]string{"publish the package", "time to publish", "publish a patch version"},
			[]string{"npm version 1.%d.0", "npm run build", "npm publish", "git tag v1.%d.0"},
			[]string{"npm run build", "npm publish", "git tag"},
		},
		{
			[]string{"apply the infrastructure change", "roll the infrastructure forward", "the infrastructure is behind"},
			[]string{"terraform init", "terraform plan -out plan%d", "terraform apply plan%d"},
			[]string{"terraform init", "terraform plan", "terraform apply"},
		},
		{
			[]string{"refresh the translations", "the translations are stale", "pull in new translations"},
			[]string{"make extract", "./scripts/upload-strings.sh", "make catalogs", "git commit -am strings%d"},
			[]string{"make extract", "./scripts/upload-strings.sh", "make catalogs"},
		},
	}
}

// A generator writes sessions of random work. Each project has commands of its
// own, which meet often and mean nothing by it.
type generator struct {
	*rand.Rand
	script   strings.Builder
	sessions int
}

func newGenerator(seed uint64) *generator { return &generator{Rand: rand.New(rand.NewPCG(seed, 6))} }

func (g *generator) pick(options ...string) string { return options[g.IntN(len(options))] }

func (g *generator) line(format string, args ...any) { fmt.Fprintf(&g.script, format+"\n", args...) }

func (g *generator) request() string {
	return g.pick("fix", "explain", "speed up", "refactor", "document", "simplify") + " the " +
		g.pick("cart", "invoice", "login", "search", "upload", "coupon", "profile", "export") + " " +
		g.pick("handler", "page", "query", "model", "cache", "client")
}

func (g *generator) noise(project, steps int) {
	own := [][]string{
		{"curl localhost:8080", "docker compose up", "redis-cli ping", "go generate ./...", "git pull", "make proto", "gh pr view"},
		{"psql shop", "docker compose restart", "python scripts/seed.py", "git fetch", "celery purge", "make docs", "kubectl logs web"},
		{"cargo bench", "git cherry-pick abc1234", "perf record app", "make image", "cargo update", "gh issue list", "strip app"},
	}
	for range steps {
		switch n := g.IntN(10); {
		case n < 3:
			g.line("edit src/file%d.go\n  -a\n  +b", g.IntN(40))
		case n < 7:
			g.line("run %s", g.pick("go test ./...", "make lint", "gofmt -w .", "git status", "rg todo", "git add -A", "git commit -m wip"))
		default:
			g.line("run %s", g.pick(own[project]...))
		}
	}
}

// session writes one session, with a workflow in one of its turns if one is given.
func (g *generator) session(w *workflow, asked bool) {
	g.sessions++
	project := g.IntN(3)
	g.line("session\nagent %s\ncwd /home/dev/src/project%d\nstart -%dh", g.pick("claude", "codex", "gemini"), project, 2000-g.sessions)
	turns := 1 + g.IntN(3)
	planted := g.IntN(turns)
	for turn := range turns {
		if w == nil || turn != planted {
			g.line("user %s", g.request())
			g.noise(project, 2+g.IntN(8))
			continue
		}
		if asked {
			g.line("user %s", g.pick(w.requests...))
		} else {
			g.line("user %s", g.request())
			g.noise(project, g.IntN(5))
		}
		for _, command := range w.commands {
			g.line("run %s", strings.ReplaceAll(command, "%d", strconv.Itoa(g.IntN(90))))
			g.noise(project, g.IntN(3)/2) // a gap, one time in three
		}
	}
}

// history returns the next sessions: each workflow three to six times, among others.
func (g *generator) history(planted []workflow, others int) string {
	g.script.Reset()
	order := slices.Repeat([]int{-1}, others)
	for i := range planted {
		order = append(order, slices.Repeat([]int{i}, 3+g.IntN(4))...)
	}
	g.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	for _, i := range order {
		if i < 0 {
			g.session(nil, false)
		} else {
			g.session(&planted[i], i%2 == 0)
		}
	}
	return g.script.String()
}

// find returns the candidate that has all the steps of w, in order.
func (w workflow) find(candidates []skills.Candidate) *skills.Candidate {
	for _, c := range candidates {
		if slices.Equal(w.steps, slices.DeleteFunc(slices.Clone(c.Steps), func(s string) bool { return !slices.Contains(w.steps, s) })) {
			return &c
		}
	}
	return nil
}

const seeds = 5

func TestPlantedWorkflowsAreFoundAndKeepTheirIDs(t *testing.T) {
	planted, found, spurious := 0, 0, 0
	for seed := range uint64(seeds) {
		g := newGenerator(seed)
		all := workflows()
		g.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] }) // decides which are asked for
		m := newMachine(t, g.history(all, 20))
		before := m.suggest(t, skills.Query{})
		m.add(t, g.history(all[:3], 10))
		after := m.suggest(t, skills.Query{})
		spurious += len(before)
		for _, w := range all {
			planted++
			c := w.find(before)
			if c == nil {
				t.Logf("seed %d: missed %v", seed, w.steps)
				continue
			}
			found, spurious = found+1, spurious-1
			if later := w.find(after); later == nil || later.ID != c.ID {
				t.Errorf("seed %d: %v was %s, and is %+v in a longer history", seed, c.Steps, c.ID, later)
			}
		}
	}
	t.Logf("found %d of %d, and %d others", found, planted, spurious)
	if found*10 < planted*9 || spurious*10 > planted {
		t.Error("want at least 90% found, and at most 10% more")
	}
}

func TestTwiceIsEnoughForStepsThatOccurNowhereElse(t *testing.T) {
	found := 0
	for seed := range uint64(seeds) {
		g := newGenerator(seed)
		for range 40 {
			g.session(nil, false)
		}
		for _, w := range slices.Repeat(workflows(), 2) {
			g.session(&w, false)
		}
		got := newMachine(t, g.script.String()).suggest(t, skills.Query{})
		for _, w := range workflows() {
			if w.find(got) != nil {
				found++
			}
		}
	}
	all := seeds * len(workflows())
	if t.Logf("found %d of %d", found, all); found*2 < all {
		t.Error("that is under half")
	}
}

func TestNoiseYieldsNothing(t *testing.T) {
	for seed := range uint64(seeds) {
		sessions := []int{4, 12, 30, 60, 120}[seed%5]
		for _, c := range newMachine(t, newGenerator(seed).history(nil, sessions)).suggest(t, skills.Query{}) {
			t.Errorf("seed %d: found %s %v %q in %d of %d sessions of noise", seed, c.Name, c.Steps, c.Requests, len(c.Sessions), sessions)
		}
	}
}
