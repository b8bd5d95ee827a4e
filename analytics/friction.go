package analytics

import (
	"cmp"
	"context"
	"fmt"
	"hash/maphash"
	"slices"
	"time"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/model"
)

// A Pattern is a finding that recurs in the sessions of one project.
type Pattern struct {
	Kind       Kind   `json:"kind"`
	Subject    string `json:"subject,omitempty"`
	Project    string `json:"project"` // its name, or its key where two share a name
	ProjectKey string `json:"project_key"`
	Summary    string `json:"summary"`
	Remedy     string `json:"remedy"`
	// Instruction is the line that Remedy would add to an instruction file, if any.
	Instruction string `json:"instruction,omitempty"`
	Focus       Focus  `json:"-"`
	// Minor says why the pattern is not worth acting on. It is empty if it is.
	Minor string `json:"minor,omitempty"`

	Sessions int       `json:"sessions"`
	Last     time.Time `json:"last_seen"`
	Count    int       `json:"count"` // this and the next two are sums over Findings
	Seconds  int64     `json:"seconds"`
	Cost     Cost      `json:"cost_usd"`
	Findings []Finding `json:"findings"` // those that bear out the remedy first

	advice advice
}

// A recurrence is the findings that have one subject in one project.
type recurrence struct {
	findings []*Finding
	sessions []*model.Session // the most recently active first
	// newest and oldest are the places of the first and the last of sessions among all
	// of the project's.
	newest, oldest int
}

// A candidate is a pattern that may be listed. Only then does it get its Findings.
type candidate struct {
	Pattern
	*recurrence
}

const (
	// recurring is the least number of sessions of which that can be said.
	recurring = 2
	// A pattern is worth acting on from habitual sessions on if its remedy is proven or
	// would save leastSaving, and else from frequent on. In a small project, it is enough
	// that an error is in one session of every few.
	habitual, frequent, few = 3, 5, 5
	leastSaving             = 1.5
	// It has stopped if at its rate it should have come up so many times since. By
	// chance, that happens in less than one case of a hundred.
	overdue = 5
	// minuteUSD weighs time against money: about what a minute of an agent's work costs.
	minuteUSD = 0.5
)

// FindFriction returns what went wrong in at least minSessions sessions. Those worth
// acting on come first, by what that would save.
func FindFriction(ctx context.Context, ix *index.Index, o Options, minSessions int) ([]Pattern, error) {
	o.Filter.NoFiles = true
	all, err := newReview(&o).entries(ctx, ix, &o, frictionSurvey())
	return patterns(all, &o, minSessions, 0), err
}

// frictionSurvey looks for the findings that can recur. It reads no long text, since
// every analysis waits for it.
func frictionSurvey() survey {
	return survey{"analysis", index.Outline, func(ctx context.Context, s *session, p Period, d *digest) {
		errors, unexplained := s.errors(ctx), func(f Finding) bool { return f.advice.ground == groundless }
		// A cause with a remedy says more than that a command kept failing, and that more than a bare cause.
		failures := chargedOnce(slices.Concat(slices.DeleteFunc(slices.Clone(errors), unexplained), find(ctx, s.stuck), errors))
		found := slices.Concat(failures, find(ctx, s.contextWaste, s.repeatedCorrections, s.unclearPrompt))
		d.findings = slices.DeleteFunc(found, func(f Finding) bool { return !p.holds(f.Time) })
	}}
}

func (s *session) repeatedCorrections() []Finding {
	found := slices.DeleteFunc(s.setbacks(), func(f Finding) bool { return f.Kind != Corrections || f.Count < 2 })
	for i := range found {
		found[i].advice = advice{} // they are about different things
	}
	return found
}

// patterns returns the top ones, or all for 0.
func patterns(entries []entry, o *Options, minSessions, top int) []Pattern {
	recurrences, totals := gather(entries, minSessions)
	var all []*candidate
	names := map[string]string{}
	for _, r := range recurrences {
		if r.recurs(minSessions) {
			p := r.candidate()
			p.conclude(totals[p.ProjectKey])
			all, names[p.ProjectKey] = append(all, p), p.Project
		}
	}
	files := instructionFiles{o.Instructions, map[[2]string]InstructionFile{}}
	names = distinct(names)
	for _, p := range all {
		p.Project = names[p.ProjectKey]
		p.advise(&files)
	}
	keepWorstLintRules(byWorth(all))
	all = first(byWorth(all), top)
	listed := make([]Pattern, len(all))
	for i, p := range all {
		listed[i] = p.Pattern
		listed[i].Findings = make([]Finding, len(p.findings))
		for j, f := range p.findings {
			f.Remedy = p.Remedy
			listed[i].Findings[j] = *f
		}
	}
	return listed
}

// gather groups the findings that may be in minSessions, and counts the sessions of each project.
func gather(entries []entry, minSessions int) (all []*recurrence, totals map[string]int) {
	type key struct {
		kind             Kind
		project, subject string
	}
	// Most subjects come up once, and counting their hashes takes far less room than grouping them.
	seed, subjects := maphash.MakeSeed(), make(map[uint64]int, len(entries))
	for _, e := range entries {
		for i := range e.findings {
			subjects[maphash.String(seed, e.findings[i].Subject)]++
		}
	}
	known := map[key]*recurrence{}
	totals = map[string]int{}
	for _, e := range entries {
		if len(e.cells) == 0 {
			continue
		}
		s := e.cells[0].session
		place := totals[s.ProjectKey]
		for i := range e.findings {
			f := &e.findings[i]
			if subjects[maphash.String(seed, f.Subject)] < minSessions {
				continue
			}
			r := known[key{f.Kind, s.ProjectKey, f.Subject}]
			if r == nil {
				r = &recurrence{newest: place}
				known[key{f.Kind, s.ProjectKey, f.Subject}], all = r, append(all, r)
			}
			if len(r.sessions) == 0 || r.oldest != place {
				r.sessions, r.oldest = append(r.sessions, s), place
			}
			r.findings = append(r.findings, f)
		}
		totals[s.ProjectKey]++
	}
	return all, totals
}

