package work

import (
	"slices"

	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/model"
)

// ShellWrites returns the changes to files that can be read off a run.
func (s *Session) ShellWrites(st *Step) []shell.Write {
	if !st.IsRun() || !slices.ContainsFunc(st.Call.Steps, shell.MayWrite) {
		return nil
	}
	switch st.Call.Outcome {
	case model.Passed, model.Unknown:
		return s.Script(st).Writes()
	case model.Failed:
		if len(s.Script(st).Writes()) == 0 {
			return nil // without loading the output
		}
		return s.Script(st).WritesDespite(st.Call.ExitCode, s.Text(st))
	default:
		return nil
	}
}
