package adapters

import (
	"cmp"
	"hash/crc32"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/model"
)

// maxOpenCalls bounds the calls that wait for a result. Agents run a few dozen
// at once; the rest were cut off and will never get one.
const maxOpenCalls = 256

// maxRecentUsage is how many responses are remembered in order to drop
// unchanged repeats early. Repeats that slip by are merged when read.
const maxRecentUsage = 4

// maxOutlineOutput reaches back to the id of a commit, past the list of its files.
const maxOutlineOutput = 8 << 10

// maxPrinted is how much of a slow command's output is kept for judging it when
// it ends. Runners sum up in their last lines.
const maxPrinted = 16 << 10

// A Thread takes down one thread of a unit.
type Thread struct {
	r *Recorder
	*threadState
}

type threadState struct {
	ID     model.ThreadID `json:"id"`
	Rank   int            `json:"rank,omitempty"`
	Begun  bool           `json:"begun,omitempty"`
	Info   model.Info     `json:"info"`
	Away   bool           `json:"away,omitempty"` // the work has moved to another folder than Info.CWD
	Events int            `json:"events"`
	Turn   int            `json:"turn"`
	Time   time.Time      `json:"time,omitzero"` // of the last event
	Open   []openCall     `json:"open,omitempty"`
	Recent []model.Usage  `json:"recent,omitempty"`
}

type openCall struct {
	ID      string       `json:"id"`
	N       int          `json:"n"`
	Name    string       `json:"name"`
	Action  model.Action `json:"action"`
	Command string       `json:"command,omitempty"`
	Printed string       `json:"printed,omitempty"` // the end of what the command has printed so far
	Away    bool         `json:"away,omitempty"`    // it names a folder of its own to run in

	script *shell.Script // Command, parsed; not kept between readings
}

// Thread returns the thread with this id. A thread exists once it has an event
// or a usage. rank says how good a record of it this unit is, in case another
// unit holds it too: the higher one is kept. Most units are of rank 0.
func (r *Recorder) Thread(id model.ThreadID, rank int) Thread {
	if last := len(r.saved.Threads) - 1; last >= 0 && r.saved.Threads[last].ID == id { // as for most lines
		return Thread{r, r.saved.Threads[last]}
	}
	id = model.ThreadID{Session: plain.Text(id.Session), Subagent: plain.Text(id.Subagent)}
	for _, t := range slices.Backward(r.saved.Threads) {
		if t.ID == id {
			return Thread{r, t}
		}
	}
	id = model.ThreadID{Session: strings.Clone(id.Session), Subagent: strings.Clone(id.Subagent)}
	t := &threadState{ID: id, Rank: rank}
	r.saved.Threads = append(r.saved.Threads, t)
	return Thread{r, t}
}

func (t Thread) record(rec model.Record) {
	if !t.Begun {
		t.Begun = true
		t.r.sink.Begin(t.ID, t.Rank)
		t.r.sink.Record(t.ID, model.Record{Info: new(t.Info)})
	}
	t.r.sink.Record(t.ID, rec)
}

// Describe reports facts about the thread, see [model.Info.Merge]. It is cheap
// enough to call for every line.
func (t Thread) Describe(info model.Info) {
	if info.CWD != "" {
		t.Away = t.Info.CWD != "" && info.CWD != t.Info.CWD && !info.Relocated
	}
	merged := t.Info
	merged.Merge(info)
	if merged == t.Info {
		return
	}
	merged = t.r.cleanInfo(merged)
	if merged == t.Info {
		return
	}
	t.Info = merged
	if t.Begun {
		t.r.sink.Record(t.ID, model.Record{Info: new(merged)})
	}
}

// Add reports an event that is not a tool call. The adapter sets Kind, Via,
// Time and Text, and the other fields that are not numbers of ours where they
// apply. Words without any text are dropped.
func (t Thread) Add(e model.Event) {
	if e.Kind == model.Thinking && t.r.Outline() && strings.TrimSpace(plain.Text(e.Text)) != "" {
		e.Text = ""
		t.add(&e)
		return
	}
	e.Text = strings.TrimSpace(t.r.clean(e.Text))
	if e.Choice != nil {
		t.r.cleanChoice(&e)
	}
	switch e.Kind {
	case model.User, model.Assistant, model.Thinking, model.Injected:
		if e.Text == "" {
			return
		}
	case model.Plan:
		t.r.cleanPlan(&e)
	default:
	}
	if e.Kind == model.User && e.Via == "" {
		e.Via = model.Typed
	}
	e.Echo = e.Echo || e.Kind == model.Injected && isOwnText(e.Text)
	t.add(&e)
}

func (t Thread) add(e *model.Event) {
	if e.IsPrompt() {
		t.Turn++
	}
	e.N, e.Turn, e.Size = t.Events, t.Turn, len(e.Text)
	e.Time = t.at(e.Time)
	e.Skill = t.r.clean(e.Skill)
	t.Events++
	t.Time = e.Time
	t.record(model.Record{Event: e})
}

// at brings a time to the form in which it is stored. A record without one
// gets that of the event before it.
func (t Thread) at(when time.Time) time.Time {
	const year10000 = 253402300800
	if when.Unix() <= 0 || when.Unix() >= year10000 {
		return t.Time
	}
	return time.UnixMilli(when.UnixMilli()).UTC()
}

