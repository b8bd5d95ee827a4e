// Package claim checks what a handoff says against the repository and the
// transcripts. It runs no tests, and takes nobody's word: a mark that the author
// wrote is dropped.
//
//	[V] Refunds round down in refund.go:42     refund.go has line 42
//	[V] The tests pass                         `go test ./...` passed after the last edit
//	[?] Merged as 4be1c07                      commit 4be1c07 is not in the repository
//	[?] Checkout feels faster
//
// A claim is verified if it cites something and all that it cites holds. That
// proves the citations, not the sentence around them.
package claim

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/gitstate"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/model"
)

// A Claim is one statement with its verdict.
type Claim struct {
	Text     string `json:"text"`
	Verified bool   `json:"verified"`
	// Evidence is what was found, for or against. It is empty if Text cites
	// nothing that can be checked.
	Evidence string `json:"evidence"`
}

// Mark returns "[V]" or "[?]".
func (c Claim) Mark() string {
	if c.Verified {
		return "[V]"
	}
	return "[?]"
}

// Checkable returns the claims that have evidence, the doubtful ones first.
func Checkable(claims []Claim) []Claim {
	var doubtful, verified []Claim
	for _, c := range claims {
		if c.Verified {
			verified = append(verified, c)
		} else if c.Evidence != "" {
			doubtful = append(doubtful, c)
		}
	}
	return append(doubtful, verified...)
}

// A Checker checks claims about one worktree. It asks git and the index only when
// a claim calls for it, and once. It is not for use by several goroutines.
type Checker struct {
	Project project.Project
	Env     []string            // git's
	Index   *index.Index        // may be nil
	Fresh   []*model.Transcript // sessions of which the index lacks the end

	repo  *gitstate.Repo
	files []string
	trail *trail
}

// A finding is the result for one citation.
type finding struct {
	holds bool
	text  string
}

// maxClaims bounds the git commands that one text can cause.
const maxClaims = 100

// All checks each statement of a text.
func (c *Checker) All(ctx context.Context, text string) []Claim {
	statements := Split(text)
	claims := make([]Claim, len(statements))
	for i, s := range statements {
		if claims[i].Text = s; i < maxClaims {
			claims[i] = c.Check(ctx, s)
		}
	}
	return claims
}

// Check checks one statement.
func (c *Checker) Check(ctx context.Context, statement string) Claim {
	command, rest := commandIn(statement)
	words := tokensOf(rest)
	findings := slices.Concat(c.checkFiles(ctx, words), c.checkCommits(ctx, words), c.checkRuns(ctx, command, words))
	verified := len(findings) > 0 && !slices.ContainsFunc(findings, func(f finding) bool { return !f.holds })
	var evidence []string
	for _, f := range findings {
		if f.holds == verified && !slices.Contains(evidence, f.text) {
			evidence = append(evidence, f.text)
		}
	}
	return Claim{Text: statement, Verified: verified, Evidence: strings.Join(evidence, "; ")}
}

// git returns nil outside a repository.
func (c *Checker) git() *gitstate.Repo {
	if c.repo == nil {
		c.repo, _ = gitstate.Open(c.Project.Root, c.Env)
	}
	return c.repo
}

// tokensOf splits a statement at spaces and at the punctuation around citations,
// so that a path or a commit stays whole.
func tokensOf(statement string) []string {
	words := strings.FieldsFunc(statement, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("`\",;“”，。、；（）", r)
	})
	for i, w := range words {
		if _, target, isLink := strings.Cut(w, "]("); isLink {
			w = target
		}
		words[i] = strings.TrimRight(strings.TrimLeft(w, "(['*"), ")]'*.:!?")
	}
	return words
}

// mentions reports whether one of words is among the cues, in any letter case.
func mentions(words []string, cues string) bool {
	return slices.ContainsFunc(words, func(w string) bool {
		return w != "" && strings.Contains(" "+cues+" ", " "+strings.ToLower(w)+" ")
	})
}
