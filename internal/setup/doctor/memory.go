package doctor

import (
	"context"
	"slices"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/handoff/snapshot/files"
	"github.com/agent-history/agent-history/internal/rules"
)

// CheckMemory lists what the installed agents are told in a project, and notes
// what one of them misses.
func (r *Report) CheckMemory(m rules.Memory) {
	r.Project = m.Root
	for _, a := range m.Agents {
		if !a.Installed {
			continue
		}
		for _, f := range a.Files {
			i := slices.IndexFunc(r.Memory, func(have MemoryFile) bool { return have.Path == f.Path })
			if i < 0 {
				i, r.Memory = len(r.Memory), append(r.Memory, MemoryFile{Path: f.Path, Rules: len(f.Rules)})
			}
			if f.Problem != "" && agent.IsDocument(f.Target) { // an import of anything else is no fault
				r.add(Problem{Warning, string(a.Name), f.Path + ": " + f.Problem, r.Lang.Text("make it readable and short enough"), false})
			}
			r.Memory[i].Agents = append(r.Memory[i].Agents, a.Name)
		}
		for _, hidden := range a.Hidden {
			if m.Misses(hidden) {
				r.add(Problem{
					Warning, string(a.Name), r.Lang.Sprintf("it does not read %s, since %s exists", hidden.Path, hidden.By),
					r.Lang.Text("import the one from the other, or copy its text; `agent-history sync-memory` copies only rules"), false,
				})
			}
		}
	}
	r.checkDrift(m)
}

// checkDrift recommends a sync only if that is the whole cure. A contradiction, or a
// document that two files hold, is for a person to settle.
func (r *Report) checkDrift(m rules.Memory) {
	untold := slices.DeleteFunc(slices.Clone(m.Drift), func(d rules.Drift) bool {
		return !slices.ContainsFunc(m.Agents, func(a rules.Agent) bool { return a.Installed && slices.Contains(d.Lacks, a.Name) })
	})
	if len(untold) == 0 {
		return
	}
	fix := r.Lang.Text("`agent-history memory` lists them, and `agent-history sync-memory` copies them")
	if len(m.Copied()) < len(m.Drift) || slices.ContainsFunc(m.Links, func(l rules.Link) bool { return l.Instead }) {
		fix = r.Lang.Text("`agent-history memory` lists them, and says which files contradict each other or should import each other")
	}
	problem := r.Lang.Sprintf("some agents are not told %s that others are", terminal.PluralIn(r.Lang, len(untold), "rule"))
	r.add(Problem{Warning, "memory files", problem, fix, false})
}

// CheckHandoffFiles notes the files of saved memory in a worktree that are not
// imported, such as a damaged .handoff/context.md.
func (r *Report) CheckHandoffFiles(ctx context.Context, w files.Worktree) {
	faults, err := w.Faults(ctx)
	if err != nil {
		r.Fail("memory files", err, r.Lang.Text("run `agent-history doctor --fix`"))
	}
	for _, f := range faults {
		r.add(Problem{
			Warning, "memory files", r.Lang.Sprintf("%s is neither imported nor updated: %s", f.File, r.Lang.Text(f.Reason)),
			r.Lang.Text(f.Fix), false,
		})
	}
}
