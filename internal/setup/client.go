package setup

import (
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/base/fail"
)

// A Client is an agent or editor that we connect to, or a shell.
type Client struct {
	*agent.Agent
	completion completionRow
}

// agents lists the clients that are no shell.
func agents() (clients []Client) {
	for _, a := range agent.Where(func(a *agent.Agent) bool { return a.Home != "" }) {
		clients = append(clients, Client{Agent: a})
	}
	return clients
}

// shells lists the shells. Each loads the completions from the program, so they
// follow its upgrades.
func shells() []Client {
	shell := func(name string, home, file agent.Place, line string) Client {
		return Client{&agent.Agent{Name: name, Title: name, Home: home}, completionRow{file, line}}
	}
	const bashFile = "bash-completion/completions/agent-history"
	return []Client{
		shell("bash", "~/.bashrc", "$XDG_DATA_HOME/"+bashFile+"|~/.local/share/"+bashFile,
			`[ -x PROGRAM ] && eval "$(PROGRAM completion bash)"`),
		shell("zsh", "$ZDOTDIR/.zshrc|~/.zshrc", "$DIR",
			`if (( $+functions[compdef] )) && [[ -x PROGRAM ]]; then source <(PROGRAM completion zsh); fi`),
		shell("fish", "$XDG_CONFIG_HOME/fish|~/.config/fish", "$DIR/completions/agent-history.fish",
			`test -x PROGRAM; and PROGRAM completion fish | source`),
	}
}

// Clients lists the agents, editors and shells that we know.
func Clients() []Client { return append(agents(), shells()...) }

// IsShell reports whether c gets only the completion of commands.
func (c Client) IsShell() bool { return c.completion.file != "" }

// ParseClients returns the clients with these names or titles, in their usual
// order. A name may also be a list of names, separated by commas.
func ParseClients(names []string) ([]Client, error) {
	all := Clients()
	var chosen []string
	for name := range strings.SplitSeq(strings.Join(names, ","), ",") {
		name = strings.TrimSpace(name)
		if slices.Contains(Names(all), usualName(name)) {
			chosen = append(chosen, usualName(name))
		} else if len(names) > 0 {
			return nil, fail.New(fail.Usage, "no client is named %q", name).Try("use one of: %s", strings.Join(Names(all), ", "))
		}
	}
	return slices.DeleteFunc(all, func(c Client) bool { return !slices.Contains(chosen, c.Name) }), nil
}

// usualName returns the one name for all spellings of a client's.
func usualName(spelling string) string {
	if a, found := agent.Find(spelling); found {
		return a.Name
	}
	return strings.ToLower(spelling)
}

// Names returns the clients' names.
func Names(clients []Client) []string {
	names := make([]string, len(clients))
	for i, c := range clients {
		names[i] = c.Name
	}
	return names
}
