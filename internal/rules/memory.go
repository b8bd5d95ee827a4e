// Package rules closes the loop between what a person keeps telling agents and
// what the agents' instruction files say.
//
//	history ── Suggest ──▶ rules ── PlanSync ──▶ CLAUDE.md, AGENTS.md, GEMINI.md, ...
//	              ▲                     ▲                       │
//	              └── already written ──┴── drift ── Survey ◀───┘
//
// Rules are compared by their gist (gist.go). Most sentences with "don't" or
// "always" in them are no rules, so every step prefers to miss one.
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

	said []Statement // the rules, their sentences, and all else that it says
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
	return m, ctx.Err()
}

// read is [Survey] without the drift.
func read(l instructions.Layout) Memory {
	m := Memory{Project: l.Project.Name, Root: l.Project.Root}
	for _, source := range l.Agents() {
		agent := Agent{Name: source, Installed: l.Installed(source), Hidden: l.Hidden(source)}
		agent.targets = []string{l.Target(source, instructions.Project), l.Target(source, instructions.User)}
		for _, f := range l.Files(source) {
			agent.Files = append(agent.Files, parse(f))
		}
		m.Agents = append(m.Agents, agent)
	}
	return m
}

func parse(f instructions.File) File {
	file := File{File: f}
	for _, s := range statements(f.Text) {
		if file.said = append(file.said, s); s.rule {
			file.Rules = append(file.Rules, s)
		}
		if sentences := speech.Sentences(s.Text); len(sentences) > 1 {
			for _, sentence := range sentences {
				file.said = append(file.said, newStatement(sentence, s.Line, s.rule))
			}
		}
	}
	return file
}

// shares reports whether f's rules hold for every agent in a scope.
func (f *File) shares(scope instructions.Scope) bool {
	return f.Scope == scope && !f.Private && !f.Conditional
}

func (f *File) says(rule Statement) bool {
	return slices.ContainsFunc(f.said, func(s Statement) bool { return s.Text == rule.Text || same(s.gist, rule.gist) })
}

func (a *Agent) told(rule Statement) bool {
	return slices.ContainsFunc(a.Files, func(f File) bool { return f.says(rule) })
}

// Misses reports whether a hidden file may say something that its agent is not
// told otherwise. A line that leads to the file which hides it does not count.
func (m *Memory) Misses(h instructions.Hidden) bool {
	untold := func(s Statement) bool {
		return !m.agent(h.Agent).told(s) && !strings.Contains(s.Text, filepath.Base(h.By))
	}
	for _, a := range m.Agents {
		if i := slices.IndexFunc(a.Files, func(f File) bool { return f.Path == h.Path }); i >= 0 {
			return slices.ContainsFunc(a.Files[i].said, untold)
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

// shared returns the distinct rules of a scope that may be copied between files.
func (m *Memory) shared(ctx context.Context, scope instructions.Scope) []Located {
	var all []Located
	for _, a := range m.Agents {
		for _, f := range a.Files {
			for _, rule := range f.Rules {
				if ctx.Err() != nil {
					return nil
				}
				known := func(have Located) bool { return have.Text == rule.Text || same(have.gist, rule.gist) }
				if f.shares(scope) && redact.Mask(rule.Text) == rule.Text && !slices.ContainsFunc(all, known) {
					all = append(all, Located{rule, f.Path})
				}
			}
		}
	}
	return all
}

// drift returns the rules of a scope that any of the agents lacks, or nil once
// ctx has ended.
func (m *Memory) drift(ctx context.Context, scope instructions.Scope, agents []model.Source) []Drift {
	var all []Drift
	rules := m.shared(ctx, scope)
	for _, rule := range rules {
		if ctx.Err() != nil {
			return nil
		}
		d := Drift{Located: rule, Scope: scope}
		for _, a := range m.Agents {
			if a.told(rule.Statement) {
				d.Has = append(d.Has, a.Name)
			} else if slices.Contains(agents, a.Name) {
				d.Lacks = append(d.Lacks, a.Name)
			}
		}
		if len(d.Lacks) == 0 {
			continue
		}
		if i := slices.IndexFunc(rules, func(r Located) bool { return r.Path != rule.Path && contradicts(r.gist, rule.gist) }); i >= 0 {
			d.Conflict = &rules[i]
		}
		all = append(all, d)
	}
	return all
}
