package memory

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/redact"
)

const (
	// MaxField bounds, in bytes, a field that a person or an agent writes.
	MaxField = 16 << 10

	// MaxBrief bounds text that the program composes. It is some ten times the
	// largest brief that a hook may deliver.
	MaxBrief = 128 << 10

	maxLabel = 4 << 10 // names and paths: Linux's PATH_MAX
	maxID    = 64
)

// A vetter checks and masks the fields of one entry, and keeps the first fault.
type vetter struct {
	mask bool
	err  error
}

// vet makes e fit to store, or names the field that is not. Every entry passes
// through here, whether it was saved, imported or pulled.
func (s *Store) vet(e Entry) error {
	v := &vetter{mask: !s.opts.Unmasked}
	m := e.Head()
	v.id("id", m.ID)
	v.label("project", &m.Project)
	v.label("project_key", &m.ProjectKey)
	v.label("root", &m.Root)
	v.label("branch", &m.Branch)
	v.clean("branch", &m.Branch, maxLabel) // as the index has it
	v.label("session_id", &m.Session)
	v.label("from_file", &m.File)
	v.label("owner", &m.Owner)
	v.label("machine", &m.Machine)
	if m.Commit != "" {
		v.id("commit", m.Commit)
	}
	v.text("agent", &m.Agent)
	m.Agent = AgentName(m.Agent)
	e.vet(v)
	return v.err
}

// Mask hides the secrets in an entry that is about to leave the machine, and may
// have been saved while masking was off. It does nothing if masking still is.
func (s *Store) Mask(e Entry) { e.vet(&vetter{mask: !s.opts.Unmasked}) }

func (v *vetter) refuse(err *fail.Error) {
	if v.err == nil {
		v.err = err
	}
}

// text vets what someone wrote. Line ends become LF.
func (v *vetter) text(name string, s *string) {
	*s = strings.TrimSpace(strings.ReplaceAll(strings.TrimPrefix(*s, "\uFEFF"), "\r\n", "\n"))
	v.size(name, *s, MaxField)
	v.printable(name, *s, "\n\t")
	v.clean(name, s, MaxField)
}

// composed vets text that the program put together from history. Nobody could
// correct a control character in it, so those are dropped rather than refused.
func (v *vetter) composed(name string, s *string) {
	v.size(name, *s, MaxBrief)
	v.clean(name, s, MaxBrief)
}

func (v *vetter) clean(name string, s *string, limit int) {
	*s = redact.Clean(*s, v.mask)
	if v.mask {
		v.size(name+", with its secrets masked,", *s, limit)
	}
}

// label vets a name or a path, which has to stay as it is to match later.
func (v *vetter) label(name string, s *string) {
	v.size(name, *s, maxLabel)
	v.printable(name, *s, "")
}

func (v *vetter) id(name, s string) {
	if s == "" || len(s) > maxID || strings.Trim(s, "0123456789abcdef") != "" {
		v.refuse(fail.New(fail.Usage, "%s is not a hexadecimal id", name))
	}
}

func (v *vetter) required(name, s string) {
	if s == "" {
		v.refuse(fail.New(fail.Usage, "%s is empty", name))
	}
}

func (v *vetter) size(name, s string, limit int) {
	if len(s) > limit {
		v.refuse(fail.New(fail.Usage, "%s is over the limit of %d KiB", name, limit>>10).
			Try("shorten it, and name files instead of quoting them; nothing was saved"))
	}
}

func (v *vetter) printable(name, s, allowed string) {
	if !utf8.ValidString(s) {
		v.refuse(fail.New(fail.Usage, "%s is not valid UTF-8", name).Try("convert it; nothing was saved"))
	}
	for i, r := range s {
		if unicode.IsControl(r) && !strings.ContainsRune(allowed, r) {
			v.refuse(fail.New(fail.Usage, "%s has a control character (%U at byte %d)", name, r, i).
				Try("remove it; nothing was saved"))
			return
		}
	}
}

// oneOf refuses a value that is not among the choices.
func oneOf[S ~string](name string, value S, choices []S) *fail.Error {
	if slices.Contains(choices, value) {
		return nil
	}
	words := make([]string, len(choices))
	for i, c := range choices {
		words[i] = string(c)
	}
	return fail.New(fail.Usage, "unknown %s %.40q", name, value).Try("use one of: %s", strings.Join(words, ", "))
}

func vetChoice[S ~string](v *vetter, name string, value S, choices []S) {
	if err := oneOf(name, value, choices); err != nil {
		v.refuse(err)
	}
}