// Call reports a tool call, to be ended by a Finish with the same id. The
// adapter sets e's Time, Key and Skill, and the call's Name, Action, Command,
// Paths, Detail and Input. Relative paths are taken from the thread's CWD.
func (t Thread) Call(id string, e model.Event, call model.Call) {
	if t.r.Outline() {
		call.Input = ""
	}
	t.r.cleanCall(&call, t.Info.CWD)
	open := openCall{ID: strings.Clone(id), N: t.Events, Name: strings.Clone(call.Name), Action: call.Action}
	if call.Action == model.Shell {
		open.Command, open.script = call.Command, t.r.opts.Checks.Parse(call.Command)
		open.Away = strings.HasPrefix(call.Detail, "in ")
		call.Steps, call.Check = open.script.Steps(), open.script.Check()
	}
	if e.Skill == "" {
		e.Skill = skillRead(&call)
	}
	e.Kind, e.Text, e.Call, e.Echo = model.Tool, "", &call, isOwnCall(&call)

	t.Open = slices.DeleteFunc(t.Open, func(c openCall) bool { return c.ID == id })
	if len(t.Open) == maxOpenCalls {
		t.Open = slices.Delete(t.Open, 0, 1)
	}
	t.Open = append(t.Open, open)
	t.add(&e)
}

// Waiting returns the name of the tool whose call with this id has not ended.
func (t Thread) Waiting(id string) (tool string, ok bool) {
	i := t.find(id)
	if i < 0 {
		return "", false
	}
	return t.Open[i].Name, true
}

func (t Thread) find(id string) int {
	return slices.IndexFunc(t.Open, func(c openCall) bool { return c.ID == id })
}

// A Reply is what a transcript says about the end of a call.
type Reply struct {
	Time     time.Time
	Output   string // whole, without the harness's wrapping
	ExitCode *int
	// Outcome is the agent's own word: Passed, Failed, Rejected, Cancelled, or
	// Unknown where it has none. For a shell command that ran, the exit code and
	// the output have the last word.
	Outcome model.Outcome
	Child   string // for a subagent: its id
	Running bool   // the call goes on in the background, and another Reply may follow
	// More says that the call has ended, or may have, but that another Reply may
	// bring more of its output. It is judged anew each time, on all of it.
	More bool
}

// Finish ends the call with this id, and reports whether one was waiting.
func (t Thread) Finish(id string, reply Reply) bool {
	i := t.find(id)
	if i < 0 {
		return false
	}
	call := t.Open[i]
	if t.r.Outline() && call.Action != model.Shell && reply.Outcome != model.Failed {
		reply.Output = ""
	}
	result := model.Result{N: call.N, Output: t.r.clean(reply.Output)}
	stays := reply.Running || reply.More
	if stays && result.Output != "" && !strings.HasSuffix(result.Output, "\n") {
		result.Output += "\n"
	}
	if call.Action == model.Shell && call.script == nil {
		call.script = t.r.opts.Checks.Parse(call.Command)
	}
	printed := call.Printed + result.Output
	result.Ending = call.judge(reply, printed)
	if !stays {
		t.Open = slices.Delete(t.Open, i, i+1)
	} else if call.Action == model.Shell {
		t.Open[i].Printed = lastBytes(printed, maxPrinted)
	}
	t.learnRemote(&call, result.Output)
	t.learnBranch(&call, result.Output)
	if t.r.Outline() && len(result.Output) > maxOutlineOutput {
		result.Output = lastBytes(result.Output, maxOutlineOutput)
	}
	result.Size = len(result.Output)
	result.Ended, result.Child = t.at(reply.Time), t.r.clean(reply.Child)
	t.record(model.Record{Result: &result})
	return true
}

// lastBytes returns a copy of the end of s, of at most n bytes.
func lastBytes(s string, n int) string {
	start := max(len(s)-n, 0)
	for start < len(s) && !utf8.RuneStart(s[start]) {
		start++
	}
	return strings.Clone(s[start:])
}

func (c *openCall) judge(reply Reply, output string) model.Ending {
	end := model.Ending{Outcome: reply.Outcome, ExitCode: reply.ExitCode}
	switch {
	case reply.Running:
		end.Outcome = model.NoResult
	case reply.Outcome == model.Rejected || reply.Outcome == model.Cancelled:
		end.ExitCode = nil
	case c.Action == model.Shell && reply.More && reply.Outcome == model.Unknown:
		if end.Outcome, end.Cause = c.script.JudgeSoFar(output); end.Outcome != model.NoResult {
			end.Reported = model.Unknown
		}
	case c.Action == model.Shell:
		end.Outcome = cmp.Or(end.Outcome, model.Unknown)
		c.script.Conclude(&end, output)
	case reply.Outcome == model.Failed:
		end.Cause = shell.Cause(output)
	case reply.Outcome == model.NoResult:
		end.Outcome = model.Unknown
	case c.Action == model.Read:
		end.Digest = crc32.ChecksumIEEE([]byte(output))
	}
	return end
}

// Use reports a model request, after the first event that it produced. The
// adapter sets Key, Time and the counts, and Model if it knows better than the
// thread's Info. The same request may be reported again.
func (t Thread) Use(u model.Usage) {
	if u.Tokens == (model.Tokens{}) {
		return
	}
	if i := slices.IndexFunc(t.Recent, func(r model.Usage) bool { return u.Key != 0 && r.Key == u.Key }); i >= 0 {
		before := t.Recent[i]
		if t.Recent[i].Merge(u); t.Recent[i] != before {
			t.record(model.Record{Usage: new(t.Recent[i])})
		}
		return
	}
	t.Describe(model.Info{Model: u.Model})
	u.At, u.Time, u.Model, u.Branch = t.Events, t.at(u.Time), t.Info.Model, t.Info.Branch
	if len(t.Recent) == maxRecentUsage {
		t.Recent = slices.Delete(t.Recent, 0, 1)
	}
	t.Recent = append(t.Recent, u)
	t.record(model.Record{Usage: new(u)})
}
