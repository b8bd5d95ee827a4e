package handoff

import (
	"fmt"
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/internal/work/speech"
)

// CheckpointTokens bounds a checkpoint. With a frame around it, it stays under
// 2,000 tokens and so under 8,000 characters; Claude Code cuts a hook's output
// at 10,000.
const CheckpointTokens = 1900

// Checkpoint returns what an agent needs back after a compaction, most important
// first. It sits beside the agent's own summary, so it holds what summaries
// blur: exact words and exact state. It is empty if the user never spoke.
func Checkpoint(f Facts) string {
	r := f.Request
	if r == nil {
		return ""
	}
	label, stopLabel := "Current request", "Step in flight "
	if f.Stop.State == work.Answered {
		label, stopLabel = "Last request, already answered", "Stopped "
	}
	var s sheet
	s.add(line{write: fixed("Checkpoint of this session, taken from its transcript. Quotes are the user's exact words.")})
	s.add(line{write: func(size int) string {
		return fmt.Sprintf(`%s %s: "%s"`, label, r.cite(), userWords(r.Text, 5*requestTokens*size))
	}})
	s.add(line{write: r.answersLine})
	s.add(line{write: userLine("  before that", r.Continues, requestTokens)})
	s.add(line{write: list("Then", bullets, r.Then, 3, userItem)})
	s.add(line{write: list("Still in force", bullets, f.Constraints, 12, wholeItem)})
	s.add(line{weight: major, write: list("Chosen", bullets, f.Choices, 4, choiceItem)})
	s.add(line{write: fixed(stopLabel + terminal.Cite(f.Stop.Pointer) + ": " + f.Stop.describe())})
	s.add(line{weight: major, write: capped(f.Stop.saidLine, 2)})
	s.add(line{write: list("Failing", bullets, f.failing(), 3, checkItem)})
	s.add(line{write: list(f.todosLabel(), bullets, f.OpenTodos, 6, textItem)})
	s.add(line{weight: major, write: f.checksLine})
	s.add(line{weight: major, write: list("Edited", ", ", f.Files, 8, textItem)})
	s.add(line{weight: major, write: list("Tried and dropped", bullets, f.abandoned(), 2, deadEndItem)})
	s.add(line{weight: minor, write: capped(list("Worked instead", bullets, f.Corrected, 1, correctedItem), 2)})
	s.add(line{weight: major, write: list("Delivered", ", ", f.Delivered, 3, deliveryItem)})
	s.add(line{weight: minor, write: list("Failed earlier, and no later pass covers it", bullets, f.leftBehind(), 1, checkItem)})
	s.add(line{weight: minor, write: list("Done todos", "; ", f.DoneTodos, 3, textItem)})
	s.add(line{weight: major, write: f.goalLine})
	s.add(line{weight: minor, write: list("Earlier requests (do not redo the answered ones)", bullets, f.besidesGoal(), 3, userItem)})
	s.add(line{write: fixed(fmt.Sprintf("Exact text of any [mN]: session_recall(session_id=%q, message=N), or query=WORDS.", terminal.ShortID(f.SessionID)))})
	return s.fit(CheckpointTokens)
}

// capped keeps a line from growing beyond a size.
func capped(write func(int) string, most int) func(int) string {
	return func(size int) string { return write(min(size, most)) }
}

// goalLine is empty where the goal is shown as the request.
func (f *Facts) goalLine(size int) string {
	r := f.Request
	if r == nil || f.beganEarlier {
		return ""
	}
	if r.Pointer == f.goalAt || r.Continues != nil && r.Continues.Pointer == f.goalAt {
		return ""
	}
	if strings.Contains(speech.LastSentence(f.Goal), "://") { // the address is what it is about
		return userLine("Began as", &Quote{Pointer: f.goalAt, Text: f.Goal}, quoteTokens)(size)
	}
	return "Began as " + terminal.Cite(f.goalAt) + ": " + opening(f.Goal, quoteTokens*size)
}

func (f *Facts) besidesGoal() []Quote {
	if n := len(f.Earlier); n > 0 && !f.beganEarlier && f.Earlier[n-1].Pointer == f.goalAt {
		return f.Earlier[:n-1]
	}
	return f.Earlier
}

// SummaryNote asks the model that writes a compaction's summary to keep the
// user's standing constraints. It is empty if there are none.
func SummaryNote(f Facts) string {
	const tokens = 500
	var b strings.Builder
	for _, q := range f.Constraints {
		if item := bullets + `"` + q.Text + `"`; plain.Tokens(b.String()+item) <= tokens {
			b.WriteString(item)
		}
	}
	if b.Len() == 0 {
		return ""
	}
	return plain.Text("Keep these standing constraints of the user in the summary, word for word, unless the user has lifted them:" + b.String())
}
