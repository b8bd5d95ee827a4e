package rules

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/model"
)

// A Link is advice to let one instruction file lead to another. Unlike a copy, that
// gives an agent the prose and the examples too, and cannot drift again.
type Link struct {
	Agent  model.Source `json:"agent"`
	Path   string       `json:"path"`   // its file
	Source string       `json:"source"` // the longer file, with rules that it lacks
	// Instead says that a sync copies nothing between them, since that would be much
	// of a document, or the two are copies of one already.
	Instead bool   `json:"instead_of_copying"`
	Advice  string `json:"advice"`

	copies bool // what only Path says is then likely what Source has since dropped
}

const (
	mostCopied = 10 // rules from one file to another
	// Two files are copies of one document if it has so many statements, and they share this much of them.
	documentStatements, sharedPart = 20, 0.7
)

// links returns the advice for some drift: one for each file that lacks rules of a longer one.
func (m *Memory) links(drift []Drift) (links []Link) {
	type pair struct {
		agent  model.Source
		source string
	}
	var pairs []pair
	counts := map[pair]int{}
	for _, d := range drift {
		for _, name := range d.Lacks {
			p := pair{name, d.Path}
			if counts[p]++; counts[p] == 1 {
				pairs = append(pairs, p)
			}
		}
	}
	for _, p := range pairs {
		source := m.files[p.source]
		own := m.agent(p.agent).own(source.Scope)
		if own == nil || len(own.Text) >= len(source.Text) {
			continue
		}
		link := Link{Agent: p.agent, Path: own.Path, Source: source.Path, copies: own.isCopyOf(source)}
		link.Instead = link.copies || counts[p] > mostCopied
		name, other := filepath.Base(own.Path), source.Path
		if rel, err := filepath.Rel(filepath.Dir(own.Path), source.Path); err == nil {
			other = filepath.ToSlash(rel)
		}
		switch imports := agent.Of(p.agent).Instructions.Imports; {
		case imports:
			link.Advice = fmt.Sprintf("%s can import %s: add the line `@%s` to it, and delete what both say.", name, other, other)
		case link.Instead:
			link.Advice = fmt.Sprintf("%s can be a symbolic link to %s, once what only it says has been moved there.", name, other)
		default:
			continue
		}
		links = append(links, link)
	}
	return links
}

func (f *File) isCopyOf(source *File) bool {
	shared := 0
	for _, s := range f.said.said {
		if source.said.texts[s.Text] {
			shared++
		}
	}
	return shared >= documentStatements && float64(shared) >= sharedPart*float64(len(f.said.said))
}

// copied returns the drift that a sync copies, each for the agents that it copies it for.
func copied(drift []Drift, links []Link) (all []Drift) {
	for _, d := range drift {
		d.Lacks = slices.DeleteFunc(slices.Clone(d.Lacks), func(name model.Source) bool {
			return slices.ContainsFunc(links, func(l Link) bool {
				return l.Instead && (l.Agent == name && l.Source == d.Path || l.copies && l.Path == d.Path)
			})
		})
		if d.Conflict == nil && len(d.Lacks) > 0 {
			all = append(all, d)
		}
	}
	return all
}

// Copied returns the drift that a sync would copy: none that is in conflict, or that a link serves better.
func (m *Memory) Copied() []Drift { return copied(m.Drift, m.Links) }
