package transcript

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/model"
)

const (
	margin = "  "
	// An excerpt keeps both ends of a text: output says what ran at its start,
	// and how that went at its end.
	excerptEnd  = 5   // lines
	excerptLine = 200 // characters
	// messageShare is how many of the longest messages fit into an agent's reply.
	messageShare = 4
)

// WriteText prints the page as a conversation.
func (pg Page) WriteText(p *terminal.Printer) {
	pg.writeHeader(p)
	w := eventWriter{page: &pg, messageTokens: p.Room() / messageShare}
	if len(pg.Events) == 1 {
		w.messageTokens = p.Room() - 4*hintTokens
	}
	first := 0
	if pg.opts.Tail && p.Budget > 0 {
		first = w.firstOfTail(p)
	}
	for i := first; i < len(pg.Events); i++ {
		write := func(p *terminal.Printer) { w.write(p, i) }
		if i == first {
			write(p) // a page always moves the reader on
		} else if !p.Fit(write) {
			pg.writeNext(p, &pg.Events[i])
			return
		}
	}
	switch {
	case pg.Next != nil:
		pg.writeNext(p, &Event{Message: *pg.Next, Subagent: pg.opts.Subagent})
	case len(pg.Events) == 0:
		p.Printf("\nNo messages from [m%d] on; there are %s.\n", pg.opts.Offset, terminal.Plural(pg.length, "event"))
	}
}

// firstOfTail returns the first of the events from which on all fit into the reply.
func (w *eventWriter) firstOfTail(p *terminal.Printer) int {
	room := p.Room() - 2*hintTokens
	for i := len(w.page.Events) - 1; i > 0; i-- {
		trial := *w
		if room -= plain.Tokens(terminal.Render(p.Options, func(p *terminal.Printer) { trial.write(p, i) })); room < w.messageTokens {
			return i
		}
	}
	return 0
}

func (pg *Page) writeHeader(p *terminal.Printer) {
	s := &pg.Session
	p.Println(terminal.Bold(cmp.Or(s.Title, "Untitled")))
	p.Println(terminal.Source(s.Source), terminal.Accent(s.ID)) // whole, for the agent's own resume command
	facts := func(parts ...string) {
		if parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" }); len(parts) > 0 {
			p.Println(terminal.Dim(strings.Join(parts, " · ")))
		}
	}
	facts(p.Path(s.CWD), s.Branch, s.Model, provenance(s))
	facts(p.Time(s.Started)+" to "+p.Time(s.Ended), terminal.Plural(s.Prompts, "prompt"), terminal.Plural(s.ToolCalls, "tool call"),
		terminal.Plural(len(s.FilesEdited), "file")+" edited")

	const subagentsNamed = 6
	if ids := pg.SubagentIDs; len(ids) > 0 && pg.opts.Subagent == "" && pg.opts.Offset == 0 {
		if len(ids) > subagentsNamed {
			ids = append(slices.Clone(ids[:subagentsNamed]), "…")
		}
		p.Hintf("%s (read one with %s): %s", terminal.Plural(len(pg.SubagentIDs), "subagent"), p.Arg("subagent", "ID"), strings.Join(ids, ", "))
	}
	if pg.opts.Offset < pg.inherited {
		p.Hintf("Events before [m%d] were copied from the session that this one was forked from.", pg.inherited)
	}
}

func (pg *Page) writeNext(p *terminal.Printer, next *Event) {
	args := p.Arg("offset", next.Message)
	if next.Subagent != "" {
		args = p.Arg("subagent", next.Subagent) + " " + args
	}
	p.Println()
	if next.Subagent == pg.opts.Subagent {
		p.Hintf("It goes on to [m%d]: pass %s%s.", pg.length-1, args, p.Pick(", or -n 0 for all", ""))
	} else {
		p.Hintf("The subagents' work follows: pass %s.", args)
	}
}

type eventWriter struct {
	page          *Page
	messageTokens int // the most that one text may take, under a budget
}

func (w eventWriter) write(p *terminal.Printer, i int) {
	e := &w.page.Events[i]
	var before Event
	if i > 0 {
		before = w.page.Events[i-1]
	}
	if e.Subagent != before.Subagent {
		p.Printf("\n%s\n", terminal.Bold("── subagent "+e.Subagent+" ──"))
	}
	if e.Kind != model.Tool || before.Kind != model.Tool {
		p.Println()
	}
	p.Print(terminal.Dim(fmt.Sprintf("[m%d] ", e.Message)), w.label(e))
	if e.Kind == model.User && !e.Time.IsZero() {
		p.Print(" ", terminal.Dim(p.Time(e.Time)))
	}
	if e.Dropped {
		p.Print(" ", terminal.Warn("(no longer in the transcript)"))
	}
	p.Println()

	switch e.Kind {
	case model.User, model.Assistant:
		p.Indent(p.Pick(margin, ""), w.clip(p, e, e.Text))
	case model.Tool:
		if _, rest, more := strings.Cut(e.Command, "\n"); more {
			p.Indent(margin, w.excerpt(p, e, rest))
		}
		if e.Action == model.Edit {
			p.Indent(margin, terminal.Diff(w.excerpt(p, e, e.Input)))
		} else {
			p.Indent(margin, w.excerpt(p, e, e.Input))
		}
		p.Indent(terminal.Dim(margin+"│ "), terminal.Dim(w.excerpt(p, e, e.Text)))
	case model.Plan:
		w.writePlan(p, e)
	default:
		p.Indent(margin, terminal.Dim(w.excerpt(p, e, e.Text)))
	}
}

