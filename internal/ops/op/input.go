package op

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/model"
)

// An Input collects the arguments of one call. Every surface hands values over
// as text, so they are read the same way on each: 5, 5.0 and "5" are one number.
type Input struct {
	op        Op
	surface   app.Surface
	params    []Param
	given     map[string][]string // nil values stand for null
	maxTokens *int
}

// NewInput returns an input in which nothing is set yet.
func (op Op) NewInput(surface app.Surface) *Input {
	return &Input{op: op, surface: surface, params: op.Params(surface), given: map[string][]string{}}
}

// Params returns the arguments that can be set.
func (in *Input) Params() []Param { return in.params }

// Set gives an argument its value, or a list its values.
func (in *Input) Set(name string, values ...string) error {
	if name == budgetArg && in.surface != app.CLI {
		return in.setBudget(values)
	}
	p, known := in.Lookup(name)
	if !known {
		names := make([]string, len(in.params))
		for i, p := range in.params {
			names[i] = p.Name
		}
		return fail.New(fail.Usage, "%s has no argument %q", in.op.Name(), plain.Line(name, quoteLimit)).
			Try("its arguments are: %s", strings.Join(names, ", "))
	}
	earlier := in.given[p.Name]
	if !isBlank(earlier) && isBlank(values) {
		return nil // a model has left one of its names empty
	}
	if !isBlank(earlier) && !slices.Equal(earlier, values) {
		return fail.New(fail.Usage, "%s is given twice, with different values", p.Label()).Try("give it once")
	}
	in.given[p.Name] = values
	return nil
}

func isBlank(values []string) bool { return strings.TrimSpace(strings.Join(values, "")) == "" }

// Decode sets the arguments in a JSON object.
func (in *Input) Decode(object []byte) error {
	var members map[string]json.RawMessage
	if len(bytes.TrimSpace(object)) > 0 && json.Unmarshal(object, &members) != nil {
		return fail.New(fail.Usage, "the arguments of %s must be a JSON object", in.op.Name())
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		values, err := texts(members[name])
		if err != nil {
			return fail.New(fail.Usage, "%s: %w", plain.Line(name, quoteLimit), err)
		}
		if err := in.Set(name, values...); err != nil {
			return err
		}
	}
	return nil
}

// texts turns a JSON value into the words that a person would have typed.
func texts(value json.RawMessage) ([]string, error) {
	items := []json.RawMessage{value}
	switch value[0] {
	case 'n':
		return nil, nil
	case '[':
		items = nil
		if err := json.Unmarshal(value, &items); err != nil {
			return nil, err
		}
	}
	values := make([]string, len(items))
	for i, item := range items {
		switch item[0] {
		case '"':
			if err := json.Unmarshal(item, &values[i]); err != nil {
				return nil, err
			}
		case '{', '[', 'n':
			return nil, errors.New("give text, a number, true or false, or a list of those")
		default:
			values[i] = string(item)
		}
	}
	return values, nil
}

// Args returns the arguments' struct, with defaults for what was not given.
func (in *Input) Args() (any, error) {
	args := reflect.New(in.op.args).Elem()
	for _, field := range reflect.VisibleFields(in.op.args) {
		if field.Anonymous || !field.IsExported() {
			continue
		}
		// An argument that this surface lacks still has its default.
		p := paramOf(field, in.surface)
		values, given := in.given[p.Name]
		blank := isBlank(values)
		if blank && p.enforced() {
			return nil, in.missing(p)
		}
		hasNoBlank := p.Enum != nil || in.surface != app.CLI && p.Type != String && p.Type != List
		if blank && hasNoBlank {
			values = nil // models pass "" for what they mean to leave out
		}
		null := given && field.Type.Kind() == reflect.Pointer
		if values == nil && p.Default != "" && !null {
			values = p.defaults()
		}
		if values == nil {
			continue
		}
		if err := p.assign(args.FieldByIndex(field.Index), values); err != nil {
			return nil, fail.New(fail.Usage, "%s: %w", p.Label(), err)
		}
	}
	return args.Interface(), nil
}

