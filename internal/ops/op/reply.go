package op

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/terminal"
)

// The size of a tool's reply, in tokens.
const (
	// DefaultBudget is what an agent gets unless it asks for more.
	DefaultBudget = 2000
	// MaxBudget stays below the 25,000 at which Claude Code refuses a reply.
	MaxBudget = 20000
	minBudget = 200 // the frame, a hint and a few lines

	budgetArg = "max_tokens"
)

// A Budgeter is a struct of arguments that can ask for a longer reply.
type Budgeter interface {
	// ReplyTokens returns the size asked for. It never lowers the budget.
	ReplyTokens() int
}

// BudgetFor is for a [Budgeter] with a count of items: the budget grows as the
// count exceeds the usual one. A count of 0 asks for all items.
func BudgetFor(count, usual int) int {
	if count == 0 {
		return MaxBudget
	}
	return DefaultBudget * min(count, MaxBudget) / usual
}

func (in *Input) setBudget(values []string) error {
	if values == nil {
		return nil
	}
	n, ok := wholeNumber(strings.Join(values, ","))
	if !ok {
		return fail.New(fail.Usage, "%s must be a whole number, up to %d", budgetArg, MaxBudget)
	}
	in.maxTokens = &n
	return nil
}

func (in *Input) budget(args any) int {
	switch asking, ok := args.(Budgeter); {
	case in.surface != app.MCP:
		return 0
	case in.maxTokens != nil && *in.maxTokens == 0:
		return MaxBudget
	case in.maxTokens != nil:
		return min(max(*in.maxTokens, minBudget), MaxBudget)
	case ok:
		return min(max(asking.ReplyTokens(), DefaultBudget), MaxBudget)
	}
	return DefaultBudget
}

// A Reply is the outcome of a call.
type Reply struct {
	Result Result
	Notes  []string // see [App.Notef]

	op  Op
	app *app.App
}

// WriteJSON prints the result as one object.
func (r Reply) WriteJSON(w io.Writer) error {
	if _, done := r.Result.(Done); done {
		return nil
	}
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(r.app.Surface == app.HTTP)
	if terminal.IsTerminal(w) {
		enc.SetIndent("", "  ")
	}
	return enc.Encode(r.Result)
}

// WriteText prints the result for the reader that o describes.
func (r Reply) WriteText(w io.Writer, o terminal.Options) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = r.app.Bug(r.op.Name(), cause)
		}
	}()
	p := terminal.New(w, o)
	r.Result.WriteText(p)
	return p.Flush()
}

// AgentText returns what an agent gets: the text, framed as quoted history and
// within the budget, and then the notes.
func (r Reply) AgentText() (string, error) {
	const cutNoteTokens = 40
	notes := r.Notes
	o := terminal.Plain(r.app.Env)
	o.Agent = true
	if r.app.Lean {
		o.Rename = func(name string) string { return Param{Name: name}.CommonName() }
	}
	o.Budget = max(r.app.Budget-plain.FrameTokens-plain.Tokens(strings.Join(notes, "\n")), minBudget/2)

	var whole strings.Builder
	if err := r.WriteText(&whole, o); err != nil {
		return "", err
	}
	text := whole.String()
	if need := plain.Tokens(text); need > o.Budget {
		text, _ = plain.Split(text, o.Budget-cutNoteTokens)
		notes = append([]string{cutNote(need + r.app.Budget - o.Budget)}, notes...)
	}
	if !r.op.Unframed {
		text = plain.Frame(text)
	}
	return strings.Join(append([]string{strings.TrimRight(text, "\n")}, notes...), "\n"), nil
}

func cutNote(need int) string {
	if need > MaxBudget {
		return fmt.Sprintf("The reply was cut. Narrow the request, or pass %s=%d for more of it.", budgetArg, MaxBudget)
	}
	return fmt.Sprintf("The reply was cut. Pass %s=%d for all of it.", budgetArg, min(need+need/10, MaxBudget))
}
