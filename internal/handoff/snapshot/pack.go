package snapshot

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/handoff/claim"
	"github.com/agent-history/agent-history/internal/memory"
	"github.com/agent-history/agent-history/internal/memory/view"
)

// A Pack is a snapshot for someone who takes up the work: from what holds
// everywhere down to what is open now.
type Pack struct {
	*Snapshot
	Task string `json:"task,omitempty"`
	// Deep asks for whole lists and texts, the changed files, and the notes of
	// every task and file.
	Deep bool `json:"deep"`
}

const (
	shallowItems  = 6
	shallowLength = 300 // characters
)

type layer struct {
	title string
	items []string
	shown int
}

// WriteText gives each layer its share of the budget, an item at a time.
func (k Pack) WriteText(p *terminal.Printer) {
	p.Println(terminal.Bold("Resume pack for "+k.Project), terminal.Dim(k.place()))
	if h := k.Handoff; h != nil {
		p.Println("Latest handoff:", view.Byline(p, h.Meta))
	}
	for _, doubt := range k.Doubts {
		p.Println(terminal.Warn("⚠"), doubt)
	}
	layers, left := k.layers()
	if len(layers) == 0 {
		p.Println("Nothing is saved or recorded for this project yet.")
	}
	k.share(layers, p)
	for _, l := range layers {
		left += len(l.items) - l.shown
		if l.shown > 0 {
			p.Heading(l.title)
		}
		for _, item := range l.items[:l.shown] {
			p.Println("-", item)
		}
	}
	if left > 0 {
		p.Println()
		if k.Deep {
			p.Hintf("%d more; a larger max_tokens gives them.", left)
		} else {
			p.Hintf("%d more; %s gives them.", left, p.Pick("--deep", "deep=true"))
		}
	}
}

func (k Pack) place() string {
	place := ""
	if k.Commit != "" {
		place = fmt.Sprintf("· %s @ %.7s ", cmp.Or(k.Branch, "detached"), k.Commit)
	}
	if k.Session != "" {
		place += "· filled in from session " + terminal.ShortID(k.Session)
	}
	return place
}

func (k Pack) share(layers []layer, p *terminal.Printer) {
	const hintTokens = 30
	room := p.Room() - hintTokens
	for round, grew := 0, true; grew && (k.Deep || round < shallowItems); round++ {
		grew = false
		for i := range slices.Backward(layers) { // where room is short, what is open now matters most
			l := &layers[i]
			if l.shown < round || l.shown == len(l.items) {
				continue
			}
			if !k.Deep {
				l.items[round] = plain.Line(l.items[round], shallowLength)
			}
			cost := plain.Tokens("- " + l.items[round] + "\n")
			if round == 0 {
				cost += plain.Tokens("\n" + l.title + "\n")
			}
			if cost <= room {
				l.shown, room, grew = round+1, room-cost, true
			}
		}
	}
}

// layers returns those that hold something, and how many items only a deep pack has.
func (k Pack) layers() (layers []layer, deeper int) {
	add := func(title string, items []string) {
		if len(items) > 0 {
			layers = append(layers, layer{title: title, items: slices.Clone(items)})
		}
	}
	for _, scope := range memory.Scopes() {
		var lines []string
		for _, n := range k.Notes {
			switch {
			case n.Scope != scope || n.Type.Actionable() || n.Type == memory.Summary && !k.Deep:
			case k.Deep || n.Pinned || k.concerns(n):
				lines = append(lines, n.line())
			default:
				deeper++
			}
		}
		add(capital(string(scope))+" notes", lines)
	}
	unnoted := func(entries []Entry) []string {
		return Each(slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return e.Source == "" }), Entry.Line)
	}
	if k.Goal != "" {
		add("Goal", []string{k.Goal})
	}
	add("The user said", k.Said)
	add("Decided", unnoted(k.Decisions))
	add("Tried and dropped", unnoted(k.Failures))
	if files := Each(slices.Concat(k.Changed, k.Removed), func(f File) string { return f.Path + ": " + f.What }); k.Deep {
		add(fmt.Sprintf("Changed since %.7s", k.Base), files)
	} else {
		deeper += len(files)
	}
	add("Done", Each(k.Done, verdict))
	add("In progress", Each(k.InProgress, verdict))
	add("Blockers", k.Blockers)
	add("Open questions", k.Questions)
	add("Open tasks", k.WillDo)
	add("Next steps", k.NextSteps)
	return layers, deeper
}

// concerns reports whether a note's scope takes in the work at hand.
func (k Pack) concerns(n Note) bool {
	switch n.Scope {
	case memory.TaskScope:
		return same(n.Task, k.Task)
	case memory.FileScope:
		return slices.ContainsFunc(k.Changed, func(f File) bool { return f.Path == n.Path })
	default:
		return true
	}
}

func (n Note) line() string {
	label := n.ShortID() + " " + string(n.Type)
	if n.Scope == memory.TaskScope || n.Scope == memory.FileScope {
		label += " on " + n.Target()
	}
	if n.Status == memory.Stale {
		label += ", stale"
	}
	if n.File != "" {
		label += ", from " + n.File
	}
	if n.Evidence == "" {
		return label + ": " + flat(n.Text)
	}
	return label + ": " + verdict(claim.Claim{Text: flat(n.Text), Verified: n.Verified, Evidence: n.Evidence})
}

func verdict(c claim.Claim) string {
	if c.Evidence == "" {
		return c.Mark() + " " + c.Text
	}
	return c.Mark() + " " + c.Text + " — " + c.Evidence
}
