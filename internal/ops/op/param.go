package op

import (
	"cmp"
	"encoding"
	"reflect"
	"strings"

	"github.com/agent-history/agent-history/internal/app"
)

// A Type is the sort of value that an argument takes, by its name in JSON Schema.
type Type string

// The types. A List holds strings, and its flag repeats.
const (
	String  Type = "string"
	Boolean Type = "boolean"
	Integer Type = "integer"
	Number  Type = "number"
	List    Type = "array"
)

// A Param is one argument of an operation, as one surface knows it. The package
// comment explains the tags that it comes from.
type Param struct {
	Name     string // the flag, or the tool's argument
	Short    string
	Type     Type
	Help     string
	Default  string
	Enum     []string
	Required bool
	Nullable bool

	// The rest is for commands only.
	Positional string // the placeholder, such as "ID"; empty for a flag
	Variadic   bool
	Stdin      string
	Complete   string

	surface app.Surface
	field   reflect.StructField
}

// Params returns the arguments that the operation takes on a surface.
func (op Op) Params(surface app.Surface) []Param {
	var params []Param
	for _, field := range reflect.VisibleFields(op.args) {
		if field.Anonymous || !field.IsExported() {
			continue
		}
		if p := paramOf(field, surface); p.Name != "-" {
			params = append(params, p)
		}
	}
	return params
}

// paramOf reads a field's tags. A field that the surface lacks is named "-".
func paramOf(field reflect.StructField, surface app.Surface) Param {
	tag := field.Tag
	p := Param{Help: tag.Get("help"), Default: tag.Get("default"), surface: surface, field: field}
	p.Name, _, _ = strings.Cut(tag.Get("json"), ",")
	p.Type, p.Nullable = typeOf(field.Type)
	if enum := tag.Get("enum"); enum != "" {
		p.Enum = strings.Split(enum, ",")
	} else {
		p.Enum = choicesOf(field.Type)
	}
	arg, required := tag.Get("arg"), tag.Get("required")
	unbracketed := arg != "" && arg[0] != '['
	p.Required = required == "true" || required == "" && unbracketed

	if surface != app.CLI {
		p.Required = p.Required || required == "tool" || required == "schema"
		if value, differs := tag.Lookup("tooldefault"); differs {
			p.Default = value
		}
		p.Help = cmp.Or(tag.Get("toolhelp"), p.Help)
		if p.Help == "-" {
			p.Help = ""
		}
		return p
	}
	mustBeTyped := unbracketed && required != "false" && tag.Get("stdin") == ""
	p.Required = p.Required || required == "command" || mustBeTyped
	p.Positional, p.Variadic = strings.Trim(arg, "[]."), strings.Contains(arg, "...")
	if p.Name == "-" && arg != "" {
		p.Name = strings.ToLower(p.Positional)
	}
	p.Name = cmp.Or(tag.Get("flag"), strings.ReplaceAll(p.Name, "_", "-"))
	p.Name = p.CommonName()
	p.Short, p.Stdin, p.Complete = tag.Get("short"), tag.Get("stdin"), tag.Get("complete")
	switch {
	case p.Complete != "":
	case field.Type == reflect.TypeFor[app.Sources]():
		p.Complete = "source"
	case p.Name == "project":
		p.Complete = "project"
	}
	return p
}

// An Enum is a string type whose allowed values come from a table. It takes the
// place of an enum tag, alone, behind a pointer or in a list.
type Enum interface{ Choices() []string }

func choicesOf(t reflect.Type) []string {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	if enum, ok := reflect.TypeAssert[Enum](reflect.Zero(t)); ok {
		return enum.Choices()
	}
	return nil
}

func typeOf(t reflect.Type) (_ Type, nullable bool) {
	if t.Kind() == reflect.Pointer {
		t, nullable = t.Elem(), true
	}
	if reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()) {
		return String, nullable
	}
	switch t.Kind() {
	case reflect.String:
		return String, nullable
	case reflect.Bool:
		return Boolean, nullable
	case reflect.Int, reflect.Int64:
		return Integer, nullable
	case reflect.Float64:
		return Number, nullable
	case reflect.Slice:
		return List, true
	default:
		panic("op: an argument cannot be a " + t.String())
	}
}

// enforced reports whether a call without the argument is refused.
func (p Param) enforced() bool {
	onlyAdvised := p.surface != app.CLI && p.field.Tag.Get("required") == "schema"
	return p.Required && p.Name != "-" && !onlyAdvised
}

// Label names the argument as its caller wrote it, for messages.
func (p Param) Label() string {
	switch {
	case p.Positional != "":
		return p.Positional
	case p.surface == app.CLI:
		return "--" + p.Name
	}
	return p.Name
}

// Meaning returns the argument's help, also where a tool's schema leaves that out.
func (p Param) Meaning() string { return cmp.Or(p.Help, p.field.Tag.Get("help")) }

// Same reports whether p and q are one argument, perhaps on different surfaces.
func (p Param) Same(q Param) bool { return p.field.Name == q.field.Name }

// defaults returns the default as the values that a caller would give.
func (p Param) defaults() []string {
	if p.Type == List {
		return strings.Split(p.Default, ",")
	}
	return []string{p.Default}
}

// Value returns a nullable argument's value, or the zero value for null.
func Value[T any](nullable *T) (value T) {
	if nullable != nil {
		value = *nullable
	}
	return value
}
