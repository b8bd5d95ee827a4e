package adapters

import (
	"path"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/base/redact"
	"github.com/agent-history/agent-history/model"
)

// maxLabel bounds the fields that are shown on one line.
const maxLabel = 200

// clean is the one way in for text.
func (r *Recorder) clean(s string) string { return redact.Clean(s, !r.opts.Unmasked) }

// Storable returns text from a transcript as an adapter may keep it in its state.
func (r *Recorder) Storable(s string) string { return strings.Clone(r.clean(s)) }

// cleanInfo also copies the strings, which would otherwise pin their lines.
func (r *Recorder) cleanInfo(info model.Info) model.Info {
	for _, field := range []*string{
		&info.CWD, &info.Remote, &info.Branch, &info.Model, &info.Title, &info.Parent, &info.Planner, &info.Plan, &info.PullRequest,
	} {
		*field = strings.Clone(r.clean(*field))
	}
	info.Title = plain.Line(info.Title, maxLabel)
	return info
}

func (r *Recorder) cleanCall(call *model.Call, cwd string) {
	call.Name = r.clean(call.Name)
	call.Command = strings.Clone(r.clean(call.Command))
	call.Detail = plain.Line(r.clean(call.Detail), maxLabel)
	call.Input = r.clean(call.Input)
	if call.Action == "" {
		call.Action = model.Other
	}
	var paths []string
	for _, p := range call.Paths {
		if p = Resolve(cwd, r.clean(p)); p != "" && !slices.Contains(paths, p) {
			paths = append(paths, p)
		}
	}
	call.Paths = paths
}

// cleanPlan also writes the list into the event's text, to be shown and found.
func (r *Recorder) cleanPlan(e *model.Event) {
	if e.Todos == nil {
		return
	}
	todos := model.Todos{Partial: e.Todos.Partial}
	var lines []string
	if e.Text != "" {
		lines = append(lines, e.Text)
	}
	for _, item := range e.Todos.Items {
		item.ID, item.Text = r.clean(item.ID), r.clean(item.Text)
		todos.Items = append(todos.Items, item)
		label := item.Text
		if label == "" {
			label = "#" + item.ID
		}
		if item.Status != "" {
			label = "[" + string(item.Status) + "] " + label
		}
		lines = append(lines, label)
	}
	e.Todos, e.Text = &todos, strings.Join(lines, "\n")
}

// cleanChoice also writes the choice into the event's text, unless it has no answer.
func (r *Recorder) cleanChoice(e *model.Event) {
	choice := *e.Choice
	choice.Question, choice.Answer = strings.TrimSpace(r.clean(choice.Question)), strings.TrimSpace(r.clean(choice.Answer))
	e.Choice, e.Text = &choice, choice.Answer
	if choice.Question != "" && choice.Answer != "" {
		e.Text = choice.String()
	}
}

// Resolve makes a path from a transcript absolute, with forward slashes. The
// transcript may come from another system, so the local rules do not apply.
func Resolve(dir, name string) string {
	if name == "" {
		return ""
	}
	if project.HasDrive(dir) || project.HasDrive(name) {
		dir, name = strings.ReplaceAll(dir, `\`, "/"), strings.ReplaceAll(name, `\`, "/")
	}
	if dir == "" || name[0] == '/' || name[0] == '~' || project.HasDrive(name) {
		return path.Clean(name)
	}
	return path.Join(dir, name)
}
