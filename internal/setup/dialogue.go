package setup

import (
	"context"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/terminal"
)

// A dialogue puts the questions of a setup. Its answers go to the Installer,
// which remembers them only if the plan is applied.
type dialogue struct {
	*Installer
	Person
}

// choice asks until it gets one of the words, or its first letter. An empty
// answer means the first word.
func (d dialogue) choice(ctx context.Context, question string, words ...string) (string, error) {
	for {
		answer, err := d.Ask(ctx, question)
		if err != nil {
			return "", err
		}
		answer = strings.ToLower(answer)
		spoken := make([]string, len(words))
		for i, word := range words {
			spoken[i] = d.env.Lang.Text(word)
			if strings.HasPrefix(word, answer) || strings.HasPrefix(spoken[i], answer) {
				return word, nil
			}
		}
		d.Tell(func(p *terminal.Printer) { p.Hintf("Answer with one of: %s.", strings.Join(spoken, ", ")) })
	}
}

// askClients shows what was found, and reports whether the user would rather
// edit the settings themselves.
func (d dialogue) askClients(ctx context.Context, clients []Client) (manual bool, err error) {
	if len(clients) == 0 {
		return false, nil
	}
	d.Tell(func(p *terminal.Printer) {
		titles := make([]string, len(clients))
		for i, c := range clients {
			titles[i] = c.Title
		}
		p.Printf("Found %s.\n\n", terminal.Bold(strings.Join(titles, ", ")))
		t := p.Table(terminal.Left(""), terminal.Left(""))
		t.Indent = 2
		t.Row(terminal.Accent(p.Text("automatic")), p.Text("connect them all, after a look at the changes"))
		t.Row(terminal.Accent(p.Text("choose")), p.Text("the same, for those that you pick"))
		t.Row(terminal.Accent(p.Text("manual")), p.Text("print the settings for you to add, and change nothing"))
		t.End()
		p.Println()
	})
	mode, err := d.choice(ctx, d.env.Lang.Text("Which one? [A/c/m]"), "automatic", "choose", "manual")
	if mode != "choose" {
		return mode == "manual", err
	}
	for _, c := range clients {
		question := d.env.Lang.Sprintf("Connect %s? [Y/n]", c.Title)
		if c.IsShell() {
			question = d.env.Lang.Sprintf("Complete commands in %s? [Y/n]", c.Title)
		}
		answer, err := d.choice(ctx, question, "yes", "no")
		if err != nil {
			return false, err
		}
		if answer == "no" {
			d.choose(c.Offer(), No)
		}
	}
	return false, nil
}

// askExtras explains and offers each optional hook, once.
func (d dialogue) askExtras(ctx context.Context, clients []Client) error {
	if !slices.ContainsFunc(clients, func(c Client) bool { return c.HasHooks() && d.Answer(c.HooksOffer()) != No }) {
		return nil
	}
	for _, extra := range d.unaskedExtras() {
		d.Tell(func(p *terminal.Printer) { p.Printf("\n%s\n", p.Text(extra.Does)) })
		answer, err := d.choice(ctx, d.env.Lang.Sprintf("Add the %s? [y/N]", d.env.Lang.Text(extra.Title)), string(No), string(Yes))
		if err != nil {
			return err
		}
		d.choose(extraOffer(extra.Hook), Answer(answer))
	}
	return nil
}

// confirm shows a plan, and on request its diffs, and asks whether to apply it.
func (d dialogue) confirm(ctx context.Context, plan Plan) (bool, error) {
	d.Tell(func(p *terminal.Printer) {
		p.Println()
		plan.write(p, false)
		p.Println()
	})
	for {
		answer, err := d.choice(ctx, d.env.Lang.Text("Make these changes? [y/N, or d for the diff]"), "no", "yes", "diff")
		if answer != "diff" {
			return answer == "yes", err
		}
		d.Tell(func(p *terminal.Printer) {
			for _, f := range plan {
				p.Print(terminal.Diff(f.diff()))
			}
		})
	}
}
