package work

import (
	"slices"

	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/model"
)

// ShellWrites returns the changes to files that can be read off a run. A run that
// failed counts too, since what failed is usually the check after the change.
func (s *Session) ShellWrites(st *Step) []shell.Write {
	if !st.IsRun() || !slices.ContainsFunc(st.Call.Steps, shell.MayWrite) {
		return nil
	}
	if outcome := st.Call.Outcome; outcome != model.Passed && outcome != model.Unknown && outcome != model.Failed {
		return nil
	}
	return s.Script(st).Writes()
}
