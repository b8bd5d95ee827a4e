package hook

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/model"
)

// Options are a hook's command line.
type Options struct {
	Name   agent.Hook
	Client string
	// Project is the folder to use if the payload names none.
	Project string
	// Exclude lists the agents whose sessions stay out of the brief. Nil means the
	// client itself.
	Exclude *string
	// Sessions is how many sessions the brief covers.
	Sessions int
}

// ParseArgs reads the words after "hook". What it does not know, it passes over:
// the settings may have been written by another release.
func ParseArgs(args []string) Options {
	opts := Options{Client: agent.DefaultName, Sessions: 1}
	for i := 0; i < len(args); i++ {
		flag, value, joined := strings.Cut(args[i], "=")
		if !strings.HasPrefix(flag, "-") {
			if opts.Name == "" {
				opts.Name = agent.Hook(args[i])
			}
			continue
		}
		if !joined && flag != "--json" && i+1 < len(args) && !strings.HasPrefix(args[i+1], "--") {
			i++
			value = args[i]
		}
		switch flag {
		case "--source":
			opts.Client = value
		case "--project":
			opts.Project = value
		case "--exclude-source":
			opts.Exclude = &value
		case "--sessions":
			if n, err := strconv.Atoi(value); err == nil && n > 0 {
				opts.Sessions = n
			}
		}
	}
	return opts
}

// check returns the client that the options name.
func (o Options) check() (*agent.Agent, error) {
	if !slices.Contains(agent.AllHooks(), o.Name) {
		return nil, fmt.Errorf("no hook is named %q; use one of %v", o.Name, agent.AllHooks())
	}
	client, found := agent.Find(o.Client)
	if !found || !client.HasHooks() {
		names := agent.Names(agent.Where((*agent.Agent).HasHooks))
		return nil, fmt.Errorf("--source: no client is named %q; use one of %v", o.Client, names)
	}
	return client, nil
}

// excluded returns the agents whose sessions stay out of the brief.
func (o Options) excluded() []model.Source {
	if o.Exclude == nil {
		return []model.Source{model.Source(o.Client)}
	}
	sources, _ := agent.ParseSources(*o.Exclude) // a word such as "none" excludes none
	return sources
}
