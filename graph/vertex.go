package graph

import (
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// An identity tells nodes apart: errors by their signature, and paths also by
// their project's key.
type identity struct {
	kind Kind
	key  string
}

// A vertex is a node as one event shows it.
type vertex struct {
	Node
	id   identity
	text string // what a query is compared with
	at   int
	// wording is a command as it was written, if that is short.
	wording string
}

func newVertex(kind Kind, name string, e *model.Event) vertex {
	return vertex{Node: Node{Kind: kind, Name: name}, id: identity{kind, name}, text: name, at: e.N}
}

func errorVertex(e *model.Event) vertex {
	v := newVertex(Error, e.Call.Cause, e)
	if location, _, _ := strings.Cut(v.Name, " "); strings.HasSuffix(location, ":") && strings.Count(location, ":") > 1 {
		v.Name = v.Name[strings.LastIndexByte(location, '/')+1:] // its folders only take up room
	}
	v.id.key = formOf(e.Call.Cause)
	v.text = v.Name
	return v
}

// callVertex returns the command or the MCP tool that e calls. Other calls are
// no nodes, nor is a command that merely looks around, unless it fails.
func callVertex(e *model.Event) (v vertex, ok bool) {
	switch c := e.Call; {
	case c == nil || e.Echo || c.Outcome == model.Rejected || c.Outcome == model.Cancelled:
	case c.Action == model.MCP:
		return newVertex(API, c.Name, e), true
	case c.Action == model.Shell && len(c.Steps) > 0 && (c.Outcome == model.Failed || work.Acts(c)):
		main := shell.Command{Signature: c.Steps[0], Text: c.Command}
		if len(c.Steps) > 1 || strings.ContainsAny(c.Command, "|>&;") { // a plain command needs no parsing
			if commands := work.MainCommands(shell.Parse(c.Command)); len(commands) > 0 {
				main = commands[len(commands)-1]
			}
		}
		return commandVertex(main, e), main.Signature != ""
	}
	return v, false
}

func commandVertex(c shell.Command, e *model.Event) vertex {
	v := newVertex(Command, c.Signature, e)
	if short := 60; len(c.Text) <= short { // longer ones carry prose
		v.text += " " + c.Text
	}
	v.wording = shortWording(c.Text)
	return v
}

// shortWording returns a command if it fits into a row, and otherwise "".
func shortWording(text string) string {
	if len(text) > nameSize || strings.Contains(text, "\n") {
		return ""
	}
	return text
}

func addVertices(list []vertex, more ...vertex) []vertex {
	for _, v := range more {
		if !slices.ContainsFunc(list, func(have vertex) bool { return have.id == v.id }) {
			list = append(list, v)
		}
	}
	return list
}
