// Package price says what a model request would cost at list prices.
//
// The prices are in prices.txt, which generate.py writes from a public list, and
// in unlisted.txt. A model may have several rows. "from" is the day (UTC) on which
// a row took effect, and "above" the prompt size beyond which it prices the whole
// request; the rows are ordered by both. A cache price of "-" is that of input.
//
// A model is priced only under its own name: an id may differ from the table's by
// a provider, a region, a snapshot's date, an effort of reasoning and its
// punctuation, but a new version is never taken for an old one.
package price

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/agent-history/agent-history/model"
)

var (
	//go:embed prices.txt
	listed string
	//go:embed unlisted.txt
	unlisted string
)

// Rates are US dollars per million tokens.
type Rates struct {
	Input, Output, CacheRead, CacheWrite, CacheWriteHour float64
}

// A Bill is the cost of each kind of token, in US dollars.
type Bill struct {
	Input      float64 `json:"input"`
	Output     float64 `json:"output"`
	CacheRead  float64 `json:"cache_read"`
	CacheWrite float64 `json:"cache_write"`
}

// Add returns b plus c.
func (b Bill) Add(c Bill) Bill {
	return Bill{b.Input + c.Input, b.Output + c.Output, b.CacheRead + c.CacheRead, b.CacheWrite + c.CacheWrite}
}

// Total returns the sum of the parts.
func (b Bill) Total() float64 { return b.Input + b.Output + b.CacheRead + b.CacheWrite }

// Of returns the cost of some tokens at a rate.
func Of(tokens int64, rate float64) float64 { return float64(tokens) * rate / 1e6 }

// Bill prices a request.
func (r *Rates) Bill(u *model.Usage) Bill {
	hour := min(u.CacheWriteHour, u.Tokens.CacheWrite)
	return Bill{
		Input:      Of(u.Tokens.Input, r.Input),
		Output:     Of(u.Tokens.Output, r.Output),
		CacheRead:  Of(u.Tokens.CacheRead, r.CacheRead),
		CacheWrite: Of(u.Tokens.CacheWrite-hour, r.CacheWrite) + Of(hour, r.CacheWriteHour),
	}
}

// A Schedule is one model's prices over time and by size of prompt. It is empty
// for a model without a price.
type Schedule []row

type row struct {
	from  time.Time
	above int64
	Rates
}

// At returns the rates that apply to a request, or nil if there are none.
func (s Schedule) At(u *model.Usage) *Rates {
	for i := range slices.Backward(s) {
		if r := &s[i]; !u.Time.Before(r.from) && (r.above == 0 || u.Tokens.Context() > r.above) {
			return &r.Rates
		}
	}
	return nil
}

// An Override is the user's price for a model, in US dollars per million
// tokens. Input and Output are required. CacheRead and CacheWrite default to
// Input, and CacheWriteHour to CacheWrite.
type Override struct {
	Input          *float64 `toml:"input"`
	Output         *float64 `toml:"output"`
	CacheRead      *float64 `toml:"cache_read"`
	CacheWrite     *float64 `toml:"cache_write"`
	CacheWriteHour *float64 `toml:"cache_write_1h"`
}

func (o Override) rates() (Rates, error) {
	if o.Input == nil || o.Output == nil {
		return Rates{}, errors.New("input and output are both required")
	}
	write := cmp.Or(o.CacheWrite, o.Input)
	r := Rates{*o.Input, *o.Output, *cmp.Or(o.CacheRead, o.Input), *write, *cmp.Or(o.CacheWriteHour, write)}
	for _, rate := range []float64{r.Input, r.Output, r.CacheRead, r.CacheWrite, r.CacheWriteHour} {
		if rate < 0 || math.IsNaN(rate) || math.IsInf(rate, 0) {
			return Rates{}, fmt.Errorf("%v is not an amount of money", rate)
		}
	}
	return r, nil
}

// A Table holds the list prices, and the user's own.
type Table struct{ own map[string]Schedule }

// New returns the table with some models' prices replaced or added.
func New(overrides map[string]Override) (Table, error) {
	t := Table{own: make(map[string]Schedule, len(overrides))}
	for _, id := range slices.Sorted(maps.Keys(overrides)) {
		rates, err := overrides[id].rates()
		if err != nil {
			return Table{}, fmt.Errorf("the price of %q: %w", id, err)
		}
		t.own[spelling(id)] = Schedule{{Rates: rates}}
	}
	return t, nil
}

// Find returns the prices of the model with this id. The user's come first.
func (t Table) Find(id string) Schedule {
	names := names(id)
	for _, prices := range []map[string]Schedule{t.own, list()} {
		for _, name := range names {
			if s, ok := prices[name]; ok {
				return s
			}
		}
	}
	return nil
}

var list = sync.OnceValue(func() map[string]Schedule {
	prices := parse(unlisted)
	maps.Copy(prices, parse(listed))
	return prices
})

// columns is how many stand before a row's names.
const columns = 7

func parse(table string) map[string]Schedule {
	prices := map[string]Schedule{}
	for line := range strings.Lines(table) {
		fields := strings.Fields(line)
		if len(fields) == 0 || fields[0] == "#" {
			continue
		}
		r, err := parseRow(fields[:columns])
		if err != nil {
			panic(fmt.Sprintf("the price in %q: %v", line, err)) // the files are constant
		}
		for _, name := range fields[columns:] {
			prices[spelling(name)] = append(prices[spelling(name)], r)
		}
	}
	return prices
}

// parseRow reads the columns before the names.
func parseRow(fields []string) (r row, err error) {
	var numbers [columns - 1]*float64
	if fields[0] != "-" {
		if r.from, err = time.Parse(time.DateOnly, fields[0]); err != nil {
			return r, err
		}
	}
	for i, field := range fields[1:] {
		if field == "-" {
			continue
		}
		n, err := strconv.ParseFloat(field, 64)
		if err != nil {
			return r, err
		}
		numbers[i] = &n
	}
	if numbers[0] != nil {
		r.above = int64(*numbers[0])
	}
	r.Rates, err = Override{numbers[1], numbers[2], numbers[3], numbers[4], numbers[5]}.rates()
	return r, err
}
