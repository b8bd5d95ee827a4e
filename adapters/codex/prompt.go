package codex

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/adapters/internal/markup"
	"github.com/agent-history/agent-history/adapters/internal/talk"
	"github.com/agent-history/agent-history/model"
)

// prompt reports a message that began a turn, or steered one.
func (r *reader) prompt(c channel, text, skill string) {
	if !r.fresh(c, model.User, text) {
		return
	}
	text = strings.TrimSpace(request(text))
	if goal, ok := strings.CutPrefix(text, "/goal "); ok {
		r.setGoal(goal)
		r.Turn.Prompted = true
		return
	}
	r.ask(text, skill)
}

func (r *reader) ask(text, skill string) {
	e := model.Event{Kind: model.User, Via: model.Typed, Time: r.Now, Text: text, Skill: skill}
	switch {
	case r.Delegated:
		e.Kind, e.Via = model.Injected, model.Task
	case isAutomation(text):
		e.Kind, e.Via = model.Injected, model.Automation
	case strings.HasPrefix(text, "PLEASE IMPLEMENT THIS PLAN:\n"):
		e.Via = model.FromPlan
	case strings.HasPrefix(text, "A previous agent produced the plan below"):
		_, plan, _ := strings.Cut(text, "\n")
		e.Via, e.Text = model.FromPlan, cmp.Or(plan, text)
	case r.Turn.Running && r.Turn.Prompted:
		e.Via = model.MidTurn
	}
	r.Turn.Prompted, r.Turn.Declined = true, false
	r.Turns.Begin(r.thread, uint64(max(r.line.Get("ordinal").Int(), 0)))
	r.thread.Add(e)
}

// isAutomation recognises what the desktop app sends on a schedule, or on behalf
// of another thread.
func isAutomation(text string) bool {
	first, rest, _ := strings.Cut(text, "\n")
	return markup.LeadingTag(text) == "heartbeat" || markup.IsEnvelope(text) ||
		strings.HasPrefix(first, "Automation: ") && strings.HasPrefix(rest, "Automation ID: ")
}

// request leaves out the open files and selections that an editor puts before a
// prompt. They may quote the heading, so the last one counts.
func request(text string) string {
	if !strings.HasPrefix(strings.TrimSpace(text), "# ") {
		return text
	}
	end := max(strings.LastIndex(text, "\n## My request for Codex:"), strings.LastIndex(text, "\n## My request:"))
	if end < 0 {
		return text
	}
	if _, typed, _ := strings.Cut(text[end:], ":"); strings.TrimSpace(typed) != "" {
		return typed
	}
	// A long paste is attached as a file, which is listed under its first words.
	if files, ok := strings.CutPrefix(strings.TrimSpace(text[:end]), "# Files mentioned by the user:"); ok {
		first, _, _ := strings.Cut(strings.TrimSpace(files), "\n")
		return strings.TrimPrefix(first, "## ")
	}
	return "[selection]"
}

// setGoal reports a goal as a request, once: the command that sets it may be
// logged beside the event, and the event is repeated as the goal's state changes.
func (r *reader) setGoal(goal string) {
	goal = strings.TrimSpace(goal)
	if key := model.KeyOf(goal); key != r.Goal && !slices.Contains([]string{"", "clear", "pause", "resume"}, goal) {
		r.Goal = key
		r.ask(goal, "")
	}
}

// goalUpdated passes over a goal that came in mid-turn, which the model set.
func (r *reader) goalUpdated(goal string) {
	if r.Turn.Running && r.Turn.Prompted {
		r.Goal = model.KeyOf(strings.TrimSpace(goal))
	}
	r.setGoal(goal)
}

// rollBack takes back the last turns, as a legacy rollout logs it.
func (r *reader) rollBack(turns int64) {
	r.Turns.Rewind(r.thread, int(max(int64(len(r.Turns))-turns, 0)), r.Now)
}

// rewindTo takes back the turns from an ordinal on, as a paginated rollout logs it.
func (r *reader) rewindTo(ordinal int64) {
	first := slices.IndexFunc(r.Turns, func(t talk.Turn) bool { return int64(t.Key) >= ordinal })
	r.Turns.Rewind(r.thread, first, r.Now)
}

// answers reports what the user chose or wrote in reply to request_user_input.
func (r *reader) answers(output string) {
	for id, reply := range parse(output).Get("answers").Members() {
		e := r.Questions.Answer(id, joined(reply.Get("answers")))
		e.Time = r.Now
		r.thread.Add(e)
	}
}
