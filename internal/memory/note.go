package memory

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/project"
)

// A NoteType says what a note is about.
type NoteType string

// The types of note.
const (
	Fact       NoteType = "fact"
	Decision   NoteType = "decision"
	Task       NoteType = "task"
	Blocker    NoteType = "blocker"
	Summary    NoteType = "summary"
	RepoMap    NoteType = "repo_map"
	Assumption NoteType = "assumption"
	Failure    NoteType = "failure"
	Question   NoteType = "question"
)

// NoteTypes lists every type of note.
func NoteTypes() []NoteType {
	return []NoteType{Fact, Decision, Task, Blocker, Summary, RepoMap, Assumption, Failure, Question}
}

// Actionable reports whether a note of this type stays open until it is done.
func (t NoteType) Actionable() bool { return t == Task || t == Blocker || t == Question }

// A Scope says where a note holds.
type Scope string

// The scopes.
const (
	GlobalScope  Scope = "global"
	ProjectScope Scope = "project"
	BranchScope  Scope = "branch"
	TaskScope    Scope = "task"
	FileScope    Scope = "file"
)

// Scopes lists every scope, widest first.
func Scopes() []Scope { return []Scope{GlobalScope, ProjectScope, BranchScope, TaskScope, FileScope} }

// DefaultConfidence leaves room for a note that its author is sure of.
const DefaultConfidence = 0.8

// A Note is one thing worth knowing later.
type Note struct {
	Meta                // Branch is the branch of BranchScope
	Type       NoteType `json:"type"`
	Scope      Scope    `json:"scope"`
	Task       string   `json:"task,omitempty"` // the name of the task of TaskScope
	Path       string   `json:"file,omitempty"` // the file of FileScope, from the project's root
	Text       string   `json:"text"`
	Confidence float64  `json:"confidence"` // 0 to 1
	Pinned     bool     `json:"pinned"`
	Supersedes string   `json:"supersedes,omitempty"` // the id of the note that this one replaces
}

// Kind returns KindNote.
func (*Note) Kind() Kind { return KindNote }

func (n *Note) vet(v *vetter) {
	vetChoice(v, "type", n.Type, NoteTypes())
	vetChoice(v, "scope", n.Scope, Scopes())
	v.text("text", &n.Text)
	v.required("text", n.Text)
	v.text("task", &n.Task)
	v.text("file", &n.Path)
	if n.Scope != GlobalScope {
		v.required("project_key", n.ProjectKey)
	}
	if n.Scope != GlobalScope && n.Scope != ProjectScope && n.Target() == "" {
		v.refuse(fail.New(fail.Usage, "a note of scope %s needs a %[1]s", n.Scope).Try("name the %s, or use the scope project", n.Scope))
	}
	if !(0 <= n.Confidence && n.Confidence <= 1) { // NaN fails too
		v.refuse(fail.New(fail.Usage, "confidence is %g, and must be from 0 to 1", n.Confidence))
	}
	if n.Supersedes != "" {
		v.id("supersedes", n.Supersedes)
	}
}

// Target returns the branch, task or file that n's scope names, if any.
func (n *Note) Target() string {
	switch n.Scope {
	case BranchScope:
		return n.Branch
	case TaskScope:
		return n.Task
	case FileScope:
		return n.Path
	default:
		return ""
	}
}

// notesOf keeps the user's notes, or changes, that hold in p.
func notesOf(p project.Project, kind Kind) filter {
	f := ofKind(kind).own().in(p)
	f.orGlobal = true
	return f
}

// home returns the project that n and the changes to it are kept under.
func (n *Note) home(p project.Project) project.Project {
	if n.Scope == GlobalScope {
		return project.Project{}
	}
	return p
}

// SaveNote appends n to the notes of p. n.Supersedes may be a prefix. Without a
// type or scope, n takes those of the note that it supersedes, or else is a fact
// of the narrowest scope that it names. Saving an open note again revives it
// instead of adding a copy.
func (s *Store) SaveNote(ctx context.Context, p project.Project, n Note) (NoteState, error) {
	if err := s.CheckActive(ctx, p); err != nil {
		return NoteState{}, err
	}
	n.Scope = cmp.Or(n.Scope, impliedScope(n))
	if n.Supersedes != "" {
		old, err := s.Note(ctx, p, n.Supersedes)
		if err != nil {
			return NoteState{}, fmt.Errorf("supersedes: %w", err)
		}
		n.inheritFrom(old.Note)
	}
	n.Type, n.Scope = cmp.Or(n.Type, Fact), cmp.Or(n.Scope, ProjectScope)
	n.ID, n.ProjectKey = cmp.Or(n.ID, newID()), p.Key
	if err := s.vet(&n); err != nil { // now, to compare masked text with masked text
		return NoteState{}, err
	}
	duplicateOf, err := s.duplicateOf(ctx, p, n)
	switch {
	case err != nil:
		return NoteState{}, err
	case duplicateOf != nil && n.Pinned && !duplicateOf.Pinned:
		return s.ChangeNote(ctx, p, Change{Meta: Meta{Agent: n.Agent}, Note: duplicateOf.ID, Action: Pin})
	case duplicateOf != nil:
		return s.ChangeNote(ctx, p, Change{Meta: Meta{Agent: n.Agent}, Note: duplicateOf.ID, Action: use})
	}
	if err := s.append(ctx, n.home(p), &n); err != nil {
		return NoteState{}, err
	}
	return s.Note(context.WithoutCancel(ctx), p, n.ID)
}

func impliedScope(n Note) Scope {
	switch {
	case n.Path != "":
		return FileScope
	case n.Task != "":
		return TaskScope
	}
	return ""
}

// inheritFrom makes n the successor of old, whose place it takes.
func (n *Note) inheritFrom(old Note) {
	n.Supersedes, n.Type, n.Pinned = old.ID, cmp.Or(n.Type, old.Type), n.Pinned || old.Pinned
	if n.Scope == "" {
		n.Scope, n.Task, n.Path = old.Scope, old.Task, old.Path
		if old.Scope == BranchScope {
			n.Branch = old.Branch
		}
	}
}

// duplicateOf returns the open note that says what n says, or nil.
func (s *Store) duplicateOf(ctx context.Context, p project.Project, n Note) (*NoteState, error) {
	if n.Supersedes != "" {
		return nil, nil
	}
	notes, err := s.states(ctx, p)
	for _, o := range notes {
		samePlace := o.Scope == n.Scope && o.Target() == n.Target()
		sameContent := o.Type == n.Type && o.Confidence == n.Confidence && strings.EqualFold(o.Text, n.Text)
		if o.Status.Open() && samePlace && sameContent {
			return &o, nil
		}
	}
	return nil, err
}
