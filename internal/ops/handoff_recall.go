package ops

import (
	"context"
	"strings"

	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/handoff"
	"github.com/agent-history/agent-history/internal/ops/op"
	"github.com/agent-history/agent-history/internal/search/recall"
)

type recallArgs struct {
	ID       string      `json:"session_id" arg:"ID" complete:"session" help:"a session's id, or the start of it" toolhelp:"a prefix works"`
	Query    string      `json:"query" short:"q" default:"" help:"words to find in the session" toolhelp:"-"`
	Source   app.Sources `json:"source" type:"string" default:"claude" help:"the session's agent, where the id is ambiguous" toolhelp:"only if the id is ambiguous"`
	Message  *int        `json:"message" short:"m" help:"the N of [mN]: that event, whole" toolhelp:"N of [mN]"`
	Max      int         `json:"max_hits" short:"n" default:"5" help:"matches to show; 0 for all" toolhelp:"-"`
	Offset   int         `json:"offset" help:"start the event's text at this byte" toolhelp:"-"`
	Subagent string      `json:"subagent" help:"only this subagent's work: its id, or the start of it" toolhelp:"-"`
}

func (in recallArgs) ReplyTokens() int {
	if in.Query == "" && in.Message == nil {
		return handoff.CheckpointTokens + op.DefaultBudget/10
	}
	return op.BudgetFor(in.Max, 5)
}

func recallOp() op.Op {
	return op.Define(op.Spec{
		Tool:     "session_recall",
		Command:  "recall",
		Summary:  "Get exact text back from a session, the running one included.",
		Details:  "It covers messages, commands, edits and whole tool outputs, also of subagents. With neither a query nor a message, it prints the compaction checkpoint.",
		Guidance: "With neither query nor message: its requests, constraints and state, as needed after a compaction.",
		Example:  "agent-history recall 3f09c1 --query \"pool timeout\"\nagent-history recall 3f09c1 --message 212\nagent-history recall 3f09c1",
		Effect:   op.ReadOnly,
		Core:     true,
	}, func(ctx context.Context, a *app.App, in recallArgs) (recall.Result, error) {
		ix, session, err := a.Session(ctx, in.ID, in.Source)
		if err != nil {
			return recall.Result{}, err
		}
		if n, ok := recall.Pointer(in.Query); ok && in.Message == nil {
			in.Message = &n
		}
		switch {
		case in.Message != nil:
			return recall.Message(ctx, ix, session, in.Subagent, *in.Message, in.Offset)
		case strings.TrimSpace(in.Query) != "":
			return recall.Find(ctx, ix, session, in.Subagent, in.Query, in.Max)
		}
		facts, err := handoff.Read(ctx, ix, session)
		if err != nil {
			return recall.Result{}, err
		}
		return recall.Result{SessionID: session.ID, Source: session.Source, State: handoff.Checkpoint(facts)}, nil
	})
}
