package opencode

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

// A session is all that a store holds of one thread, not yet parsed.
type session struct {
	id       model.ThreadID
	rank     int
	folder   string // the data folder
	info     model.Info
	created  time.Time
	messages []message
	todos    []model.Todo // as they stand now

	undoneFrom string // the id of the first message that the user has undone
}

type message struct {
	id      string
	kind    string // in 2.x only
	created time.Time
	data    string
	parts   []string
}

// A reporter turns a session's messages into events.
type reporter struct {
	adapters.Thread
	r      *adapters.Recorder
	folder string

	now       time.Time // when the current message began
	busyUntil time.Time // when the assistant's last message ended
	trigger   model.Via // of the compaction that was asked for
	userShell bool      // the next reply is a command that the user ran
	planned   bool
	faulted   bool              // the assistant's last message ended in an error
	undone    bool              // the current message is
	jobs      map[string]string // the calls of the commands that run in the background, by shell id
	// afterwards holds what the ends of the current message's calls gave rise
	// to. Calls end in any order, and these must not renumber the later ones.
	afterwards []model.Event
}

func (s *session) report(r *adapters.Recorder) {
	p := reporter{Thread: r.Thread(s.id, s.rank), r: r, folder: s.folder, jobs: make(map[string]string)}
	if strings.HasPrefix(s.info.Title, "New session - ") || strings.HasPrefix(s.info.Title, "Child session - ") {
		s.info.Title = "" // stands in until a model has made one
	}
	p.Describe(s.info)
	for _, m := range s.messages {
		p.undone = p.undone || m.id == s.undoneFrom
		data, ok := p.parse(m.data, "damaged message")
		if ok {
			m.created = cmp.Or(adapters.Time(data.Get("time.created")), m.created)
		}
		if p.now = m.created; m.created.Unix() > 0 && m.created.Before(s.created) {
			continue // a fork's copy
		}
		parts := p.parseParts(m.parts)
		switch {
		case !ok:
			p.orphans(parts)
		case s.rank == rankV2:
			p.messageV2(m, data, parts)
		default:
			p.message(m, data, parts)
		}
		for _, e := range p.afterwards {
			p.Add(e)
		}
		p.afterwards = nil
	}
	if !p.planned && len(s.todos) > 0 && p.Events > 0 {
		p.Add(model.Event{Kind: model.Plan, Todos: &model.Todos{Items: s.todos}})
	}
}

// Add marks what was undone. A session is read whole, so that needs no Rewind,
// which a redo would have to take away again.
func (p *reporter) Add(e model.Event) {
	e.Undone = p.undone
	p.Thread.Add(e)
}

func (p *reporter) parse(text, otherwise string) (gjson.Result, bool) {
	if jsonl.Check(text) != nil {
		p.r.Skip(otherwise)
		return gjson.Result{}, false
	}
	return gjson.Parse(text), true
}

func (p *reporter) parseParts(texts []string) []gjson.Result {
	parts := make([]gjson.Result, 0, len(texts))
	for _, text := range texts {
		if part, ok := p.parse(text, "damaged part"); ok {
			parts = append(parts, part)
		}
	}
	return parts
}

// orphans saves the parts of a damaged message. Whose words they are is lost.
func (p *reporter) orphans(parts []gjson.Result) {
	for _, part := range parts {
		if part.Get("type").Str == "text" {
			p.say(model.Injected, model.Notice, part.Get("text").Str)
		} else {
			p.part(part, toolV1)
		}
	}
}

func (p *reporter) say(kind model.Kind, via model.Via, text string) {
	p.Add(model.Event{Kind: kind, Via: via, Time: p.now, Text: text})
}

func (p *reporter) message(m message, data gjson.Result, parts []gjson.Result) {
	switch role := data.Get("role").Str; {
	case role == "user":
		p.user(parts)
	case role != "assistant":
		p.r.Skip(fmt.Sprintf("unknown role %q", role))
	default:
		p.Describe(model.Info{CWD: data.Get("path.cwd").Str, Model: data.Get("modelID").Str})
		fault := data.Get("error")
		if data.Get("summary").Type != gjson.True {
			for _, part := range parts {
				p.part(part, toolV1)
			}
		} else if !fault.IsObject() {
			p.say(model.Compaction, p.trigger, joinText(parts))
		}
		p.endRequest(m, data, p.tokens(data.Get("tokens"), false))
		p.fault(fault.Get("name").Str, fault.Get("data.message").Str)
	}
}

// userShellNotice is all that the message of a "!command" says.
const userShellNotice = "The following tool was executed by the user"

