package task

import (
	"slices"

	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/work"
	"github.com/agent-history/agent-history/model"
)

// People finish one job and plan the next in the same session. That session is tied to the one
// which carries the plan out, so a task can be a chain of jobs. Such a link is marked as new
// work, and nothing beyond it is said to continue or to end a session's own job.

// startsNewWork reports whether a plan was for another job than its planner's: both sessions
// changed code, but neither the same file nor on the same topic branch.
func (e *edge) startsNewWork() bool {
	sameBranch := e.from.branch.Topic != "" && e.from.branch.Topic == e.to.branch.Topic
	if e.reason != Plan || sameBranch {
		return false
	}
	planner, successor := e.from.files(work.IsCode), e.to.files(work.IsCode)
	return len(planner) > 0 && len(successor) > 0 && !overlap(planner, successor)
}

// shareFile reports whether two sessions changed the same file, in any worktree.
func shareFile(a, b *node) bool {
	all := func(string) bool { return true }
	return overlap(a.files(all), b.files(all))
}

// files returns those of the files of n's work that keep accepts, relative to its worktree.
func (n *node) files(keep func(string) bool) map[string]bool {
	files := map[string]bool{}
	for _, file := range n.Files {
		if rel, ok := project.WorkFile(n.Root, file); ok && keep(rel) {
			files[rel] = true
		}
	}
	return files
}

func overlap(a, b map[string]bool) bool {
	for file := range a {
		if b[file] {
			return true
		}
	}
	return false
}

// Around returns the part of the task that is a session's own job, with the session that planned it.
func (t *Task) Around(s *model.Session) Task {
	own := map[string]bool{s.ID: true}
	for known := 0; known < len(own); {
		known = len(own)
		for _, l := range t.Links {
			if !l.NewWork && (own[l.From] || own[l.To]) {
				own[l.From], own[l.To] = true, true
			}
		}
	}
	part := *t
	part.Links = slices.DeleteFunc(slices.Clone(t.Links), func(l Link) bool { return !own[l.To] })
	for _, l := range part.Links {
		own[l.From] = true
	}
	part.Sessions = slices.DeleteFunc(slices.Clone(t.Sessions), func(member model.Session) bool { return !own[member.ID] })
	if len(part.Sessions) < len(t.Sessions) { // they may be another job's
		part.Title, part.Branch, part.PullRequest = s.Title, "", 0
	}
	return part
}

// Planned returns the sessions that carried out a plan of s for new work.
func (t *Task) Planned(s *model.Session) []model.Session {
	return slices.DeleteFunc(slices.Clone(t.Sessions), func(member model.Session) bool {
		return !slices.ContainsFunc(t.Links, func(l Link) bool { return l.NewWork && l.From == s.ID && l.To == member.ID })
	})
}
