package setup

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/base/jsonedit"
	"github.com/agent-history/agent-history/internal/shell"
)

// A handler is a hook in any of the JSON layouts, or a group of hooks.
type handler struct {
	Matcher    string    `json:"matcher,omitempty"`
	Type       string    `json:"type,omitempty"`
	Command    string    `json:"command,omitempty"`
	Args       []string  `json:"args,omitempty"`
	Bash       string    `json:"bash,omitempty"`
	PowerShell string    `json:"powershell,omitempty"`
	Timeout    int       `json:"timeout,omitempty"`
	TimeoutSec int       `json:"timeoutSec,omitempty"`
	Hooks      []handler `json:"hooks,omitempty"`
}

// line returns the command line that h runs.
func (h handler) line() string {
	if h.Args != nil {
		return shell.Quote(h.Command) + " " + strings.Join(h.Args, " ")
	}
	return cmp.Or(h.Command, h.Bash, h.PowerShell)
}

// A wired hook is one of ours, or the Python tool's, where it stands in a file.
type wired struct {
	hookCall
	handler
	item  []string // the path of its element in the event's list
	at    []string // the path of the handler: item, or in a group below it
	alone bool     // the element holds nothing else
}

// wiredIn returns the calls of an event's hook in the event's list.
func wiredIn(list []handler, e agent.Event, program string) (all []wired) {
	for i, element := range list {
		item := []string{"hooks", e.Name, strconv.Itoa(i)}
		add := func(h handler, at ...string) {
			if call, ok := parseHookCall(h.line(), program); ok && call.hook == e.Hook {
				h.Matcher = element.Matcher
				all = append(all, wired{call, h, item, slices.Concat(item, at), len(element.Hooks) <= 1})
			}
		}
		add(element)
		for j, h := range element.Hooks {
			add(h, "hooks", strconv.Itoa(j))
		}
	}
	return all
}

// hookEntries are our hooks in a JSON file. An entry is changed where it
// stands, and a new one goes last: Codex knows approved hooks by their position.
type hookEntries struct {
	agent.Hooks
	client  string
	program string
	shell   agent.Dialect
	bare    bool // a new hook is a program with arguments, which no shell reads
	answer  func(Offer) Answer
	// elsewhere are the lists of hooks in the client's other file of settings.
	elsewhere func(event string) []handler
}

func (in *Installer) hookEntries(c Client) hookEntries {
	h := hookEntries{Hooks: c.Hooks, client: c.Name, program: in.program, shell: agent.POSIX, answer: in.Answer}
	if in.env.OS == "windows" {
		h.shell = c.Hooks.Windows
		h.bare = h.TakesArgs && strings.HasPrefix(quoteProgram(agent.GitBash, in.program), "'")
	}
	h.elsewhere = func(event string) []handler { return inlineHooks(c.Path(in.env, c.Hooks.Trust), event) }
	return h
}

func (h hookEntries) find(file []byte, e agent.Event) ([]wired, error) {
	var elements []json.RawMessage
	if _, err := jsonedit.Get(file, []string{"hooks", e.Name}, &elements); err != nil {
		return nil, err
	}
	list := make([]handler, len(elements))
	for i, element := range elements {
		_ = json.Unmarshal(element, &list[i]) // other people's hooks may have any form
	}
	return wiredIn(list, e, h.program), nil
}

// An editing is a file under a series of edits, which stops at the first error.
type editing struct {
	file []byte
	err  error
}

func (ed *editing) do(edit func(file []byte) ([]byte, error)) {
	if ed.err == nil {
		ed.file, ed.err = edit(ed.file)
	}
}

func (ed *editing) set(value any, path []string, below ...string) {
	ed.do(func(file []byte) ([]byte, error) { return jsonedit.Set(file, slices.Concat(path, below), value) })
}

func (ed *editing) add(e agent.Event, element any) {
	ed.do(func(file []byte) ([]byte, error) { return jsonedit.Append(file, []string{"hooks", e.Name}, element) })
}

// drop deletes hooks, the last first so that the others keep their paths.
func (ed *editing) drop(hooks []wired) {
	for _, w := range slices.Backward(hooks) {
		path := w.at
		if w.alone {
			path = w.item
		}
		ed.do(func(file []byte) ([]byte, error) { return jsonedit.Delete(file, path) })
	}
}

func (ed *editing) prune(e agent.Event, original []byte) {
	ed.do(func(file []byte) ([]byte, error) { return jsonedit.Prune(file, original, []string{"hooks", e.Name}) })
}

func isWrapped(w wired) bool { return w.wrapped }

