// Command team measures a built agent-history against a PostgreSQL server.
//
// Each corpus is one member's: a folder with home/, the agents' histories, which
// is only read. All members push everything, and then the first one searches:
//
//	.ci/postgres go run -tags fts5 ./benchmarks/team -binary ./agent-history corpus-1 corpus-2
//
// If the first corpus has a queries.jsonl, as for benchmarks/ranking, its
// questions are asked at home, and by a newcomer who has only the server.
package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"

	"github.com/agent-history/agent-history/internal/testing/pgtest"
)

func main() {
	var b bench
	flag.StringVar(&b.binary, "binary", "agent-history", "the program to measure")
	flag.IntVar(&b.runs, "runs", 100, "searches to time")
	hold := flag.Bool("hold", false, "keep the database, and time it again for each line of standard input")
	flag.Parse()
	if flag.NArg() == 0 || b.runs < 1 || os.Getenv(pgtest.Variable) == "" {
		fmt.Fprintln(os.Stderr, "team: name a corpus, and run this under .ci/postgres")
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := b.run(ctx, flag.Args(), *hold)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "team:", err)
		os.Exit(1)
	}
}

func (b *bench) run(ctx context.Context, corpora []string, hold bool) (err error) {
	if b.dir, err = os.MkdirTemp("", "agent-history-team-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	if b.db, err = pgtest.New(ctx, os.Getenv(pgtest.Variable)); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.db.Drop(context.WithoutCancel(ctx))) }()

	fmt.Println("| | result |\n|---|---|")
	if err := b.load(ctx, corpora); err != nil {
		return err
	}
	for input := bufio.NewScanner(os.Stdin); ; {
		err := errors.Join(b.timePush(ctx), b.timeSearch(ctx), b.score(ctx, filepath.Join(corpora[0], "queries.jsonl")))
		if !hold {
			return err
		}
		fmt.Fprintln(os.Stderr, "holding", b.dir, err)
		if !input.Scan() {
			return err
		}
	}
}
