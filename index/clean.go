package index

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/redact"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/model"
)

const (
	// maxName bounds ids, names and paths: Linux's PATH_MAX.
	maxName = 4 << 10
	// maxCount is far above any count of tokens, and leaves room for sums.
	maxCount = 1 << 40
	// maxOutline bounds what a call adds to the outline, and so keeps its block
	// under maxBlock.
	maxOutline = maxBlock / 2
)

// ErrUnsound means that a transcript is none that the index could have given out.
var ErrUnsound = errors.New("the session is damaged")

// Clean makes a transcript fit to pass between machines, in either direction.
// It checks the structure, takes control characters and secrets out of every
// text, and sums the session up anew, so that nothing rests on a sender's word
// but the session's identity and project.
func Clean(t *model.Transcript, unmasked bool) error {
	c, from := cleaner{unmasked: unmasked}, t.Session
	c.id(from.ID)
	c.require(!strings.ContainsAny(from.ID, `/\`) && !strings.HasPrefix(from.ID, "-"), "its id looks like a path or a flag")
	c.require(isAgentName(from.Source), "the name of its agent is not a plain word")
	c.require(len(t.Threads) > 0 && t.Threads[0].Subagent == "", "it has no main thread")
	records := 0
	for i, thread := range t.Threads {
		if i > 0 {
			c.id(thread.Subagent)
			c.require(t.Threads[i-1].Subagent < thread.Subagent, "its subagents are out of order")
		}
		thread.Session = from.ID
		c.thread(thread)
		records += len(thread.Events) + len(thread.Usage)
	}
	c.require(records > 0, "it is empty")
	c.labels(&from.Project, &from.ProjectKey, &from.Root, &from.Owner, &from.Machine)
	c.require(from.Machine != "", "it names no machine")
	if c.err != nil {
		return c.err
	}
	s := Summarize(from.Source, t.Threads)
	s.Project, s.ProjectKey, s.Root, s.Owner, s.Machine = from.Project, from.ProjectKey, from.Root, from.Owner, from.Machine
	t.Session = s
	return nil
}

// isAgentName reports whether any release could have an agent of that name. One
// that this release does not know is no damage.
func isAgentName(s model.Source) bool {
	const letters, longest = "abcdefghijklmnopqrstuvwxyz", 64
	startsWithLetter := s != "" && strings.Contains(letters, string(s[:1]))
	return startsWithLetter && len(s) <= longest && strings.Trim(string(s), letters+"0123456789-_.") == ""
}

// A cleaner keeps the first fault that it finds.
type cleaner struct {
	unmasked bool
	changed  bool // some text
	err      error
}

func (c *cleaner) require(ok bool, fault string) {
	if !ok && c.err == nil {
		c.err = fmt.Errorf("%w: %s", ErrUnsound, fault)
	}
}

// text cleans *s, and reports whether that changed it.
func (c *cleaner) text(s *string) bool {
	was := *s
	*s = redact.Clean(*s, !c.unmasked)
	c.changed = c.changed || *s != was
	return *s != was
}

// labels cleans fields of one line.
func (c *cleaner) labels(fields ...*string) {
	for _, s := range fields {
		c.text(s)
		*s = strings.ReplaceAll(cut(*s, maxName), "\n", " ")
	}
}

func (c *cleaner) id(id string) {
	c.require(id != "" && len(id) <= maxName && id == plain.Text(id) && !strings.ContainsAny(id, "\n\t"), "an id is empty, too long or not printable")
}

func (c *cleaner) time(t *time.Time) {
	if *t = t.Truncate(time.Millisecond).UTC(); t.Unix() <= 0 || t.Year() > 9999 {
		*t = time.Time{}
	}
}

func (c *cleaner) thread(t *model.Thread) {
	c.labels(&t.Info.CWD, &t.Info.Remote, &t.Info.Branch, &t.Info.Model, &t.Info.Title, &t.Info.Parent)
	c.labels(&t.Info.Planner, &t.Info.Plan, &t.Info.PullRequest)
	c.require(0 <= t.Inherited && t.Inherited <= len(t.Events), "it inherits more events than it has")
	turn := 0
	for n := range t.Events {
		e := &t.Events[n]
		c.require(e.N == n, "its events are not numbered in order")
		if e.IsPrompt() {
			turn++
		}
		e.Turn = turn
		c.event(e)
	}
	for i := range t.Usage {
		u := &t.Usage[i]
		c.require(0 <= u.At && u.At <= len(t.Events), "a request is placed outside its thread")
		for _, n := range [...]int64{u.Tokens.Input, u.Tokens.Output, u.Tokens.CacheRead, u.Tokens.CacheWrite, u.CacheWriteHour, u.Window} {
			c.require(0 <= n && n < maxCount, "a count of tokens is out of range")
		}
		c.labels(&u.Model, &u.Branch)
		c.time(&u.Time)
	}
}

// CleanEvents is [Clean] for a stretch of a thread.
func CleanEvents(events []model.Event) error {
	var c cleaner
	for i := range events {
		c.require(events[i].N == events[0].N+i, "its events are not numbered in order")
		c.event(&events[i])
	}
	return c.err
}

func (c *cleaner) event(e *model.Event) {
	c.require(slices.Contains(model.Kinds(), e.Kind), "an event is of an unknown kind")
	c.require((e.Kind == model.Tool) == (e.Call != nil), "an event and its call disagree")
	c.labels((*string)(&e.Via), &e.Skill)
	c.time(&e.Time)
	changed := c.text(&e.Text)
	e.Size = len(e.Text)
	if e.Call != nil {
		// A cause is cut from the output, and may hold part of a secret, which no
		// mask would know.
		if changed && e.Call.Cause != "" {
			e.Call.Cause = shell.Cause(e.Text)
		}
		c.call(e.Call)
	}
	if e.Choice != nil {
		c.text(&e.Choice.Question)
		c.text(&e.Choice.Answer)
	}
	if e.Todos != nil {
		for i := range e.Todos.Items {
			item := &e.Todos.Items[i]
			c.labels(&item.ID, (*string)(&item.Status))
			c.text(&item.Text)
		}
	}
}

func (c *cleaner) call(call *model.Call) {
	c.labels(&call.Name, (*string)(&call.Action), &call.Detail, (*string)(&call.Check), (*string)(&call.Outcome), &call.Cause, &call.Child)
	c.time(&call.Ended)
	c.text(&call.Input)
	c.require(len(call.Command) <= maxOutline, "a command is too long")
	if c.text(&call.Command) {
		call.Steps = shell.Parse(call.Command).Steps() // their words have lost what marked them as secret
	}
	for _, list := range [...][]string{call.Paths, call.Steps} {
		for i := range list {
			c.labels(&list[i])
		}
	}
}