func (r *recurrence) recurs(minSessions int) bool {
	f := r.findings[0]
	if f.Kind == RecurringError {
		minSessions = max(minSessions, recurring)
	}
	unnamed := f.Kind == LargeOutput && f.Subject == ""
	return !unnamed && len(r.sessions) >= minSessions
}

func (r *recurrence) candidate() *candidate {
	f, s := r.findings[0], r.sessions[0]
	p := &candidate{Pattern{Kind: f.Kind, Subject: f.Subject, Project: s.Project, ProjectKey: s.ProjectKey, Sessions: len(r.sessions)}, r}
	for _, f := range r.findings {
		p.Count, p.Seconds, p.Cost = p.Count+f.Count, p.Seconds+f.Seconds, p.Cost.Add(f.Cost)
		if f.Time.After(p.Last) {
			p.Last = f.Time
		}
	}
	return p
}

// conclude says what the findings agree on, and whether that is worth acting on in a
// project of so many sessions.
func (p *candidate) conclude(total int) {
	speaker, votes := agreed(p.findings)
	p.advice, p.Summary = speaker.advice, cmp.Or(p.summary(), speaker.Summary)
	agreement := func(f *Finding) int {
		return slices.Index([]bool{f.advice == p.advice, f.advice.ground == p.advice.ground, true}, true)
	}
	slices.SortStableFunc(p.findings, func(a, b *Finding) int { return cmp.Or(agreement(a)-agreement(b), b.Count-a.Count) })

	// Sessions of one day may only have met the same unfinished work.
	passing := p.advice.ground == standing && p.Last.Sub(p.sessions[p.Sessions-1].Started) < day
	if passing || p.advice.ground == workaround && votes < recurring {
		p.advice = advice{}
	}
	switch {
	case p.advice.ground == groundless:
		p.Minor = "the history shows no remedy"
	case !p.pays(total):
		p.Minor = "little would be saved"
	case p.Sessions*p.newest >= overdue*(p.oldest-p.newest+1):
		p.Minor = "not seen in the last " + terminal.Plural(p.newest, "session")
	}
}

func (p *Pattern) pays(total int) bool {
	if p.Sessions >= habitual && (p.advice.ground >= workaround || p.saving() >= leastSaving) {
		return true
	}
	return p.Kind != LargeOutput && (p.Sessions >= frequent || p.Sessions*few >= total)
}

// saving is what avoiding the pattern would have saved at most, in US dollars.
func (p *Pattern) saving() float64 { return p.Cost.USD + minuteUSD*float64(p.Seconds)/60 }

// summary is empty where a finding's own says it better.
func (p *Pattern) summary() string {
	switch p.Kind {
	case RepeatedRead:
		return fmt.Sprintf("%s is read over and over, unchanged (%d reads)", p.Subject, p.Count)
	case FailingCommand:
		return fmt.Sprintf("`%s` kept failing (%d runs)", p.Subject, p.Count)
	case LargeOutput:
		return fmt.Sprintf("`%s` put %s tokens or more into the context %s", p.Subject, terminal.Count(outputTokens), times(p.Count))
	case Corrections:
		return fmt.Sprintf("The agent is corrected again and again (%d corrections)", p.Count)
	case UnclearPrompt:
		return "The first prompt leaves the agent guessing"
	case RunawayCalls:
		return fmt.Sprintf("Searches run on without a word (%s calls)", terminal.Count(p.Count))
	default:
		return ""
	}
}

// advise writes the remedy, for the instruction files that the project has.
func (p *candidate) advise(files *instructionFiles) {
	p.Instruction, p.Focus, p.Remedy = p.advice.line, p.advice.focus, p.Kind.remedy()
	if p.advice.ground == groundless {
		return
	}
	var lacking string
	if p.Instruction != "" {
		if lacking = files.lacking(p.sessions, p.Instruction); lacking == "" {
			p.Minor, p.Remedy = "the instructions have the remedy", "Keep this in the instructions: "+p.Instruction
			return
		}
	}
	p.Remedy = p.advice.remedy(lacking)
}

// keepWorstLintRules makes all but a project's costliest lint rules minor. Instructions
// that repeat the linter's manual are not read, and the linter finds the rest soon enough.
func keepWorstLintRules(ranked []*candidate) {
	const most = 2
	kept := map[string]int{}
	for _, p := range ranked {
		if p.Minor == "" && p.advice.ground == linted {
			if kept[p.ProjectKey]++; kept[p.ProjectKey] > most {
				p.Minor = "other lint rules cost more"
			}
		}
	}
}

// minorLast orders two things by whether they have a reason to be minor.
func minorLast(a, b string) int { return min(len(a), 1) - min(len(b), 1) }

func byWorth(all []*candidate) []*candidate {
	slices.SortStableFunc(all, func(a, b *candidate) int {
		return cmp.Or(minorLast(a.Minor, b.Minor), cmp.Compare(b.saving(), a.saving()), b.Sessions-a.Sessions)
	})
	return all
}
