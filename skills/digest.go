package skills

import (
	"slices"

	"github.com/agent-history/agent-history/internal/base/pack"
	"github.com/agent-history/agent-history/model"
)

// digestName is the name under which the index keeps a session's episodes. It
// keeps them for this build of the program alone, so the encoding is free to change.
const digestName = "episodes"

func encode(episodes []*episode) []byte {
	c := codec{Codec: new(pack.Codec)}
	pack.List(c.Codec, &episodes, c.episode)
	return c.Bytes()
}

func decode(data []byte, s *model.Session, moves *repertoire) (episodes []*episode, ok bool) {
	c := codec{pack.Reader(data), s, moves}
	pack.List(c.Codec, &episodes, c.episode)
	return episodes, !c.Failed()
}

// A codec writes or reads the episodes of a session, before they are linked and mined.
type codec struct {
	*pack.Codec
	session *model.Session
	moves   *repertoire
}

func (c codec) episode(p **episode) {
	if c.Reading() {
		*p = &episode{session: c.session}
	}
	e := *p
	pack.Numbers(c.Codec, &e.first, &e.last, &e.calls, &e.failures)
	c.Time(&e.time)
	c.Strings(&e.request)
	c.Bools(&e.worked, &e.borrows)
	pack.List(c.Codec, &e.asks, func(a **ask) {
		if c.Reading() {
			*a = &ask{episode: e}
		}
		c.Strings(&(*a).text, &(*a).verb)
		pack.List(c.Codec, &(*a).words, func(w *word) { c.Strings(&w.stem, &w.text) })
	})
	pack.List(c.Codec, &e.messages, func(m *message) {
		pack.Numbers(c.Codec, &m.event)
		c.Strings(&m.text)
		c.Bools(&m.declining)
	})
	pack.List(c.Codec, &e.uses, func(u *use) { c.Strings(&u.skill, (*string)(&u.way)) })
	pack.List(c.Codec, &e.moves, c.move)
	pack.List(c.Codec, &e.steps, func(s *step) {
		place := slices.Index(e.moves, s.move)
		pack.Numbers(c.Codec, &place)
		c.Bools(&s.failed)
		if c.Require(0 <= place && place < len(e.moves)) {
			s.move = e.moves[place]
		}
	})
}

func (c codec) move(m **move) {
	var name string
	if !c.Reading() {
		name = (*m).name
	}
	if c.Strings(&name); c.Reading() {
		*m = c.moves.move(name)
	}
}
