package team

import (
	"strings"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/render/transcript"
)

// Joined is the outcome of naming a server.
type Joined struct {
	Server  string `json:"server"`
	Machine string `json:"machine"`
	Created bool   `json:"created"` // its tables were made just now
}

// WriteText says what to do next.
func (j Joined) WriteText(p *terminal.Printer) {
	p.Printf("%s Connected to %s, as the machine %s.\n", terminal.Good("✓"), terminal.Accent(j.Server), terminal.Bold(j.Machine))
	if j.Created {
		p.Println("The server is now set up, and you administer it. Let others in with: agent-history team grant ROLE KEY")
	}
	p.Hintf("A project is sent only once you share it: agent-history team push PROJECT")
}

// WriteText lists all that would leave.
func (plan *Plan) WriteText(p *terminal.Printer) {
	const summaryLength = 100
	leaves := false
	for _, out := range plan.Projects {
		if !out.Granted {
			p.Printf("%s: %s\n", terminal.Bold(out.Key), terminal.Warn("not granted, so nothing would be sent"))
			continue
		}
		p.Printf("%s: %s\n", terminal.Bold(out.Key), amount(len(out.Sessions), len(out.Handoffs), "nothing new"))
		if len(out.Sessions) > 0 {
			transcript.WriteTable(p, out.Sessions)
		}
		for _, h := range out.Handoffs {
			p.Printf("handoff %s  %s\n", terminal.Accent(h.ShortID()), plain.Line(h.Summary, summaryLength))
		}
		writeHeldBack(p, out.HeldBack)
		leaves = leaves || len(out.Sessions)+len(out.Handoffs) > 0
	}
	if plan.Withdrawn > 0 {
		p.Printf("%s forgotten here would be deleted there.\n", terminal.Plural(plan.Withdrawn, "record"))
	}
	if leaves {
		p.Printf("\nThese would go to %s whole: prompts, replies, commands, their output, and the files\n", terminal.Accent(plan.Server))
		p.Println("that were read or edited. Secrets are masked. Read one with `show ID --tools`, or keep it back with `forget ID`.")
	} else {
		p.Println("Nothing would be sent.")
	}
}

// amount puts counts into words: "3 sessions and 1 handoff".
func amount(sessions, handoffs int, none string) string {
	switch {
	case sessions > 0 && handoffs > 0:
		return terminal.Plural(sessions, "session") + " and " + terminal.Plural(handoffs, "handoff")
	case sessions > 0:
		return terminal.Plural(sessions, "session")
	case handoffs > 0:
		return terminal.Plural(handoffs, "handoff")
	}
	return none
}

// WriteText says what went.
func (done Pushed) WriteText(p *terminal.Printer) {
	p.Printf("%s Pushed %s", terminal.Good("✓"), amount(done.Sessions, done.Handoffs, "nothing new"))
	if done.Bytes > 0 {
		p.Printf(" (%s)", terminal.Bytes(done.Bytes))
	}
	if done.Withdrawn > 0 {
		p.Printf("; deleted %s forgotten here", terminal.Plural(done.Withdrawn, "record"))
	}
	p.Println(".")
	for _, key := range done.NotGranted {
		p.Printf("%s You are no longer granted %s. Ask for it, or stop sharing it with `team withdraw`.\n", terminal.Warn("!"), key)
	}
	writeHeldBack(p, done.HeldBack)
}

func writeHeldBack(p *terminal.Printer, held []HeldBack) {
	for _, h := range held {
		p.Printf("%s Held back from %s: %s, because %s.\n", terminal.Warn("!"), h.Key, amount(h.Sessions, h.Handoffs, ""), h.Reason)
	}
	if len(held) > 0 {
		p.Hintf("To see them and decide: agent-history team push --held")
	}
}

// WriteText says what came and what went.
func (done Pulled) WriteText(p *terminal.Printer) {
	came, went := amount(done.Sessions, done.Handoffs, ""), amount(done.RemovedSessions, done.RemovedHandoffs, "")
	if came != "" {
		p.Printf("%s Pulled %s.\n", terminal.Good("✓"), came)
	}
	if went != "" {
		p.Printf("%s Erased the copies of %s.\n", terminal.Good("✓"), went)
	}
	if came+went == "" {
		p.Println("Nothing changed here.")
	}
}

// Withdrawn is what was deleted of one project.
type Withdrawn struct {
	Key      string `json:"project_key"`
	Sessions int    `json:"sessions"`
	Handoffs int    `json:"handoffs"`
}

// WriteText says what was deleted.
func (w Withdrawn) WriteText(p *terminal.Printer) {
	p.Printf("%s %s is not shared from here any more. Deleted %s from the server.\n",
		terminal.Good("✓"), terminal.Bold(w.Key), amount(w.Sessions, w.Handoffs, "nothing"))
}

// A GrantChange is a grant that was given or taken back.
type GrantChange struct {
	Grant
	Granted bool `json:"granted"`
}

// WriteText says what now holds.
func (g GrantChange) WriteText(p *terminal.Printer) {
	if g.Granted {
		p.Printf("%s %s may read %s and push to it.\n", terminal.Good("✓"), terminal.Bold(g.Role), g.Project)
	} else {
		p.Printf("%s %s has lost the grant of %s. Copies go with their next pull.\n",
			terminal.Good("✓"), terminal.Bold(g.Role), g.Project)
	}
}

// WriteText prints a row for each project.
func (st Status) WriteText(p *terminal.Printer) {
	if st.Server == "" {
		p.Println("No team server is set, and nothing opens a connection.")
		p.Hintf("Name one with: agent-history team init URL")
		return
	}
	p.Printf("%s, as the machine %s\n", terminal.Accent(st.Server), terminal.Bold(st.Machine))
	if st.Problem != "" {
		p.Println(terminal.Bad(st.Problem))
	}
	p.Println()
	if len(st.Projects) == 0 {
		p.Println("No projects.")
	} else {
		st.writeProjects(p)
	}
	writeHeldBack(p, st.HeldBack)
	if st.ToWithdraw > 0 {
		p.Printf("\nThe next push deletes %s forgotten here.\n", terminal.Plural(st.ToWithdraw, "record"))
	}
	if len(st.Grants) > 0 {
		p.Println()
		t := p.Table(terminal.Left("ROLE"), terminal.Left("IS GRANTED"))
		for _, g := range st.Grants {
			t.Row(g.Role, g.Project)
		}
		t.End()
	}
}

func (st Status) writeProjects(p *terminal.Printer) {
	if st.Problem != "" {
		for _, project := range st.Projects {
			p.Printf("%s: %s\n", project.Key, project.here())
		}
		return
	}
	t := p.Table(terminal.Left("PROJECT"), terminal.Right("SESSIONS"), terminal.Right("YOURS"),
		terminal.Right("HANDOFFS"), terminal.Right("MEMBERS"), terminal.Left("HERE"))
	for _, project := range st.Projects {
		t.Row(project.Key, project.Sessions, project.Own, project.Handoffs, project.Members, project.here())
	}
	t.End()
}

func (s *ProjectStatus) here() string {
	var words []string
	switch {
	case s.NotGranted:
		words = append(words, "shared, but not granted")
	case s.ToPush > 0:
		words = append(words, "shared, "+terminal.Count(s.ToPush)+" to push")
	case s.Shared:
		words = append(words, "shared")
	}
	if s.Mirrored {
		words = append(words, "mirrored")
	}
	return strings.Join(words, ", ")
}
