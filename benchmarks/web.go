package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/fixtures"
	"github.com/agent-history/agent-history/model"
)

// A webPage is an address, in which {NAME} stands for one of [bench.subjects], and
// some text that shows that it was drawn in full.
type webPage struct{ name, about, address, holds string }

func webPages() []webPage {
	return []webPage{
		{"home", "the newest sessions", "/", `class="item"`},
		{"common", "search for a common word", "/?q={common}", `class="hit`},
		{"sentence", "search for a sentence", "/?q={sentence}", `class="hit`},
		{"session", "first page of the longest session", "/sessions/{longest}", `id="m0"`},
		{"end", "last page of the longest session", "/sessions/{longest}?at=999999999", `class="event `},
		{"task", "task of the longest session", "/tasks/{longest}", `class="hit"`},
		{"projects", "projects", "/projects", `class="item"`},
		{"project", "project of the longest session", "/project?project={project}", `id="brief"`},
		{"report", "report of all time", "/report", "Side by side"},
		{"days", "report of 60 days, with its most marks", "/report?since={since}&until={until}", "Side by side"},
		{"mark", "sessions behind a mark of 60 days", "/report/sessions?since={since}&until={until}", `class="item"`},
		{"scores", "scores of all time", "/scores", `class="item"`},
		{"scorecard", "scorecard of the longest session", "/scores/{longest}", "Findings"},
		{"skills", "skills", "/skills", "Candidates"},
		{"graph", "graph, common word", "/graph?q={common}", `class="edges"`},
		{"file", "the file that most sessions changed", "/file?path={file}", "Changed in"},
	}
}

func webCases() (cases []benchCase) {
	for _, page := range webPages() {
		run := func(b *bench) (result, error) { return b.timePage(page) }
		cases = append(cases, benchCase{"web/" + page.name, "web app, " + page.about, run})
	}
	return append(cases, benchCase{"web/weight", "web app, every page with 20,000 small sessions", (*bench).weighPages})
}

// timePage notes the first request apart, since it may store digests. The CPU time of a
// request is the difference between two servers, of which one got more of them.
func (b *bench) timePage(page webPage) (r result, _ error) {
	var walls []time.Duration
	serve := func(requests int) (sample, error) {
		return b.withWeb(func(get func(webPage) (sample, int, error)) error {
			for range requests {
				s, size, err := get(page)
				if err != nil {
					return err
				}
				walls = append(walls, s.wall)
				r.note = fmt.Sprintf("%d kB; the first ever took %s", size/1000, duration(walls[0]))
			}
			return nil
		})
	}
	var servers [3]sample
	for i, requests := range []int{1, 1, 1 + b.runs} {
		var err error
		if servers[i], err = serve(requests); err != nil {
			return result{}, err
		}
	}
	r.cpu, r.peak = (servers[2].cpu-servers[1].cpu)/time.Duration(b.runs), servers[2].peak
	r.wall = middle(walls[len(walls)-b.runs:])
	return r, nil
}

// weighPages uses a history of its own, of many sessions in many projects.
func (b *bench) weighPages() (r result, _ error) {
	const sessions, projects = 20_000, 200
	var script strings.Builder
	agents := []model.Source{model.Claude, model.Codex}
	models := []string{"claude-opus-4-6", "gpt-5.5", "claude-haiku-4-5", "gpt-5", "claude-sonnet-4-5"}
	for i := range sessions {
		fmt.Fprintf(&script, "session small-%d\nagent %s\nmodel %s\ncwd /home/dev/src/service-%d\nstart -%dm\n",
			i, agents[i%len(agents)], models[i%len(models)], i%projects, 30*(i+1))
		fmt.Fprintf(&script, "user %s, case %d\nrun go vet\n  main.go:%[2]d: undefined: limit\nexit 1\n", b.sentence, i)
		fmt.Fprintf(&script, "edit main.go\n  +const limit = %d\nrun go vet\nassistant The %s passes now.\n", i, b.common)
	}
	small := b.with(&mirror{home: filepath.Join(b.dir, "small")}, "small")
	if _, err := fixtures.Write(small.mirror.home, model.Claude, script.String(), time.Now()); err != nil {
		return r, err
	}
	_, err := small.withWeb(func(get func(webPage) (sample, int, error)) error {
		var weights []string
		for _, page := range webPages() {
			_, size, err := get(page)
			if err != nil {
				return err
			}
			weights = append(weights, fmt.Sprint(page.name, " ", size/1000))
		}
		r.note = "kB: " + strings.Join(weights, ", ")
		return nil
	})
	return r, err
}

// subjects fills in the addresses of pages.
func (b *bench) subjects() (*strings.Replacer, error) {
	if b.mirror.subjects != nil {
		return b.mirror.subjects, nil
	}
	defer forgetPeak()
	sessions, err := b.allSessions()
	if err != nil {
		return nil, err
	}
	if len(sessions) < 2 {
		return nil, errors.New("there are no sessions but the planted one")
	}
	longest := longest(sessions)
	lately := sessions[1].Ended // the newest may be the planted one
	file, err := busiestFile(sessions)
	if err != nil {
		return nil, err
	}
	pairs := []string{
		"{common}", b.common, "{sentence}", b.sentence, "{longest}", longest.ID, "{project}", longest.ProjectKey, "{file}", file,
		"{since}", lately.AddDate(0, 0, -59).Format(time.DateOnly), "{until}", lately.Format(time.DateOnly),
	}
	for pair := range slices.Chunk(pairs, 2) {
		pair[1] = url.QueryEscape(pair[1])
	}
	b.mirror.subjects = strings.NewReplacer(pairs...)
	return b.mirror.subjects, nil
}

// withWeb runs the web app while use gets pages from it, and returns what the server cost.
func (b *bench) withWeb(use func(get func(webPage) (_ sample, size int, _ error)) error) (sample, error) {
	subjects, err := b.subjects()
	if err != nil {
		return sample{}, err
	}
	cmd := b.command("web", "--port", "0", "--no-open")
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return sample{}, err
	}
	line, _ := bufio.NewReader(out).ReadString('\n') // without an address, the requests fail
	base, token, _ := strings.Cut(strings.TrimSpace(line), "/?token=")
	err = use(func(page webPage) (sample, int, error) {
		return b.fetch(base+subjects.Replace(page.address), token, page.holds)
	})
	if cmd.Process.Signal(os.Interrupt) != nil {
		_ = cmd.Process.Kill() // Windows has no interrupt to send
	}
	_ = cmd.Wait() // we ended it
	return cost(cmd), err
}

func (b *bench) fetch(address, token, holds string) (_ sample, size int, _ error) {
	request, err := http.NewRequestWithContext(b.ctx, http.MethodGet, address, nil)
	if err != nil {
		return sample{}, 0, err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	start := time.Now()
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return sample{}, 0, err
	}
	defer reply.Body.Close()
	page, err := io.ReadAll(reply.Body)
	if err == nil && (reply.StatusCode != http.StatusOK || !bytes.Contains(page, []byte(holds))) {
		err = fmt.Errorf("%s (%s) lacks %s", request.URL.Path, reply.Status, holds)
	}
	return sample{wall: time.Since(start)}, len(page), err
}
