package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/search"
	"github.com/agent-history/agent-history/internal/text/terms"
)

// depth is how far down an answer still counts.
const depth = 20

type question struct {
	Query string   `json:"query"`
	Gold  []string `json:"gold"`
}

func readQuestions(path string) ([]question, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var questions []question
	for decoder := json.NewDecoder(f); ; {
		var q question
		if err := decoder.Decode(&q); errors.Is(err, io.EOF) {
			return questions, nil
		} else if err != nil {
			return nil, fmt.Errorf("question %d: %w", len(questions)+1, err)
		}
		questions = append(questions, q)
	}
}

// tryCorpus indexes a corpus in a scratch folder, and adds its ranks to the trials.
func tryCorpus(ctx context.Context, dir string, trials []*trial) error {
	questions, err := readQuestions(filepath.Join(dir, "queries.jsonl"))
	if err != nil {
		return err
	}
	home, err := filepath.Abs(filepath.Join(dir, "home"))
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "ranking")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	a := app.New(config.Env{
		Vars: []string{"AGENT_HISTORY_HOME=" + scratch}, Home: home, Dir: scratch, OS: runtime.GOOS,
		Now: time.Now, Zone: time.UTC, Stdout: io.Discard, Stderr: io.Discard,
	}, app.CLI)
	defer a.Close()
	ix, err := a.Index(ctx)
	if err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(1, 1))
	for _, q := range questions {
		mistyped, err := mistype(ctx, ix, q.Query, random)
		if err != nil {
			return err
		}
		for _, t := range trials {
			req := search.Request{Query: q.Query, Max: depth, Now: time.Now().UTC(), Off: t.off, RankOnly: true}
			if t.typos {
				req.Query = mistyped
			}
			result, err := search.Run(ctx, ix, req)
			if err != nil {
				return err
			}
			t.ranks = append(t.ranks, 1+slices.IndexFunc(result.Results, func(f search.Found) bool { return slices.Contains(q.Gold, f.SessionID) }))
		}
	}
	return nil
}

// mistype puts one typo into the query's rarest word of four letters or more
// that the corpus has: a letter swapped, dropped, added or replaced, anywhere.
func mistype(ctx context.Context, ix *index.Index, query string, random *rand.Rand) (string, error) {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	var start, fewest int
	var word string
	err := ix.Match(ctx, index.Filter{}, func(m *index.Matcher) error {
		for at, w := range terms.Words(query) {
			if len(w) < 4 || strings.Trim(strings.ToLower(w), letters) != "" {
				continue
			}
			known, err := m.Known(ctx, terms.Of(w)[:1])
			if err != nil {
				return err
			}
			if len(known) > 0 && (word == "" || known[0].Passages < fewest) {
				start, word, fewest = at, w, known[0].Passages
			}
		}
		return nil
	})
	if err != nil || word == "" {
		return query, err
	}
	typo := word
	for typo == word {
		i, letter := random.IntN(len(word)-1), string(letters[random.IntN(len(letters))])
		typo = word[:i] + [...]string{word[i+1:i+2] + word[i:i+1], word[i+1 : i+2], letter + word[i:i+2], letter + word[i+1:i+2]}[random.IntN(4)] + word[i+2:]
	}
	return query[:start] + typo + query[start+len(word):], nil
}
