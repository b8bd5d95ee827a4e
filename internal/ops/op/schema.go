package op

import (
	"encoding/json"
	"reflect"
	"strings"

	"github.com/agent-history/agent-history/internal/app"
)

// A property is the JSON Schema of one argument. Agents pay for the schemas in
// every request, so whatever goes without saying is left out.
type property struct {
	Type        any        `json:"type,omitempty"` // a Type, or a list of them
	AnyOf       []property `json:"anyOf,omitempty"`
	Items       *property  `json:"items,omitempty"`
	Enum        []string   `json:"enum,omitempty"`
	Default     any        `json:"default,omitempty"`
	Description string     `json:"description,omitempty"`
}

// Schema returns the JSON Schema of the tool's arguments, in their order. A lean
// one has their common names, and one type for each.
func (op Op) Schema(lean bool) json.RawMessage {
	var members, required []string
	for _, p := range op.Params(app.MCP) {
		prop := p.property()
		if lean {
			p.Name = p.CommonName()
			if _, several := prop.Type.([]Type); several || prop.AnyOf != nil {
				prop.Type, prop.AnyOf = p.Type, nil
			}
		}
		members = append(members, compact(p.Name)+":"+compact(prop))
		if p.Required {
			required = append(required, p.Name)
		}
	}
	if op.Effect == ReadOnly {
		members = append(members, compact(budgetArg)+":"+compact(property{Type: Integer}))
	}
	schema := `{"type":"object","properties":{` + strings.Join(members, ",") + "}"
	if required != nil {
		schema += `,"required":` + compact(required)
	}
	return json.RawMessage(schema + "}")
}

func (p Param) property() property {
	if narrower := p.field.Tag.Get("type"); narrower != "" && p.Type == List {
		return property{Type: narrower, Description: p.Help}
	}
	prop := property{Type: p.Type, Enum: p.Enum, Description: p.Help}
	switch {
	case p.field.Type == reflect.TypeFor[app.Sources]() && p.field.Tag.Get("type") == "":
		prop.Type, prop.AnyOf = nil, []property{{Type: String}, {Type: List, Items: &property{Type: String}}}
	case p.Type == List:
		prop.Enum, prop.Items = nil, &property{Type: String, Enum: p.Enum}
	}
	if p.Nullable && prop.Enum == nil && (p.Type != List || p.Default == "") {
		prop.Type = []Type{p.Type, "null"}
	}
	switch {
	case p.Default == "":
		if p.Type == Boolean && !p.Nullable {
			prop.Default = false
		}
	case p.Type == String:
		prop.Default = p.Default
	case p.Type == List:
		prop.Default = p.defaults()
	default:
		prop.Default = json.RawMessage(p.Default)
	}
	return prop
}

// compact encodes part of a declaration. That fails only if a tag is wrong,
// which the tests of this package find.
func compact(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(data)
}
