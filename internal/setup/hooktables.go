package setup

import (
	"slices"

	"github.com/agent-history/agent-history/internal/base/tomledit"
)

// A hookTable is one [[hooks]] in a TOML file.
type hookTable struct {
	Event   string `toml:"event"`
	Command string `toml:"command"`
	Timeout int    `toml:"timeout"`
}

// hookTables are our hooks in a TOML file. They are known by their commands,
// since a client that rewrites the file drops its comments.
type hookTables struct{ hookEntries }

// calls returns the tables of a file, and for each the call of ours that it has, or nil.
func (h hookTables) calls(file []byte) ([]hookTable, []*hookCall, error) {
	var settings struct {
		Hooks []hookTable `toml:"hooks"`
	}
	_, err := tomledit.Get(file, nil, &settings)
	calls := make([]*hookCall, len(settings.Hooks))
	for i, table := range settings.Hooks {
		if call, ok := parseHookCall(table.Command, h.program); ok {
			calls[i] = &call
		}
	}
	return settings.Hooks, calls, err
}

func (h hookTables) put(file []byte) ([]byte, error) {
	tables, calls, err := h.calls(file)
	if err != nil {
		return nil, err
	}
	stays := make([]bool, len(tables))
	var missing []hookTable
	for _, e := range h.Events {
		wanted, found := hookTable{e.Name, h.command(h.shell, e, ""), h.timeout(e)}, false
		for i, call := range calls {
			if call != nil && call.hook == e.Hook && tables[i].Event == e.Name && !found {
				wanted.Command = h.command(h.shell, e, call.flags)
				found = call.wrapped || tables[i].Command == wanted.Command
				stays[i] = found
			}
		}
		if !found {
			missing = append(missing, wanted)
		}
	}
	stale := func(i int) bool {
		return !stays[i] && calls[i] != nil && !calls[i].wrapped &&
			slices.ContainsFunc(missing, func(t hookTable) bool { return t.Event == tables[i].Event })
	}
	return tomledit.ReplaceTables(file, "hooks", stale, missing...)
}

func (h hookTables) take(file []byte, was origin) ([]byte, error) {
	_, calls, err := h.calls(file)
	if err != nil {
		return nil, err
	}
	return tomledit.ReplaceTables[hookTable](file, "hooks", func(i int) bool {
		return calls[i] != nil && !calls[i].wrapped && (was.known || samePath(calls[i].program, h.program))
	})
}
