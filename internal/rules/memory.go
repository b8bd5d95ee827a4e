// Package rules closes the loop between what a person keeps telling agents and
// what the agents' instruction files say.
//
//	history ── Suggest ──▶ rules ── PlanSync ──▶ CLAUDE.md, AGENTS.md, GEMINI.md, ...
//	              ▲                     ▲                       │
//	              └── already written ──┴── drift ── Survey ◀───┘
//
// Rules are compared by their gist (gist.go). Most sentences with "don't" or
// "always" in them are no rules, so every step prefers to miss one.
//
// A rule in the user's words needs two sessions, or a third if it is only hinted at,
// unless it is plainly meant to last (cluster.go). One that came up within a week
// ranks lower, since it may belong to one piece of work. The rules that failures
// suggest are the remedies of package analytics (friction.go).
package rules

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/redact"
	"github.com/agent-history/agent-history/internal/rules/instructions"
	"github.com/agent-history/agent-history/internal/work/speech"
	"github.com/agent-history/agent-history/model"
)

// Memory is what each agent is told in a project, and where they differ.
type Memory struct {
	Project string  `json:"project"`
	Root    string  `json:"root"`
	Agents  []Agent `json:"agents"`
	Drift   []Drift `json:"drift"`
	Links   []Link  `json:"links"`

	files parsedFiles // by path
}

// An Agent is one agent's side of a [Memory].
type Agent struct {
	Name      model.Source          `json:"name"`
	Installed bool                  `json:"installed"`
	Files     []File                `json:"files"`
	Hidden    []instructions.Hidden `json:"hidden"`

	targets []string // the files that a sync would write, in either scope
}

// A File is an instruction file with its rules.
type File struct {
	instructions.File
	Rules []Statement `json:"rules"`

	said *document // the rules, their sentences, and all else that it says
}

// A Drift is a rule that some agents are told and others are not.
type Drift struct {
	Located
	Scope instructions.Scope `json:"scope"`
	Has   []model.Source     `json:"has"`
	Lacks []model.Source     `json:"lacks"` // of the agents that have a file in this scope
	// Conflict is a rule of another file that says the opposite. Such drift is
	// for a person to settle, and is not synced.
	Conflict *Located `json:"conflict,omitempty"`
}

// A Located is a rule with the file that holds it.
type Located struct {
	Statement
	Path string `json:"path"`
}

// Survey reads every agent's instruction files.
func Survey(ctx context.Context, l instructions.Layout) (Memory, error) {
	m := read(l)
	for _, scope := range []instructions.Scope{instructions.Project, instructions.User} {
		m.Drift = append(m.Drift, m.drift(ctx, scope, m.equipped(scope))...)
	}
	m.Links = m.links(m.Drift)
	return m, ctx.Err()
}

// read is [Survey] without the drift.
func read(l instructions.Layout) Memory {
	m := Memory{Project: l.Project.Name, Root: l.Project.Root, files: parsedFiles{}}
	for _, source := range l.Agents() {
		agent := Agent{Name: source, Installed: l.Installed(source), Hidden: l.Hidden(source)}
		agent.targets = []string{l.Target(source, instructions.Project), l.Target(source, instructions.User)}
		for _, f := range l.Files(source) {
			agent.Files = append(agent.Files, m.files.of(f))
		}
		m.Agents = append(m.Agents, agent)
	}
	return m
}

// parsedFiles holds files by their paths, since several agents and projects read one.
type parsedFiles map[string]*File

func (p parsedFiles) of(f instructions.File) File {
	if p[f.Path] == nil {
		p[f.Path] = new(parse(f))
	}
	return File{f, p[f.Path].Rules, p[f.Path].said}
}

func parse(f instructions.File) File {
	file := File{File: f, said: new(document)}
	for _, s := range statements(f.Text) {
		if file.said.add(s); s.rule {
			file.Rules = append(file.Rules, s)
		}
		if sentences := speech.Sentences(s.Text); len(sentences) > 1 {
			for _, sentence := range sentences {
				part := newStatement(sentence, s.Line, s.rule)
				part.scope, part.stays = s.scope, s.stays
				file.said.add(part)
			}
		}
	}
	return file
}

