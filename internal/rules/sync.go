package rules

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/safefile"
	"github.com/agent-history/agent-history/internal/rules/instructions"
	"github.com/agent-history/agent-history/internal/text/markdown"
	"github.com/agent-history/agent-history/model"
)

// A Request says which rules go where.
type Request struct {
	Rules   []string       // none for the drift
	Targets []model.Source // none for the agents that have a file
	Scope   instructions.Scope
}

// A Sync is a planned change to instruction files.
type Sync struct {
	Scope   instructions.Scope `json:"scope"`
	Applied bool               `json:"applied"`
	Files   []Edit             `json:"files"`
	// Conflicts are the drift that is left out, since files disagree on it.
	Conflicts []Drift  `json:"conflicts"`
	Links     []Link   `json:"links"`
	Notes     []string `json:"notes"`
}

// An Edit is the part of a [Sync] that concerns one file.
type Edit struct {
	Path    string         `json:"path"`
	Agents  []model.Source `json:"agents"`
	Created bool           `json:"created"`
	Added   []string       `json:"added"` // empty if it has them all
	Diff    string         `json:"diff"`
	Backup  string         `json:"backup,omitempty"`

	change safefile.Change
}

// PlanSync works out a sync, and writes nothing. One file that cannot be edited
// safely fails it as a whole.
func PlanSync(ctx context.Context, l instructions.Layout, r Request) (Sync, error) {
	l = l.For(r.Targets)
	p := planner{layout: l, memory: read(l), Sync: Sync{Scope: r.Scope}}
	if r.Scope == instructions.Project {
		p.root = filepath.FromSlash(l.Project.Root)
		if info, err := os.Stat(p.root); err != nil || !info.IsDir() {
			return Sync{}, fail.New(fail.NotFound, "the project's folder %s does not exist", p.root).Try("give the path of a checkout as the project")
		}
	}
	agents := r.Targets
	if len(agents) == 0 {
		if agents = p.memory.equipped(r.Scope); len(agents) == 0 {
			p.notef("No agent has an instruction file in the %s scope yet. Name the targets to create theirs.", r.Scope)
		}
	}
	wanted, err := p.wanted(ctx, r.Rules, agents)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return Sync{}, err
	}
	if err := p.chooseFiles(agents); err != nil {
		return Sync{}, err
	}
	for i := range p.Files {
		if err := cmp.Or(p.fill(&p.Files[i], wanted), ctx.Err()); err != nil {
			return Sync{}, err
		}
	}
	return p.Sync, nil
}

// Apply writes the files, after copying each into the folder backups.
func (s *Sync) Apply(backups string) (err error) {
	for i := range s.Files {
		if s.Files[i].Backup, err = s.Files[i].change.Apply(backups); err != nil {
			return err
		}
	}
	s.Applied = true
	return nil
}

