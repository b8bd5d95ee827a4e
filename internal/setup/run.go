package setup

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/safefile"
	"github.com/agent-history/agent-history/internal/base/terminal"
)

// A Request is what the user asked for on the command line.
type Request struct {
	Clients []Client // none for all that are found
	// Toolsets are those for the server to offer. Without any, an entry keeps the
	// flags that it has, or else gets the lean list.
	Toolsets []string

	Remove, DryRun, PrintConfig bool
	NoHooks, AllHooks           bool
	Reset                       bool // forget what was declined

	// Person is asked before anything changes. With nil, the answer is yes to all
	// that was not declined, but for the optional hooks.
	Person Person
}

// A Person is someone at a terminal.
type Person interface {
	Tell(write func(*terminal.Printer))
	Ask(ctx context.Context, question string) (string, error)
}

// Run does what r asks for, and says what that was.
func (in *Installer) Run(ctx context.Context, r Request) (Report, error) {
	if r.Remove {
		return in.remove(ctx, r)
	}
	if strings.Contains(in.program, string(filepath.Separator)+"go-build") {
		return Report{}, fail.New(fail.Refused, "%s is deleted when `go run` ends, so no client could start it", in.program).
			Try("install the program, and run setup from there")
	}
	if strings.Contains(filepath.ToSlash(in.program), "/_npx/") && !r.PrintConfig {
		return Report{}, fail.New(fail.Refused, "%s is in the cache of npx, which npm may clear", in.program).
			Try("install the package with `npm install -g`, and run setup from there")
	}
	in.toolsets = strings.Join(r.Toolsets, ",")
	if r.Reset {
		in.forget()
	}
	for _, c := range r.Clients {
		in.choose(c.Offer(), Unasked)
	}
	found := r.Clients
	if len(found) == 0 {
		found = in.Found()
	}
	if !slices.ContainsFunc(found, func(c Client) bool { return !c.IsShell() }) && len(r.Clients) == 0 {
		return in.nothingFound(r), nil
	}
	in.followFlags(r, found)

	d := dialogue{in, r.Person}
	if r.Person != nil {
		manual, err := d.askClients(ctx, in.accepted(found))
		if err == nil && !manual {
			err = d.askExtras(ctx, in.accepted(found))
		}
		if r.PrintConfig = manual; err != nil {
			return Report{}, err
		}
	}
	clients := in.accepted(found)
	if r.PrintConfig {
		return in.printed(clients), nil
	}
	report, err := in.carryOut(ctx, r, func() Plan { return in.Connect(clients) })
	in.advise(&report, found)
	return report, err
}

func (in *Installer) followFlags(r Request, found []Client) {
	for _, c := range found {
		if r.NoHooks && c.HasHooks() {
			in.choose(c.HooksOffer(), No)
		} else if r.AllHooks {
			in.choose(c.HooksOffer(), Unasked)
		}
	}
	for _, extra := range Extras() {
		if r.AllHooks {
			in.choose(extraOffer(extra.Hook), Yes)
		}
	}
}

// accepted returns the clients that the user has not declined.
func (in *Installer) accepted(clients []Client) []Client {
	return slices.DeleteFunc(slices.Clone(clients), func(c Client) bool { return in.Answer(c.Offer()) == No })
}

// remove disconnects. A client that was named counts as declined from then on;
// after a removal of all, the next setup starts afresh.
func (in *Installer) remove(ctx context.Context, r Request) (Report, error) {
	for _, c := range r.Clients {
		in.choose(c.Offer(), No)
	}
	clients := r.Clients
	if len(clients) == 0 {
		clients = Clients()
		in.forget()
	}
	report, err := in.carryOut(ctx, r, func() Plan { return in.Disconnect(clients) })
	report.Removes = true
	if report.Applied && report.Files.Changes() && len(r.Clients) == 0 {
		report.Notes = append(report.Notes, in.env.Lang.Sprintf("The index and saved memory stay in %s.", in.env.DataDir()))
	}
	return report, err
}

