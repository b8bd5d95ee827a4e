package agent

// amp keeps its threads on its maker's server. Older releases wrote them here.
func amp() *Agent {
	return &Agent{
		Name: "amp", Title: "Amp",
		History: History{Unread: []Place{"$XDG_DATA_HOME/amp/threads|~/.local/share/amp/threads"}},
	}
}