// Added returns the rules that the sync adds to any file.
func (s *Sync) Added() []string {
	var all []string
	for _, f := range s.Files {
		all = append(all, f.Added...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

type planner struct {
	Sync
	layout instructions.Layout
	memory Memory
	root   string // that no write may leave; empty for the user's files
}

func (p *planner) notef(format string, args ...any) {
	p.Notes = append(p.Notes, fmt.Sprintf(format, args...))
}

// wanted returns the given rules, or else the drift, each with who lacks it.
func (p *planner) wanted(ctx context.Context, given []string, agents []model.Source) ([]Drift, error) {
	var all []Drift
	if len(given) == 0 {
		drift := p.memory.drift(ctx, p.Scope, agents)
		p.Links = p.memory.links(drift)
		p.Conflicts = slices.DeleteFunc(slices.Clone(drift), func(d Drift) bool { return d.Conflict == nil })
		return copied(drift, p.Links), nil
	}
	written, known := p.memory.shared(ctx, p.Scope)
	for _, text := range given {
		rule, err := givenRule(text)
		if err != nil {
			return nil, err
		}
		for _, at := range known.conflicting(rule) {
			p.notef("%q contradicts %s:%d, which stays: %q", rule.Text, written[at].Path, written[at].Line, written[at].Text)
		}
		// A private file does not excuse the shared one, which others read too.
		lacks := slices.DeleteFunc(slices.Clone(agents), func(name model.Source) bool {
			return slices.ContainsFunc(p.memory.agent(name).Files, func(f File) bool { return f.shares(p.Scope) && f.said.says(rule) })
		})
		all = append(all, Drift{Located: Located{Statement: rule}, Lacks: lacks})
	}
	return all, nil
}

// givenRule makes one line of text, which opens no comment that would swallow
// the end marker.
func givenRule(text string) (Statement, error) {
	const longest = 2000 // characters: a page, and no rule
	text = strings.Join(strings.Fields(plain.Text(text)), " ")
	if line := markdown.Read(text); line.Kind == markdown.Item {
		text = line.Text
	}
	switch {
	case text == "":
		return Statement{}, fail.New(fail.Usage, "a rule is empty").Try("give its text, or give no rule to sync the drift")
	case len([]rune(text)) > longest:
		return Statement{}, fail.New(fail.Usage, "a rule is longer than %d characters", longest).Try("split it, or edit the file by hand")
	}
	return newStatement(strings.ReplaceAll(text, "<!--", "&lt;!--"), 0, true), nil
}

// chooseFiles gives each agent a file. Agents that read the same one share it,
// also through a link, and also if it is yet to be created.
func (p *planner) chooseFiles(agents []model.Source) error {
	layout := p.layout
	for _, source := range p.layout.Agents() {
		if !slices.Contains(agents, source) {
			continue
		}
		path := layout.Target(source, p.Scope)
		if path == "" {
			p.notef("%s has no file in the %s scope. Add the rules in its settings.", source, p.Scope)
			continue
		}
		layout = layout.With(path)
		c, err := safefile.Edit(p.root, path, func(old []byte) ([]byte, error) { return old, nil })
		if err != nil {
			return err
		}
		if !agent.IsDocument(c.Target) {
			return fail.New(fail.Refused, "%s is a link to a file that is no Markdown or text", path).Try("replace the link with a file")
		}
		if i := slices.IndexFunc(p.Files, func(e Edit) bool { return e.change.Target == c.Target }); i >= 0 {
			p.Files[i].Agents = append(p.Files[i].Agents, source)
		} else {
			p.Files = append(p.Files, Edit{Path: path, Agents: []model.Source{source}, change: c})
		}
	}
	return nil
}

// fill plans to add to a file the rules that any of its agents lacks.
func (p *planner) fill(e *Edit, wanted []Drift) (err error) {
	var missing []Statement
	for _, d := range wanted {
		if slices.ContainsFunc(e.Agents, func(a model.Source) bool { return slices.Contains(d.Lacks, a) }) {
			missing = append(missing, d.Statement)
		}
	}
	start := e.change.Old
	if !e.change.Existed && len(missing) > 0 {
		opening, notes := p.layout.Opening(e.Path)
		start, e.Created, p.Notes = []byte(opening), true, append(p.Notes, notes...)
	}
	e.change, err = safefile.Edit(p.root, e.Path, func(old []byte) (edited []byte, err error) {
		if !e.Created {
			start = old
		}
		edited, e.Added, err = addRules(start, missing)
		return edited, err
	})
	e.Diff = e.change.Diff()
	for _, source := range e.Agents {
		if limit := p.layout.Limit(source, p.Scope); limit > 0 && len(e.change.New) > limit {
			p.notef("%s reads only the first %d bytes of %s. Shorten it, or move the block up.", source, limit, e.Path)
		}
	}
	return err
}

// addRules appends to the block of a file the rules that it does not hold. The
// lines that are there stay, also those that a person has changed.
func addRules(file []byte, rules []Statement) (edited []byte, added []string, err error) {
	var managed safefile.Block
	content, found, err := managed.Read(file)
	if err != nil {
		return nil, nil, err
	}
	before := content
	if !found {
		before = string(file)
	}
	held, lines := parse(instructions.File{Text: content}).said, map[string]bool{}
	for line := range strings.SplitSeq(content, "\n") {
		lines[line] = true
	}
	for _, rule := range rules {
		if !lines["- "+rule.Text] && !held.says(rule) {
			added = append(added, rule.Text)
			held.add(rule)
		}
	}
	if len(added) == 0 {
		return file, nil, nil
	}
	if endsQualified(before) {
		heading := "## Shared rules\n\n"
		if endsQualified(before + "\n\n" + heading) {
			heading = heading[1:]
		}
		content += heading
	}
	edited, err = managed.Replace(file, content+"- "+strings.Join(added, "\n- ")+"\n")
	return edited, added, err
}

// endsQualified reports whether an item at the end of text would be read under a
// heading such as "Never" or "Python", which would turn or limit it.
func endsQualified(text string) bool {
	const probe = "one more item"
	all := statements(plain.Text(text) + "\n\n- " + probe)
	return len(all) > 0 && strings.HasSuffix(all[len(all)-1].Text, ": "+probe)
}
