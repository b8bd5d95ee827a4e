package setup

import (
	"bytes"
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/regularfile"
	"github.com/agent-history/agent-history/internal/base/safefile"
)

// An Action is what happens to a file.
type Action string

// The actions.
const (
	Unchanged Action = "unchanged"
	Create    Action = "create"
	Update    Action = "update"
	Delete    Action = "delete"
	Keep      Action = "keep"   // it is the user's
	Refuse    Action = "refuse" // it cannot be read or written safely
)

// A File is one file of a plan.
type File struct {
	Path    string   `json:"path"`
	Clients []string `json:"clients"`
	Parts   []Part   `json:"parts"`
	Action  Action   `json:"action"`
	Reason  string   `json:"reason,omitempty"` // to keep or refuse it
	Backup  string   `json:"backup,omitempty"` // once it is applied
	Preview string   `json:"diff,omitempty"`   // in a dry run

	change  safefile.Change
	key     string // the path of its receipt
	receipt receipt
	known   bool  // it has one
	stay    []use // what is in it afterwards
	leave   []use
}

// Changes reports whether the file is to be written or deleted.
func (f File) Changes() bool { return f.Action == Create || f.Action == Update || f.Action == Delete }

// diff returns the change as a unified diff, with the user's secrets unmasked.
func (f File) diff() string {
	if !f.Changes() {
		return ""
	}
	return f.change.Diff()
}

// A Plan lists the files of some clients, and what is to happen to each.
type Plan []File

// Changes reports whether any file is to be written or deleted.
func (p Plan) Changes() bool { return slices.ContainsFunc(p, File.Changes) }

// Of returns the files of one client.
func (p Plan) Of(client string) Plan {
	return slices.DeleteFunc(slices.Clone(p), func(f File) bool { return !slices.Contains(f.Clients, client) })
}

// Connect plans to give clients all that the user has not declined. It writes nothing.
func (in *Installer) Connect(clients []Client) Plan {
	p := planner{Installer: in}
	for _, c := range clients {
		for _, u := range in.uses(c) {
			if u.Part != Hooks || in.Answer(c.HooksOffer()) != No {
				p.add(u, true)
			} else if _, ours := in.state.receipts[u.path]; ours {
				p.add(u, false)
			}
		}
	}
	return p.finish()
}

// Disconnect plans to take out all that clients were given, also in the other
// profiles that setup was run for. It writes nothing.
func (in *Installer) Disconnect(clients []Client) Plan {
	p := planner{Installer: in}
	for _, c := range clients {
		for _, u := range in.uses(c) {
			r, ours := in.state.receipts[u.path]
			if slices.ContainsFunc(r.Uses, u.same) || !ours && mentionsUs(u.path) {
				p.add(u, false)
			}
		}
		for _, path := range slices.Sorted(maps.Keys(in.state.receipts)) {
			for _, u := range in.state.receipts[path].Uses {
				if u.Client == c.Name {
					p.add(use{c.Name, u.Part, path, in.piece(c, u.Part, path)}, false)
				}
			}
		}
	}
	return p.finish()
}

// mentionsUs keeps a removal from complaining of files that hold nothing of ours.
func mentionsUs(path string) bool {
	file, _ := regularfile.ReadFile(path)
	return bytes.Contains(file, []byte(ourName))
}

type planner struct {
	*Installer
	files Plan
}

// add notes that a use is to stay in its file, or to leave it.
func (p *planner) add(u use, stay bool) {
	f := p.file(u.path)
	if !slices.Contains(f.Clients, u.Client) {
		f.Clients = append(f.Clients, u.Client)
	}
	if !slices.Contains(f.Parts, u.Part) {
		f.Parts = append(f.Parts, u.Part)
	}
	f.stay = slices.DeleteFunc(f.stay, u.same)
	if stay {
		f.stay = append(f.stay, u)
	} else if !slices.ContainsFunc(f.leave, u.same) {
		f.leave = append(f.leave, u)
	}
}

// file returns the plan's entry for a path. Links to one file share an entry,
// and so do the clients that were given the file in earlier runs.
func (p *planner) file(path string) *File {
	i := slices.IndexFunc(p.files, func(f File) bool { return f.Path == path || sameFile(f.Path, path) })
	if i >= 0 {
		return &p.files[i]
	}
	f := File{Path: path, key: path}
	for key, r := range p.state.receipts {
		if key == path || !f.known && sameFile(key, path) {
			f.key, f.receipt, f.known = key, r, true
		}
	}
	for _, c := range Clients() {
		for _, u := range f.receipt.Uses {
			if u.Client == c.Name {
				f.stay = append(f.stay, use{c.Name, u.Part, path, p.piece(c, u.Part, path)})
			}
		}
	}
	p.files = append(p.files, f)
	return &p.files[len(p.files)-1]
}

func (p *planner) finish() Plan {
	order := Names(Clients())
	for i := range p.files {
		f := &p.files[i]
		slices.SortStableFunc(f.stay, func(a, b use) int { return slices.Index(order, a.Client) - slices.Index(order, b.Client) })
		p.decide(f)
	}
	return p.files
}

// decide works out a file's change and action.
func (p *planner) decide(f *File) {
	was := origin{known: f.known}
	restorable := f.known && !f.receipt.Shared
	if f.receipt.Original != "" {
		var err error
		was.text, err = regularfile.ReadFile(filepath.Join(p.env.BackupDir(), f.receipt.Original))
		restorable = restorable && err == nil
	}
	var cause error
	change, err := safefile.Edit("", f.Path, func(old []byte) (edited []byte, _ error) {
		if len(f.stay) == 0 && restorable && digest(old) == f.receipt.Wrote {
			return was.text, nil
		}
		edited, cause = f.edit(old, was)
		return edited, cause
	})
	emptiesOurFile := change.Changes() && len(change.New) == 0 && f.receipt.Original == ""
	if err == nil && emptiesOurFile {
		change, err = safefile.Remove("", f.Path)
	}
	f.change = change
	switch {
	case cause != nil:
		f.fail(cause)
	case err != nil:
		f.fail(err)
	case !change.Changes():
		f.Action = Unchanged
	case change.Removes:
		f.Action = Delete
	case change.Existed:
		f.Action = Update
	default:
		f.Action = Create
	}
}

// edit takes out the parts that nobody uses any more, and puts in the others,
// each as its first client has it.
func (f *File) edit(file []byte, was origin) (_ []byte, err error) {
	done := func(uses []use, part Part) bool {
		return slices.ContainsFunc(uses, func(u use) bool { return u.Part == part })
	}
	for _, u := range slices.Backward(f.leave) {
		if len(file) > 0 && !done(f.stay, u.Part) && err == nil {
			file, err = u.piece.take(file, was)
		}
	}
	for i, u := range f.stay {
		if !done(f.stay[:i], u.Part) && err == nil {
			file, err = u.piece.put(file)
		}
	}
	return file, err
}

func (f *File) fail(err error) {
	f.Action, f.Reason = Refuse, fail.Explain(err)
	if _, ok := errors.AsType[kept](err); ok {
		f.Action = Keep
	}
}