// carryOut applies a plan unless the request or its person says otherwise.
func (in *Installer) carryOut(ctx context.Context, r Request, plan func() Plan) (Report, error) {
	report := Report{Program: in.program, Files: plan(), DryRun: r.DryRun}
	if r.DryRun {
		for i := range report.Files {
			report.Files[i].Preview = report.Files[i].diff()
		}
		return report, nil
	}
	if r.Person != nil && report.Files.Changes() {
		if yes, err := (dialogue{in, r.Person}).confirm(ctx, report.Files); !yes {
			return Report{Program: in.program, Cancelled: true}, err
		}
		report.Files = plan() // a running agent rewrites its settings often
	}
	report.Applied = true
	return report, safefile.Exclusively(ctx, in.env.DataDir(), func() error { return in.Apply(ctx, report.Files) })
}

func (in *Installer) printed(clients []Client) Report {
	report := Report{Program: in.program, Printed: true}
	for _, c := range clients {
		report.Snippets = append(report.Snippets, in.Snippets(c)...)
		if c.Hooks.HowToTrust != "" && in.Answer(c.HooksOffer()) != No {
			report.Next = append(report.Next, c.Title+": "+in.env.Lang.Text(c.Hooks.HowToTrust))
		}
	}
	return report
}

func (in *Installer) nothingFound(r Request) Report {
	return Report{
		Program: in.program, DryRun: r.DryRun, Printed: r.PrintConfig, Applied: !r.DryRun && !r.PrintConfig,
		Snippets: in.Snippets(Client{Agent: &agent.Agent{}}),
		Notes: []string{in.env.Lang.Sprintf("Found no agent's settings under %s. Name one with --client: %s.",
			in.env.Home, strings.Join(Names(agents()), ", "))},
	}
}

// advise adds what is left for the user to do, and to know.
func (in *Installer) advise(report *Report, found []Client) {
	if report.Cancelled {
		return
	}
	var declined []string
	hooked := false
	for _, c := range found {
		switch {
		case in.Answer(c.Offer()) == No:
			declined = append(declined, c.Title)
		case c.IsManual():
			report.Snippets = append(report.Snippets, in.Snippets(c)...)
		case in.Answer(c.HooksOffer()) == No:
			declined = append(declined, in.env.Lang.Sprintf("%s's hooks", c.Title))
		case c.HasHooks():
			hooked = true
			if c.Hooks.HowToTrust != "" && len(in.Inspect(c).Untrusted) > 0 {
				report.Next = append(report.Next, c.Title+": "+in.env.Lang.Text(c.Hooks.HowToTrust))
			}
		}
	}
	if len(declined) > 0 {
		report.Notes = append(report.Notes, in.env.Lang.Sprintf(
			"Left out, as you chose: %s. `agent-history setup --reset` forgets that.", strings.Join(declined, ", ")))
	}
	if !report.Applied || !report.Files.Changes() {
		return
	}
	if !slices.ContainsFunc(found, func(c Client) bool { return !c.IsShell() }) {
		report.Next = append(report.Next, in.env.Lang.Text("Open a new terminal"))
		return
	}
	report.Next = append(report.Next,
		in.env.Lang.Text("Restart running agents; `agent-history doctor` then checks each one"))
	if hooked && len(in.unaskedExtras()) == len(Extras()) {
		report.Notes = append(report.Notes,
			in.env.Lang.Text("The re-read guard and the fix, stop and prompt hooks are off; --all-hooks adds them."))
	}
}

func (in *Installer) unaskedExtras() []Extra {
	return slices.DeleteFunc(Extras(), func(e Extra) bool { return in.Answer(extraOffer(e.Hook)) != Unasked })
}

// Check refuses flags that contradict each other.
func (r Request) Check() error {
	chooses := r.NoHooks || r.AllHooks || len(r.Toolsets) > 0
	switch {
	case r.NoHooks && r.AllHooks:
		return fail.New(fail.Usage, "--no-hooks and --all-hooks contradict each other").Try("pass one of them")
	case r.Remove && (r.PrintConfig || r.Reset || chooses):
		return fail.New(fail.Usage, "--remove goes only with --client, --dry-run and --yes").
			Try("to take out just the hooks, run `agent-history setup --no-hooks`")
	}
	return nil
}