func (h hookEntries) put(file []byte) ([]byte, error) {
	ed := &editing{file: file}
	if h.Layout != agent.Grouped && jsonedit.Raw(file, []string{"version"}) == nil {
		ed.set(1, nil, "version")
	}
	// An optional hook that nobody was asked about stays if it is there.
	present := map[agent.Hook]bool{}
	for _, e := range h.Events {
		found, err := h.find(file, e)
		if err != nil {
			return nil, err
		}
		present[e.Hook] = present[e.Hook] || len(found) > 0
	}
	for _, e := range h.Events {
		found, _ := h.find(ed.file, e)
		answer := h.answer(extraOffer(e.Hook))
		wanted := !isExtra(e.Hook) || answer == Yes || answer == Unasked && present[e.Hook]
		byHand := slices.ContainsFunc(found, isWrapped) || len(wiredIn(h.elsewhere(e.Name), e, h.program)) > 0
		found = slices.DeleteFunc(found, isWrapped)
		switch {
		case wanted && (len(found) > 0 || !byHand):
			h.wire(ed, e, found)
		case len(found) > 0:
			ed.drop(found)
			ed.prune(e, []byte("{}"))
		}
	}
	return ed.file, ed.err
}

// wire leaves just one call of an event's hook: the first found, or a new one.
func (h hookEntries) wire(ed *editing, e agent.Event, found []wired) {
	if len(found) == 0 || !found[0].alone && found[0].Matcher != e.Matcher {
		ed.drop(found)
		ed.add(e, h.element(e))
		return
	}
	ed.drop(found[1:])
	w := found[0]
	if w.Matcher != e.Matcher {
		if e.Matcher == "" {
			ed.do(func(file []byte) ([]byte, error) { return jsonedit.Delete(file, append(w.item, "matcher")) })
		} else {
			ed.set(e.Matcher, w.item, "matcher")
		}
	}
	switch {
	case h.Layout == agent.PerShell:
		ed.set(h.command(agent.POSIX, e, w.flags), w.at, "bash")
		ed.set(h.command(agent.PowerShell, e, w.flags), w.at, "powershell")
	case h.bare || w.Args != nil:
		ed.set(h.program, w.at, "command")
		ed.set(strings.Fields(h.arguments(e, w.flags)), w.at, "args")
	default:
		ed.set(h.command(h.shell, e, w.flags), w.at, "command")
	}
}

func (h hookEntries) command(d agent.Dialect, e agent.Event, flags string) string {
	line := quoteProgram(d, h.program) + " " + h.arguments(e, flags)
	if e.Strict {
		line += neverFail
	}
	return line
}

func (h hookEntries) arguments(e agent.Event, flags string) string {
	return "hook " + string(e.Hook) + " --source " + h.client + flags
}

// element returns a new element for an event's list.
func (h hookEntries) element(e agent.Event) handler {
	switch h.Layout {
	case agent.Flat:
		return handler{Matcher: e.Matcher, Command: h.command(h.shell, e, ""), Timeout: h.timeout(e)}
	case agent.PerShell:
		return handler{
			Matcher: e.Matcher, Type: "command", TimeoutSec: h.timeout(e),
			Bash: h.command(agent.POSIX, e, ""), PowerShell: h.command(agent.PowerShell, e, ""),
		}
	default:
		inner := handler{Type: "command", Command: h.command(h.shell, e, ""), Timeout: h.timeout(e)}
		if h.bare {
			inner.Command, inner.Args = h.program, strings.Fields(h.arguments(e, ""))
		}
		return handler{Matcher: e.Matcher, Hooks: []handler{inner}}
	}
}

func (h hookEntries) take(file []byte, was origin) ([]byte, error) {
	ed, taken := &editing{file: file}, false
	for _, e := range h.Events {
		found, err := h.find(ed.file, e)
		if err != nil {
			return nil, err
		}
		found = slices.DeleteFunc(found, func(w wired) bool { return w.wrapped || !was.known && !samePath(w.program, h.program) })
		// An optional hook may be gone because we took it out when it was declined.
		if len(found) > 0 || isExtra(e.Hook) {
			h.restore(ed, e, found, was.text)
		}
		if len(found) > 0 {
			taken = true
			ed.prune(e, was.text)
		}
	}
	if taken && h.Layout != agent.Grouped && jsonedit.Raw(ed.file, []string{"hooks"}) == nil {
		ed.do(func(file []byte) ([]byte, error) { return jsonedit.Revert(file, was.text, []string{"version"}) })
	}
	return ed.file, ed.err
}

// restore replaces the calls of an event's hook with those that original has.
func (h hookEntries) restore(ed *editing, e agent.Event, found []wired, original []byte) {
	before, _ := h.find(original, e) // it parsed when we first changed it
	before = slices.DeleteFunc(before, isWrapped)
	if len(before) > 0 && len(found) > 0 && before[0].alone == found[0].alone {
		to, from := found[0].at, before[0].at
		if found[0].alone {
			to, from = found[0].item, before[0].item
		}
		ed.set(jsonedit.Raw(original, from), to)
		found, before = found[1:], before[1:]
	}
	ed.drop(found)
	for _, w := range before {
		var element json.RawMessage
		if w.alone {
			_, _ = jsonedit.Get(original, w.item, &element)
			ed.add(e, element)
			continue
		}
		_, _ = jsonedit.Get(original, w.at, &element)
		ed.add(e, struct {
			Matcher string            `json:"matcher,omitempty"`
			Hooks   []json.RawMessage `json:"hooks"`
		}{w.Matcher, []json.RawMessage{element}})
	}
}
