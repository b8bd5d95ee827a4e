package handoff

import (
	"cmp"
	"slices"

	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/internal/work/speech"
	"github.com/agent-history/agent-history/model"
)

const (
	// A message of longMessage bytes or more is often pasted, in prose that
	// nothing tells from the user's own.
	longMessage = 600
	// longBudget bounds the bytes of long messages that are read, newest first.
	// It is a few milliseconds' worth, and more than most sessions have.
	longBudget = 100 << 10
)

// userMessages returns those that may state constraints, newest first. Buried are
// the long ones other than the first.
func userMessages(steps []work.Step) (certain, buried []*model.Event) {
	budget := longBudget
	for i := range slices.Backward(steps) {
		e := steps[i].Event
		if e.Kind != model.User || e.Via == model.Answer {
			continue
		}
		if !isBuried(e) {
			certain = append(certain, e)
		} else if budget -= len(e.Text); budget >= 0 {
			buried = append(buried, e)
		}
	}
	return certain, buried
}

func isBuried(e *model.Event) bool { return len(e.Text) >= longMessage && e.Turn > 1 }

type constraint struct {
	Quote
	said   speech.Constraint
	buried bool // in a long message, which may be pasted
	aside  bool // a small part of a later message
	amid   bool // one of many sentences, of which the reader sees no other
}

// isDoubtful reports whether c may be a part of one task, or not the user's at all.
func (c *constraint) isDoubtful() bool {
	weak := c.buried && c.said.Force < speech.Rule || c.aside && c.said.Force == speech.Preference
	return weak || c.said.OfTheTask() || (c.amid || c.aside) && c.said.RefersBack()
}

// compare ranks by force, and then oldest first: the early constraint is the one
// that a summary loses.
func (c *constraint) compare(other *constraint) int {
	return cmp.Or(cmp.Compare(other.said.Force, c.said.Force), cmp.Compare(c.Message, other.Message))
}

func (f *Facts) addConstraints(s *work.Session) {
	for _, c := range constraintsOf(s.Steps, f.Request) {
		f.Constraints = append(f.Constraints, c.Quote)
		if !c.isDoubtful() && !f.Request.repeats(c.Quote) {
			f.standing = append(f.standing, c.Quote)
		}
	}
}

// constraintsOf puts the buried constraints last, as the least certain. It reads
// no further than it takes to fill the list.
func constraintsOf(steps []work.Step, last *Request) (list []*constraint) {
	certain, buried := userMessages(steps)
	var permissions []permission
	for _, messages := range [][]*model.Event{certain, buried} {
		stated, permitted := statedIn(messages, last)
		permissions = append(permissions, permitted...)
		for _, c := range stated {
			if slices.ContainsFunc(list, func(have *constraint) bool { return have.Text == c.Text }) || !c.holds(permissions) {
				continue
			}
			if list = append(list, c); len(list) == listed {
				return list
			}
		}
	}
	return list
}

type permission struct {
	speech.Permission
	model.Pointer
}

// statedIn ranks the constraints of messages, lifted or not, and lists their permissions.
// It trusts no long message, which may be pasted, to lift a constraint.
func statedIn(messages []*model.Event, last *Request) (found []*constraint, permissions []permission) {
	var reader speech.Reader
	for _, m := range messages {
		at, long := model.Pointer{Message: m.N}, len(m.Text) >= longMessage
		note := func(s *speech.Statement) {
			if p, ok := s.Permission(); ok {
				permissions = append(permissions, permission{p, at})
			}
		}
		text := work.Spoken(m)
		shortDocument := !long && speech.IsDocument(text)
		for s := range reader.Statements(text) {
			if c, ok := s.Constraint(); ok && (!c.OneTurn || last == nil || m.N >= last.Message) {
				q := Quote{Pointer: at, Text: c.Text}
				if m.Via == model.Declining {
					q.Note = whileDeclining
				}
				found = append(found, &constraint{q, c, isBuried(m), m.Turn > 1 && len(m.Text) > 2*len(c.Text), long})
			}
			if !long && !shortDocument {
				note(s)
			}
		}
		if shortDocument { // it may permit something in any section
			for s := range reader.AllStatements(text) {
				note(s)
			}
		}
	}
	slices.SortStableFunc(found, (*constraint).compare)
	return found, permissions
}

// holds reports whether no later word of the user lifts c. It notes
// the first that eases it.
func (c *constraint) holds(newestFirst []permission) bool {
	bearing := c.said.Lifting()
	for _, p := range newestFirst {
		if p.Message <= c.Message {
			break
		}
		eases, lifts := bearing(p.Permission)
		if lifts {
			return false
		}
		if eases {
			c.Note = "but see " + terminal.Cite(p.Pointer)
		}
	}
	return true
}
