package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// defaultSentence has twenty words.
const defaultSentence = "why did the integration test fail with a timeout error after we changed the database connection settings in the config"

// serverCalls is enough searches to outweigh the noise in a server's start.
const serverCalls = 50

func searchCases() []benchCase {
	return []benchCase{
		{"search/rare", "search, rare word", func(b *bench) (result, error) { return b.search(b.rare) }},
		{"search/misspelt", "search, misspelt word", func(b *bench) (result, error) { return b.search(misspeltWord) }},
		{"search/common", "search, common word", func(b *bench) (result, error) { return b.search(b.common) }},
		{"search/sentence", "search, sentence", func(b *bench) (result, error) { return b.search(b.sentence) }},
		{"server/rare", "search in a running server, rare word", func(b *bench) (result, error) { return b.searchInServer(b.rare) }},
		{"server/common", "search in a running server, common word", func(b *bench) (result, error) { return b.searchInServer(b.common) }},
		{"server/sentence", "search in a running server, sentence", func(b *bench) (result, error) { return b.searchInServer(b.sentence) }},
	}
}

// finds reports an error if a search has no result, which would be quick for
// the wrong reason.
func (b *bench) finds(query string) error {
	var reply struct{ Results []json.RawMessage }
	if err := b.ask(&reply, "search", query); err != nil {
		return err
	}
	if len(reply.Results) == 0 {
		return fmt.Errorf("a search for %q finds nothing", query)
	}
	return nil
}

func (b *bench) search(query string) (result, error) {
	if err := b.finds(query); err != nil {
		return result{}, err
	}
	return b.time("search", query)
}

// searchInServer measures one search. A process tells its CPU time only when it
// ends, so that is the difference between a server that searches once and one
// that goes on searching.
func (b *bench) searchInServer(query string) (result, error) {
	if err := b.finds(query); err != nil {
		return result{}, err
	}
	s, err := median(b.runs, func() (sample, error) {
		once, err := b.serve(query, 1)
		if err != nil {
			return sample{}, err
		}
		many, err := b.serve(query, 1+serverCalls)
		many.cpu = (many.cpu - once.cpu) / serverCalls
		return many, err
	})
	return result{sample: s, note: fmt.Sprintf("each of %d in a row", serverCalls)}, err
}

// serve has a new server search n times. It returns the CPU time and memory of
// the whole process, and the median wall time of a search.
func (b *bench) serve(query string, n int) (sample, error) {
	cmd := b.command("serve")
	session, err := mcp.NewClient(&mcp.Implementation{Name: "benchmarks", Version: "1"}, nil).Connect(b.ctx, &mcp.CommandTransport{Command: cmd}, nil)
	if err != nil {
		return sample{}, fmt.Errorf("start the server: %w", err)
	}
	call, err := median(n, func() (sample, error) {
		start := time.Now()
		reply, err := session.CallTool(b.ctx, &mcp.CallToolParams{Name: "search_history", Arguments: map[string]string{"query": query}})
		if err == nil && reply.IsError {
			err = errors.New("search_history answered with an error")
		}
		return sample{wall: time.Since(start)}, err
	})
	err = errors.Join(err, session.Close())
	s := cost(cmd)
	s.wall = call.wall
	return s, err
}
