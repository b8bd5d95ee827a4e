package task

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/work/task/ref"
	"github.com/agent-history/agent-history/model"
)

// Branches returns the branches of the sessions that match f which a person may mean by
// a name: the one called so, in any letter case and with or without its remote, or else
// all that have its words in a row. "wingman" finds "dp/entire-wingman".
func Branches(ctx context.Context, ix *index.Index, f index.Filter, typed string) ([]string, error) {
	all, err := ix.Branches(ctx, f)
	if err != nil {
		return nil, err
	}
	typed = strings.TrimSpace(typed)
	local := typed
	for _, prefix := range []string{"refs/heads/", "refs/", "remotes/", "origin/", "upstream/"} {
		local = strings.TrimPrefix(local, prefix)
	}
	for _, means := range []func(string) bool{
		func(name string) bool { return name == typed },
		func(name string) bool { return name == local },
		func(name string) bool { return strings.EqualFold(name, local) },
		func(name string) bool { return !IsLasting(local) && strings.Contains(spaced(name), spaced(local)) },
	} {
		if meant := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return !means(name) }); len(meant) > 0 {
			return meant, nil
		}
	}
	return nil, nil
}

// spaced returns a name's words in lower case, with a space before and after each.
func spaced(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return " " + strings.Join(words, " ") + " "
}

// OnPullRequest returns the sessions that match f and belong to a pull request's task or
// worked on it, and apart from them those that only mention it.
func OnPullRequest(ctx context.Context, ix *index.Index, f index.Filter, pr ref.Ref) (working, mentioning []model.Session, _ error) {
	f.Topic, f.Limit = pr.Topic, 0
	sessions, err := ix.Sessions(ctx, f)
	if err != nil {
		return nil, nil, err
	}
	referrers, err := ix.RefReader().Of(ctx, pointers(sessions))
	if err != nil {
		return nil, nil, err
	}
	foreign := func(r ref.Ref) bool { return !r.Agrees(pr) }
	doubtful := map[string]bool{} // projects in which the number has meant another repository's
	for _, s := range referrers {
		s.Refs = slices.DeleteFunc(s.Refs, func(r ref.Ref) bool { return r.Topic != pr.Topic })
		doubtful[s.ProjectKey] = doubtful[s.ProjectKey] || slices.ContainsFunc(s.Refs, foreign)
	}
	for _, s := range referrers {
		switch sure := slices.ContainsFunc(s.Refs, func(r ref.Ref) bool { return r.Scope == pr.Scope }); {
		case doubtful[s.ProjectKey] && !sure:
		case slices.ContainsFunc(s.Refs, func(r ref.Ref) bool { return r.Role != ref.Mentions }):
			working = append(working, *s.Session)
		default:
			mentioning = append(mentioning, *s.Session)
		}
	}
	tasks, err := Group(ctx, ix, working)
	for _, t := range tasks {
		if t.PullRequest == pr.Number() {
			working = append(working, t.Sessions...)
		}
	}
	return working, mentioning, err
}