// noteUnknownAgents warns of the names that a list of agents has dropped.
func (in *Input) noteUnknownAgents(a *app.App) {
	for _, p := range in.params {
		if p.field.Type != reflect.TypeFor[app.Sources]() {
			continue
		}
		for _, name := range agent.Split(strings.Join(unwrapList(in.given[p.Name]), ",")) {
			if name != "all" && !slices.Contains(model.Sources(), model.Source(name)) {
				a.Notef("%s: %.60q is no agent whose history is read, and was left out.", p.Label(), name)
			}
		}
	}
}

func (in *Input) missing(p Param) error {
	err := fail.New(fail.Usage, "%s is required", p.Label())
	if p.Help != "" {
		return err.Try("%s: %s", p.Label(), p.Help)
	}
	return err
}

func (p Param) assign(field reflect.Value, values []string) error {
	if field.Kind() == reflect.Pointer {
		field.Set(reflect.New(field.Type().Elem()))
		field = field.Elem()
	}
	if custom, ok := field.Addr().Interface().(encoding.TextUnmarshaler); ok {
		return custom.UnmarshalText([]byte(strings.Join(unwrapList(values), ",")))
	}
	if p.Type != List {
		if len(values) != 1 {
			return errors.New("give one value, not a list")
		}
		return p.parse(field, values[0])
	}
	if p.surface != app.CLI {
		values = unwrapList(values)
	}
	if p.Enum != nil {
		values = agent.Split(strings.Join(values, ",")) // many enums are of agents, whose titles have spaces
	}
	field.Set(reflect.MakeSlice(field.Type(), len(values), len(values)))
	for i, value := range values {
		if err := p.parse(field.Index(i), value); err != nil {
			return err
		}
	}
	return nil
}

// unwrapList undoes what some clients do to a list: send its JSON as a string.
func unwrapList(values []string) []string {
	var list []string
	if len(values) == 1 && strings.HasPrefix(values[0], "[") && json.Unmarshal([]byte(values[0]), &list) == nil {
		return list
	}
	return values
}

// quoteLimit is how much of a bad value a message repeats.
const quoteLimit = 60

func (p Param) parse(field reflect.Value, text string) error {
	word := strings.TrimSpace(text)
	refuse := func(want string) error { return fmt.Errorf("%q is not %s", plain.Line(text, quoteLimit), want) }
	if p.Enum != nil {
		i := slices.IndexFunc(p.Enum, func(allowed string) bool { return hasName(word, allowed) })
		if a, found := agent.Find(word); found && i < 0 {
			i = slices.Index(p.Enum, a.Name)
		}
		if i < 0 {
			return refuse("one of " + strings.Join(p.Enum, ", "))
		}
		text = p.Enum[i]
	}
	switch p.Type {
	case Boolean:
		on, err := strconv.ParseBool(word)
		if err != nil {
			return refuse("true or false")
		}
		field.SetBool(on)
	case Integer:
		n, ok := wholeNumber(word)
		if !ok {
			return refuse("a whole number, 0 or more")
		}
		field.SetInt(int64(n))
	case Number:
		x, err := strconv.ParseFloat(word, 64)
		if err != nil || x < 0 || math.IsNaN(x) || math.IsInf(x, 0) {
			return refuse("a number, 0 or more")
		}
		field.SetFloat(x)
	default:
		field.SetString(text)
	}
	return nil
}

// wholeNumber reads a count. One that is absurdly large means "all", and is
// lowered so that arithmetic on it cannot overflow.
func wholeNumber(text string) (int, bool) {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || x < 0 || x != math.Trunc(x) || math.IsInf(x, 0) {
		return 0, false
	}
	return int(min(x, math.MaxInt32)), true
}
