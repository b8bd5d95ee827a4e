package search

import (
	"context"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/model"
)

const (
	// reach is how many events around a hit are read for its request and its
	// outcome. Nine in ten real turns are shorter.
	reach = 150
	// pageSize is about as many events as one block of the index tells of, so
	// that the places of a usual session are read at once.
	pageSize = 600
)

// A place is where in a session something was found.
type place struct {
	*index.Strand
	n     int
	role  index.Role // of a passage
	bulk  string     // or the input or output that matched
	input bool
}

// A pager loads the events around places, and keeps them.
type pager struct {
	m     *corpus
	pages []page
}

type page struct {
	strand *index.Strand
	first  int
	*model.Thread
}

// around returns a stretch of the place's thread that reaches well beyond it.
func (p *pager) around(ctx context.Context, at *place) (*model.Thread, error) {
	first := at.n - at.n%pageSize
	for _, have := range p.pages {
		if have.strand == at.Strand && have.first == first && have.Event(at.n) != nil {
			return have.Thread, nil
		}
	}
	t, err := p.m.around(ctx, at, first-reach, first+pageSize+reach)
	if err == nil {
		p.pages = append(p.pages, page{at.Strand, first, t})
	}
	return t, err
}

func (p *pager) event(ctx context.Context, at *place) (*model.Event, error) {
	t, err := p.around(ctx, at)
	if err != nil {
		return nil, err
	}
	if e := t.Event(at.n); e != nil {
		return e, nil
	}
	return &model.Event{N: at.n}, nil
}
