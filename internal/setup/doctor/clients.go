package doctor

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/agent/hookstate"
	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/base/regularfile"
	"github.com/agent-history/agent-history/internal/setup"
)

// CheckClients checks each client that is installed. With fix, it first brings
// those up to date that the user has not declined.
func (r *Report) CheckClients(ctx context.Context, env config.Env, in *setup.Installer, fix bool) error {
	r.Program = in.Program()
	found := slices.DeleteFunc(in.Found(), setup.Client.IsShell)
	wanted := slices.DeleteFunc(slices.Clone(found), func(c setup.Client) bool { return in.Answer(c.Offer()) == setup.No })
	plan := in.Connect(wanted)
	if fix {
		if err := in.Apply(ctx, plan); err != nil {
			return err
		}
		for _, c := range wanted {
			if parts := r.changing(plan.Of(c.Name)); parts != "" {
				r.Fixed = append(r.Fixed, r.Lang.Sprintf("%s: wrote its %s", c.Title, parts))
			}
		}
		plan = slices.DeleteFunc(plan, setup.File.Changes)
	}
	for _, c := range found {
		client := Client{Name: c.Name, Title: c.Title, State: "declined"}
		if in.Answer(c.Offer()) != setup.No {
			link := in.Inspect(c)
			client.Connected = link.Program != "" && !link.Missing && !link.Off
			client.State = r.checkLink(c, link, plan.Of(c.Name))
			client.Hooks = r.checkHooks(env, c, link)
		}
		r.Clients = append(r.Clients, client)
	}
	if len(found) == 0 {
		r.add(Problem{
			Warning, "clients", r.Lang.Text("no agent's settings were found"),
			r.Lang.Text("start your agent once, or run `agent-history setup --client NAME`"), false,
		})
	}
	r.checkHookLog(env)
	return nil
}

// changing names the parts that a plan changes.
func (r *Report) changing(plan setup.Plan) string {
	var parts []string
	for _, f := range plan {
		if f.Changes() && !slices.Contains(parts, f.What(r.Lang)) {
			parts = append(parts, f.What(r.Lang))
		}
	}
	return strings.Join(parts, ", ")
}

// checkLink adds the problems of a client's settings, and returns its state.
func (r *Report) checkLink(c setup.Client, link setup.Link, plan setup.Plan) string {
	for _, f := range plan {
		if f.Action == setup.Refuse {
			fix := r.Lang.Text("put that right, and run `agent-history doctor --fix`")
			r.add(Problem{Broken, c.Title, f.Path + ": " + f.Reason, fix, false})
		}
	}
	isUsersServer := func(f setup.File) bool { return f.Action == setup.Keep && f.Parts[0] == setup.Server }
	again := r.Lang.Sprintf("run `agent-history setup --client %s`", c.Name)
	switch {
	case c.IsManual():
		r.add(Problem{
			Warning, c.Title, r.Lang.Text("we cannot tell whether it is connected"),
			r.Lang.Sprintf("add what `agent-history setup --print-config --client %s` prints in its MCP dialogue", c.Name), false,
		})
		return "unknown"
	case link.Program == "" && slices.ContainsFunc(plan, isUsersServer):
		return "connected by hand"
	case link.Program == "":
		if slices.ContainsFunc(plan, func(f setup.File) bool { return f.Changes() && f.Parts[0] == setup.Server }) {
			r.add(Problem{Warning, c.Title, r.Lang.Text("it is not connected"), again, true})
		}
		return "not connected"
	case link.Missing:
		r.add(Problem{Broken, c.Title, r.Lang.Sprintf("it starts %s, which is not there", link.Program), again, true})
		return "broken"
	case link.Off:
		r.add(Problem{
			Warning, c.Title, r.Lang.Text("the agent-history server is turned off"),
			r.Lang.Text("turn it on in its MCP settings"), false,
		})
		return "turned off"
	case plan.Changes():
		r.add(Problem{Warning, c.Title, r.Lang.Sprintf("missing or out of date: %s", r.changing(plan)), again, true})
		return "out of date"
	}
	return "connected"
}

func (r *Report) checkHooks(env config.Env, c setup.Client, link setup.Link) (runs []HookRun) {
	var waiting []string
	for _, name := range link.Hooks {
		last := hookstate.LastRun(env, link.Source, string(name))
		// A hook that has run as it is now was approved, however the client noted that.
		run := HookRun{name, last, !slices.Contains(link.Untrusted, name) || last.After(link.Changed)}
		if runs = append(runs, run); !run.Trusted {
			waiting = append(waiting, string(name))
		}
	}
	if len(waiting) > 0 {
		r.add(Problem{
			Warning, c.Title, r.Lang.Sprintf("hooks that you have not trusted yet: %s", strings.Join(waiting, ", ")),
			r.Lang.Text(link.Trust), false,
		})
	}
	if link.HooksOff && len(runs) > 0 {
		r.add(Problem{
			Warning, c.Title, r.Lang.Text("all its hooks are turned off"),
			r.Lang.Text(`take "disableAllHooks" out of its settings`), false,
		})
	}
	return runs
}

// recentFailure is how long a hook's failure is worth a mention.
const recentFailure = 24 * time.Hour

// checkHookLog is the only way to learn that a hook failed: it tells its agent nothing.
func (r *Report) checkHookLog(env config.Env) {
	log, _ := regularfile.ReadFile(hookstate.LogPath(env))
	count, last := 0, ""
	for line := range strings.Lines(string(log)) {
		stamp, text, _ := strings.Cut(strings.TrimSpace(line), " ")
		if at, err := time.Parse(time.RFC3339, stamp); err == nil && env.Now().Sub(at) < recentFailure {
			count, last = count+1, text
		}
	}
	if count > 0 {
		r.add(Problem{
			Warning, "hooks", r.Lang.Sprintf("failures in the last day: %d, the last one %q", count, last),
			r.Lang.Sprintf("see %s, and report what keeps coming back", hookstate.LogPath(env)), false,
		})
	}
}