// user reports one prompt at most, however many parts it came in.
func (p *reporter) user(parts []gjson.Result) {
	var typed, injected, files []string
	var command, template string
	p.userShell = false
	for _, part := range parts {
		switch kind, text := part.Get("type").Str, part.Get("text").Str; kind {
		case "text":
			switch {
			case !part.Get("synthetic").Bool() && !part.Get("ignored").Bool():
				typed = append(typed, unquote(text))
			case text == userShellNotice:
				p.userShell = true
			default:
				injected = append(injected, text)
			}
		case "subtask": // a command that runs as a subagent
			command, template = part.Get("command").Str, part.Get("prompt").Str
		case "file":
			files = append(files, "["+cmp.Or(part.Get("filename").Str, "attachment")+"]")
		case "compaction":
			p.trigger = model.Manual
			if part.Get("auto").Bool() {
				p.trigger = model.Auto
			}
		default:
			p.part(part, toolV1)
		}
	}
	text := strings.TrimSpace(strings.Join(typed, "\n"))
	switch {
	case command != "":
		text = "/" + command + " " + text
	case template != "":
		text, template = template, ""
	default:
		text, template = cutTemplate(text, parts)
	}
	p.prompt(cmp.Or(text, strings.Join(files, " ")), command)
	p.say(model.Injected, model.SkillBody, template)
	for _, text := range injected {
		p.say(model.Injected, model.Notice, text)
	}
}

// cutTemplate tells a custom command from its arguments. The command is stored
// expanded, with no mark but this: a file that its text names with "@" is attached
// without the place where it was typed. The arguments are the last paragraph, if
// that names the file; otherwise the template's first line has to stand for them.
func cutTemplate(text string, parts []gjson.Result) (typed, template string) {
	end := strings.LastIndex(text, "\n\n")
	for _, part := range parts {
		mention := "@" + part.Get("filename").Str
		isExpanded := part.Get("type").Str == "file" && !part.Get("source").Exists() && strings.Contains(text, mention)
		if !isExpanded || end < 0 || mention == "@" {
			continue
		}
		heading, _, _ := strings.Cut(text, "\n")
		if heading = strings.TrimLeft(heading, "# "); strings.Contains(text[end:], mention) {
			return heading + ": " + strings.TrimSpace(text[end:]), text[:end]
		}
		return heading, text
	}
	return text, ""
}

func (p *reporter) prompt(text, skill string) {
	e := model.Event{Kind: model.User, Via: model.Typed, Time: p.now, Text: text, Skill: skill}
	if p.ID.Subagent != "" {
		e.Kind, e.Via = model.Injected, model.Task
	} else if p.now.Before(p.busyUntil) {
		e.Via = model.MidTurn
	}
	p.Add(e)
}

// unquote undoes the quoting that "opencode run" gives an argument with spaces.
func unquote(text string) string {
	inner, opens := strings.CutPrefix(strings.TrimSpace(text), `"`)
	inner, closes := strings.CutSuffix(inner, `"`)
	if !opens || !closes || !strings.Contains(inner, " ") || strings.Count(inner, `"`) != strings.Count(inner, `\"`) {
		return text
	}
	return strings.ReplaceAll(inner, `\"`, `"`)
}

// part reports a part of an assistant's message.
func (p *reporter) part(part gjson.Result, readTool func(gjson.Result) tool) {
	words := model.Event{Kind: model.Assistant}
	switch kind := part.Get("type").Str; kind {
	case "text":
		if part.Get("synthetic").Bool() {
			words.Kind, words.Via = model.Injected, model.Notice
		}
	case "reasoning":
		words.Kind = model.Thinking
	case "tool":
		p.tool(readTool(part))
		return
	case "step-start", "step-finish", "snapshot", "patch", "retry", "agent", "file":
		return
	default:
		p.r.Skip(fmt.Sprintf("unknown part type %q", kind))
		return
	}
	words.Text, words.Time = part.Get("text").Str, cmp.Or(adapters.Time(part.Get("time.start")), p.now)
	p.Add(words)
}

func (p *reporter) endRequest(m message, data gjson.Result, used model.Tokens) {
	p.Use(model.Usage{Key: model.KeyOf(m.id), Time: p.now, Tokens: used})
	p.busyUntil, p.userShell = adapters.Time(data.Get("time.completed")), false
}

func (p *reporter) fault(name, text string) {
	p.faulted = name != "" || text != ""
	if !p.faulted {
		return
	}
	e := model.Event{Kind: model.Signal, Via: adapters.Fault(name + " " + text), Time: cmp.Or(p.busyUntil, p.now), Text: cmp.Or(text, name)}
	if name == "MessageAbortedError" || name == "aborted" {
		e.Via, e.Text = model.Interrupt, ""
	}
	p.afterwards = append(p.afterwards, e)
}

// tokens makes the counts disjoint. Early releases count reasoning inside the
// output and later ones apart; in 1.x only the total tells which.
func (p *reporter) tokens(v gjson.Result, reasoningApart bool) model.Tokens {
	counter := p.r.Counter()
	count := func(path string) int64 { return counter.Read(v.Get(path).Raw) }
	t := model.Tokens{Input: count("input"), Output: count("output"), CacheRead: count("cache.read"), CacheWrite: count("cache.write")}
	if total := count("total"); total > 0 {
		t.Output = max(t.Output, total-t.Context())
	} else if reasoningApart {
		t.Output += count("reasoning")
	}
	if !counter.Sound() {
		return model.Tokens{}
	}
	return t
}

func joinText(parts []gjson.Result) string {
	var texts []string
	for _, part := range parts {
		if part.Get("type").Str == "text" {
			texts = append(texts, part.Get("text").Str)
		}
	}
	return strings.Join(texts, "\n")
}
