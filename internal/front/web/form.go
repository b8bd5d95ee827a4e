package web

import (
	"context"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/analytics"
	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/ops"
	"github.com/agent-history/agent-history/model"
)

// loadForm prepares the filters. The projects come first, so that a bad date leaves the form whole.
func (v *view) loadForm() {
	if list := call(v, ops.ListProjects()); list != nil {
		v.projects = list.Projects
	}
	var err error
	v.period.from, v.period.to, err = v.site.app.Period(nil, v.Query.Get("since"), v.Query.Get("until"))
	v.fail(err)
}

// options are the form's filters, for [read]. They leave out teammates' sessions.
func (v *view) options(ctx context.Context, a *app.App) (*index.Index, analytics.Options, error) {
	sources, err := v.sources()
	if err != nil {
		return nil, analytics.Options{}, err
	}
	ix, o, err := a.ReviewOptions(ctx, sources, v.Query.Get("project"))
	o.Filter.Since, o.Filter.Until = v.period.from, v.period.to
	return ix, o, err
}

func (v *view) sources() (sources app.Sources, err error) {
	err = sources.UnmarshalText([]byte(v.Query.Get("source")))
	return sources, err
}

// A menu chooses the value of one parameter.
type menu struct {
	Name, Label string
	Options     []option
}

type option struct {
	Value, Text string
	Chosen      bool
}

// menu always shows what the address says, even if that is not among the options.
func (v *view) menu(name, label, all string, options []option) menu {
	m, given := menu{name, label, append([]option{{Text: all}}, options...)}, v.Query.Get(name)
	i := slices.IndexFunc(m.Options, func(o option) bool { return o.Value == given || strings.EqualFold(o.Text, given) })
	if i < 0 {
		i, m.Options = len(m.Options), append(m.Options, option{Value: given, Text: given})
	}
	m.Options[i].Chosen = true
	return m
}

func optionsOf[T ~string](names ...T) (options []option) {
	for _, name := range names {
		options = append(options, option{Value: string(name), Text: string(name)})
	}
	return options
}

// ProjectMenu lists the latest projects. One is named by its key too where another has its name.
func (v *view) ProjectMenu() menu {
	const most = 300
	owners := map[string]int{}
	for _, p := range v.projects {
		owners[p.Name]++
	}
	var options []option
	for _, p := range v.projects {
		if owners[p.Name] > 1 {
			p.Name += " · " + v.Format.Path(p.Key)
		}
		if p.Key != "" && (len(options) < most || p.Key == v.Query.Get("project")) {
			options = append(options, option{Value: p.Key, Text: p.Name})
		}
	}
	return v.menu("project", "Project", "All projects", options)
}

func (v *view) SourceMenu() menu {
	return v.menu("source", "Agent", "All agents", optionsOf(model.Sources()...))
}

func (v *view) KindMenu() menu {
	return v.menu("kind", "Kind of text", "Any text", optionsOf("user", "assistant", "command", "edit", "output", "error"))
}
