package graph

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/blame"
	"github.com/agent-history/agent-history/model"
)

// A Span is the lines of a file from one number to another, both included.
type Span = blame.Span

// A Fate says what has become of the lines that an edit wrote.
type Fate struct {
	State   string    `json:"state"`   // "kept", "changed" or "reverted"
	Written int       `json:"written"` // lines that are long enough to tell apart
	Gone    int       `json:"gone"`    // of those, the ones that the file no longer has
	By      *Evidence `json:"by"`      // the edit that removed some; nil if none is on record
}

// blameLines answers a request for lines or for a commit.
func blameLines(ctx context.Context, ix *index.Index, req BlameRequest, file *target, all []model.Session) (Blamed, error) {
	search := &blame.Search{
		Index: ix, Filter: req.Filter, Rel: file.rel, Root: req.Here.Root, GitEnv: req.GitEnv, Mask: req.Mask,
		Sessions: slices.DeleteFunc(slices.Clone(all), func(s model.Session) bool { return !file.concerns(&s) }),
	}
	if search.Mask == nil {
		search.Mask = func(text string) string { return text }
	}
	result := Blamed{Path: file.name}
	var answer blame.Answer
	var err error
	if req.Commit != "" {
		if req.Path == "" || result.Path == "." {
			result.Path = ""
		}
		answer, err = search.Commit(ctx, req.Commit, result.Path)
	} else {
		result.Lines = &req.Lines
		answer, err = search.Lines(ctx, file.name, req.Lines)
	}
	if errors.Is(err, blame.ErrNoText) {
		if req.LinesOnly {
			return result, nil
		}
		req.Lines = Span{}
		result, err = Blame(ctx, ix, req)
		result.Note = "The file is not there, and the edits on record don't give its lines. This is for the whole file."
		return result, err
	}
	if err != nil {
		return result, err
	}
	result.Text, result.Replayed = answer.Text, answer.Replayed
	result.Asked, result.Credited, result.Commit = answer.Asked, answer.Credited, commitOf(answer.Commit)
	return result, result.credit(answer.Findings, req.Max)
}

// credit adds the sessions that made the findings, first those that wrote the most lines.
func (b *Blamed) credit(findings []blame.Finding, most int) error {
	var bySession [][]*blame.Finding
	for i := range findings {
		f := &findings[i]
		at := slices.IndexFunc(bySession, func(group []*blame.Finding) bool { return group[0].Work == f.Work })
		if at < 0 {
			at, bySession = len(bySession), append(bySession, nil)
		}
		bySession[at] = append(bySession[at], f)
	}
	slices.SortStableFunc(bySession, func(a, b []*blame.Finding) int {
		return cmp.Or(countLines(b)-countLines(a), b[0].Edit.Time.Compare(a[0].Edit.Time))
	})
	if b.Sessions = len(bySession); most > 0 {
		bySession = bySession[:min(len(bySession), most)]
	}
	for _, group := range bySession {
		b.Results = append(b.Results, authorOf(group))
		if err := group[0].Work.Err(); err != nil {
			return err
		}
	}
	return nil
}

func countLines(findings []*blame.Finding) (n int) {
	for _, f := range findings {
		n += f.Filled()
	}
	return n
}

// authorOf tells one session's findings, each as a change.
func authorOf(findings []*blame.Finding) Author {
	slices.SortStableFunc(findings, func(a, b *blame.Finding) int { return a.Edit.At - b.Edit.At })
	w := findings[0].Work
	author := Author{Origin: originOf(w.Session, findings[len(findings)-1].Edit.Time)}
	for _, f := range findings {
		c := Change{
			Request: quoteRequest(w.RequestOf(f.Edit)), Paths: []string{f.Path}, Edits: []Pointer{f.Edit.Pointer()}, Time: f.Edit.Time,
			Commit: commitOf(f.Commit), Lines: blame.Spans(f.Lines), Moved: f.Moved, Fate: fateOf(f.Fate),
		}
		if said, sentence := f.Reason(); said != nil {
			c.Reason = &Quote{said.Pointer(), plain.Line(sentence, reasonSize)}
		}
		author.Changes = append(author.Changes, c)
	}
	return author
}

// reasonSize has room for a long sentence, in characters.
const reasonSize = 320

func fateOf(f blame.Fate) *Fate {
	fate := &Fate{State: "kept", Written: f.Written, Gone: f.Gone}
	switch {
	case f.Written == 0:
		return nil
	case f.Reverted:
		fate.State = "reverted"
	case f.Gone > 0:
		fate.State = "changed"
	}
	if f.By != nil {
		fate.By = &Evidence{f.ByWork.ID, f.ByWork.Source, f.By.Pointer()}
	}
	return fate
}