// writePlan prints the words that go with a todo list, and then the list. The
// event's text ends with the same items, spelled out for searching.
func (w eventWriter) writePlan(p *terminal.Printer, e *Event) {
	lines := strings.Split(e.Text, "\n")
	for _, todo := range e.Todos {
		lines = lines[:max(len(lines)-1-strings.Count(todo.Text, "\n"), 0)]
	}
	p.Indent(margin, terminal.Dim(w.excerpt(p, e, strings.Join(lines, "\n"))))
	for _, todo := range e.Todos {
		p.Indent(margin, checkbox(todo.Status)+" "+cmp.Or(todo.Text, "task "+todo.ID))
	}
}

func (w eventWriter) label(e *Event) terminal.Text {
	name := string(e.Kind)
	if e.Via != "" && e.Via != model.Typed {
		name += " (" + string(e.Via) + ")"
	}
	switch e.Kind {
	case model.User:
		return terminal.Bold(name)
	case model.Assistant:
		return terminal.Tint(w.page.Session.Source, name)
	case model.Tool:
		return terminal.Join(terminal.Accent(e.Tool), w.subject(e), ending(e))
	case model.Signal, model.Compaction:
		return terminal.Warn(name)
	default:
		return terminal.Dim(name)
	}
}

// subject says what a call worked on.
func (w eventWriter) subject(e *Event) string {
	if e.Command != "" {
		first, _, _ := strings.Cut(e.Command, "\n")
		if !w.page.opts.Full {
			first = plain.Line(first, excerptLine)
		}
		return " $ " + first
	}
	words := []string{""}
	for _, path := range e.Paths {
		rel, _ := project.Rel(w.page.Session.Root, path)
		words = append(words, rel)
	}
	if e.Detail != "" {
		words = append(words, e.Detail)
	}
	if e.Child != "" {
		words = append(words, "→ subagent "+e.Child)
	}
	return strings.Join(words, " ")
}

func ending(e *Event) terminal.Text {
	switch {
	case e.Outcome == model.Failed && e.ExitCode != nil && *e.ExitCode != 0:
		return terminal.Bad(fmt.Sprintf("  ✗ exit %d", *e.ExitCode))
	case e.Outcome == model.Failed:
		return terminal.Bad("  ✗ failed")
	case e.Outcome == model.Rejected, e.Outcome == model.Cancelled:
		return terminal.Warn("  (" + string(e.Outcome) + ")")
	case e.Outcome == model.NoResult:
		return terminal.Dim("  (no result)")
	}
	return nil
}

func checkbox(status model.TodoStatus) string {
	switch status {
	case model.Completed:
		return "[x]"
	case model.InProgress:
		return "[>]"
	case model.Dropped:
		return "[-]"
	default:
		return "[ ]"
	}
}

// clip keeps one message from using up an agent's budget.
func (w eventWriter) clip(p *terminal.Printer, e *Event, text string) string {
	if p.Budget == 0 {
		return text
	}
	head, rest := plain.Split(text, max(w.messageTokens, hintTokens))
	if rest == "" {
		return text
	}
	return fmt.Sprintf("%s\n… %s more (%s)", strings.TrimRight(head, "\n"), terminal.Bytes(len(rest)), w.whole(e))
}

// whole tells an agent how to get all of one event: from us, and where that has
// been tried, from the tool that pages through a text.
func (w eventWriter) whole(e *Event) string {
	if len(w.page.Events) == 1 && e.Subagent == "" {
		return fmt.Sprintf("raise max_tokens, or call session_recall with message=%d", e.Message)
	}
	args := fmt.Sprintf("offset=%d max_messages=1 max_tokens=20000", e.Message)
	if e.Subagent != "" {
		args = "subagent=" + e.Subagent + " " + args
	}
	return args
}

// excerpt shortens a text that is not part of the conversation.
func (w eventWriter) excerpt(p *terminal.Printer, e *Event, text string) string {
	if w.page.opts.Full || p.Agent && len(w.page.Events) == 1 {
		return w.clip(p, e, text)
	}
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	if hidden := len(lines) - 2*excerptEnd; hidden > 1 {
		gap := fmt.Sprintf("… %s (%s)", terminal.Plural(hidden, "more line"), p.Pick("--full", w.whole(e)))
		lines = slices.Concat(lines[:excerptEnd], []string{gap}, lines[len(lines)-excerptEnd:])
	}
	for i, line := range lines {
		if len(line) > excerptLine {
			lines[i] = plain.Line(line, excerptLine)
		}
	}
	return w.clip(p, e, strings.Join(lines, "\n"))
}