// shares reports whether f's rules hold for every agent in a scope.
func (f *File) shares(scope instructions.Scope) bool {
	return f.Scope == scope && !f.Private && !f.Conditional
}

// own returns the agent's file in a scope that a sync would write, or nil if it has none yet.
func (a *Agent) own(scope instructions.Scope) *File {
	i := slices.IndexFunc(a.Files, func(f File) bool { return f.Scope == scope && slices.Contains(a.targets, f.Path) })
	if i < 0 {
		return nil
	}
	return &a.Files[i]
}

// teller returns a test of whether a file says a rule. It asks each file once, since many agents read the same.
func teller(rule Statement) func(File) bool {
	says := map[*document]bool{}
	return func(f File) bool {
		if _, asked := says[f.said]; !asked {
			says[f.said] = f.said.says(rule)
		}
		return says[f.said]
	}
}

// Misses reports whether a hidden file may say something that its agent is not
// told otherwise. A line that leads to the file which hides it does not count.
func (m *Memory) Misses(h instructions.Hidden) bool {
	untold := func(s Statement) bool {
		return !slices.ContainsFunc(m.agent(h.Agent).Files, teller(s)) && !strings.Contains(s.Text, filepath.Base(h.By))
	}
	for _, a := range m.Agents {
		if i := slices.IndexFunc(a.Files, func(f File) bool { return f.Path == h.Path }); i >= 0 {
			return slices.ContainsFunc(a.Files[i].said.said, untold)
		}
	}
	return true // no agent reads it, so nothing is known of it
}

func (m *Memory) agent(name model.Source) *Agent {
	return &m.Agents[slices.IndexFunc(m.Agents, func(a Agent) bool { return a.Name == name })]
}

// equipped returns the agents that have a file in a scope.
func (m *Memory) equipped(scope instructions.Scope) []model.Source {
	var names []model.Source
	for _, a := range m.Agents {
		if slices.ContainsFunc(a.Files, func(f File) bool { return f.Scope == scope && (!f.Private || slices.Contains(a.targets, f.Path)) }) {
			names = append(names, a.Name)
		}
	}
	return names
}

// shared returns the distinct rules of a scope that may be copied between files, and
// the same as a document.
func (m *Memory) shared(ctx context.Context, scope instructions.Scope) (all []Located, known *document) {
	known = new(document)
	read := map[string]bool{}
	for _, a := range m.Agents {
		for _, f := range a.Files {
			if read[f.Path] || !f.shares(scope) {
				continue
			}
			read[f.Path] = true
			for _, rule := range f.Rules {
				if ctx.Err() == nil && redact.Mask(rule.Text) == rule.Text && !known.says(rule) {
					all = append(all, Located{rule, f.Path})
					known.add(rule)
				}
			}
		}
	}
	return all, known
}

// drift returns the rules of a scope that any of the agents lacks, or nil once
// ctx has ended.
func (m *Memory) drift(ctx context.Context, scope instructions.Scope, agents []model.Source) []Drift {
	var all []Drift
	rules, _ := m.shared(ctx, scope)
	for _, rule := range rules {
		if ctx.Err() != nil {
			return nil
		}
		d := Drift{Located: rule, Scope: scope}
		told := teller(rule.Statement)
		for _, a := range m.Agents {
			if slices.ContainsFunc(a.Files, told) {
				d.Has = append(d.Has, a.Name)
			} else if slices.Contains(agents, a.Name) {
				d.Lacks = append(d.Lacks, a.Name)
			}
		}
		if len(d.Lacks) > 0 && !rule.stays {
			d.Conflict = m.conflict(rule, scope)
			all = append(all, d)
		}
	}
	return all
}

// conflict returns what a file that lacks a rule says against it, or nil.
func (m *Memory) conflict(rule Located, scope instructions.Scope) *Located {
	seen := map[string]bool{rule.Path: true}
	for _, a := range m.Agents {
		for _, f := range a.Files {
			if seen[f.Path] || !f.shares(scope) {
				continue
			}
			seen[f.Path] = true
			if against := f.said.conflicting(rule.Statement); len(against) > 0 && !f.said.says(rule.Statement) {
				other := Located{f.said.said[against[0]], f.Path}
				other.Text = redact.Mask(other.Text)
				return &other
			}
		}
	}
	return nil
}
