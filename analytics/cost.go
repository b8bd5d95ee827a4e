package analytics

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/agent-history/agent-history/internal/base/price"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/model"
)

// A Cost is what some tokens would cost at list prices. In JSON it is a number
// of US dollars, or null if none of the tokens have a price.
type Cost struct {
	USD     float64
	Partial bool // some of the tokens have no price, and are not in USD
}

// Add returns c plus d.
func (c Cost) Add(d Cost) Cost { return Cost{c.USD + d.USD, c.Partial || d.Partial} }

// Unpriced reports whether there is no figure to show.
func (c Cost) Unpriced() bool { return c.Partial && c.USD == 0 }

// String writes "$12.30", "$12.30+" where a part has no price, or "unpriced".
func (c Cost) String() string {
	switch {
	case c.Unpriced():
		return "unpriced"
	case c.Partial:
		return terminal.Money(c.USD) + "+"
	}
	return terminal.Money(c.USD)
}

// MarshalJSON leaves out the digits that are only the noise of adding up.
func (c Cost) MarshalJSON() ([]byte, error) {
	if c.Unpriced() {
		return []byte("null"), nil
	}
	return strconv.AppendFloat(nil, math.Round(c.USD*1e9)/1e9, 'f', -1, 64), nil
}

// A Pricing says how far the money in a result can be trusted.
type Pricing struct {
	Date     string   `json:"date"`            // of the list prices
	Unpriced []string `json:"unpriced_models"` // used, but not in the cost
	// Floor says that the agent logged less output than the model wrote, so the
	// output tokens and the cost are lower bounds.
	Floor bool `json:"floor"`
	// Unmetered counts the sessions whose agent logged no usage at all.
	Unmetered int `json:"unmetered_sessions"`
}

// A meter gathers a [Pricing].
type meter struct {
	requests, stubs, unmetered int
	unpriced                   []string
}

const (
	// Many releases of Claude Code log a placeholder in place of the output
	// count: two thirds of real responses claim stubOutput tokens or fewer. No
	// tool call, and no text of stubBytes, is that short.
	stubOutput = 10
	stubBytes  = 200
	// One stub in so many requests makes the total a floor.
	stubRarity = 100

	unknownModel = "(unknown)"
)

func (m *meter) request(t *thread, r *request) {
	m.requests++
	if r.Tokens.Output <= stubOutput {
		if e := t.Event(r.At - 1); e != nil && (e.Call != nil || e.Kind != model.User && e.Size > stubBytes) {
			m.stubs++
		}
	}
	if r.rates == nil {
		m.lacks(r.Model)
	}
}

func (m *meter) lacks(id string) {
	if id = cmp.Or(id, unknownModel); !slices.Contains(m.unpriced, id) {
		m.unpriced = append(m.unpriced, strings.Clone(id))
	}
}

func (m *meter) add(other *meter) {
	m.requests += other.requests
	m.stubs += other.stubs
	m.unmetered += other.unmetered
	for _, id := range other.unpriced {
		m.lacks(id)
	}
}

func (m *meter) pricing() Pricing {
	return Pricing{
		Date:      price.Date,
		Unpriced:  slices.Sorted(slices.Values(m.unpriced)),
		Floor:     m.stubs > 0 && m.stubs*stubRarity >= m.requests,
		Unmetered: m.unmetered,
	}
}

// schedules remembers what a price table says about each model id.
type schedules struct {
	table price.Table
	found sync.Map
}

func (s *schedules) find(id string) price.Schedule {
	if schedule, ok := s.found.Load(id); ok {
		return schedule.(price.Schedule)
	}
	schedule := s.table.Find(id)
	s.found.Store(strings.Clone(id), schedule)
	return schedule
}
