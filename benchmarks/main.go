// Benchmarks measures a built agent-history, and prints a Markdown table.
//
// With -home it measures the program on the history in that folder, in turns with
// an earlier build, whose times are the yardstick:
//
//	go run -tags fts5 ./benchmarks -binary ./agent-history -baseline ./released -home ~ -cases refresh,search
//
// With -shapes it writes histories of its own, each at a usual size and at ten times
// that, and fails if a command grows faster than its input:
//
//	go run -tags fts5 ./benchmarks -binary ./agent-history -shapes all
//
// Each figure is the median of several runs of a whole process, with the files in
// the page cache. The home is only read. The binary runs in a copy of its history,
// with an index of its own and an otherwise empty environment.
//
// To add a case, write a function that returns it and list that in [allCases]. To
// add a shape or a command to try on it, see [allShapes] and [growthCases].
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
)

type options struct {
	binary, baseline       string
	home, scratch          string
	rounds, runs           int
	cases, shapes          string
	scale                  float64
	rare, common, sentence string
}

func main() {
	var opts options
	flag.StringVar(&opts.binary, "binary", "agent-history", "the program to measure")
	flag.StringVar(&opts.baseline, "baseline", "", "an earlier build of it, to measure in turns with it")
	flag.StringVar(&opts.home, "home", "", "the home `folder` that holds the history")
	flag.StringVar(&opts.shapes, "shapes", "", "instead of a home, the shapes of history to write, separated by commas, or all")
	flag.Float64Var(&opts.scale, "scale", 1, "what to multiply the sizes of the shapes by")
	flag.StringVar(&opts.scratch, "scratch", "", "the `folder` for the history and the index (default: the temporary one)")
	flag.IntVar(&opts.rounds, "rounds", 3, "turns that each program takes at a case")
	flag.IntVar(&opts.runs, "runs", 5, "runs in a turn; a build, and any case on a shape, runs once")
	flag.StringVar(&opts.cases, "cases", "", "cases or groups to run, separated by commas (default: all)")
	flag.StringVar(&opts.rare, "rare", plantedWord, "a rare `word`; the default is in one session that is added to the mirror")
	flag.StringVar(&opts.common, "common", "test", "a common `word`")
	flag.StringVar(&opts.sentence, "sentence", defaultSentence, "a long query")
	list := flag.Bool("list", false, "list the cases and the shapes")
	flag.Parse()

	if *list {
		printList(os.Stdout)
		return
	}
	if (opts.home == "") == (opts.shapes == "") || min(opts.rounds, opts.runs) < 1 || flag.NArg() > 0 {
		fmt.Fprintln(os.Stderr, "benchmarks: give either -home or -shapes, at least one round and run, and no arguments")
		flag.Usage()
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, opts, table{os.Stdout})
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "benchmarks:", err)
		os.Exit(1)
	}
}

func printList(out io.Writer) {
	fmt.Fprintln(out, "Cases for -home:")
	for _, c := range allCases() {
		fmt.Fprintf(out, "  %-24s %s\n", c.name, c.about)
	}
	fmt.Fprintln(out, "Shapes:")
	for _, s := range allShapes() {
		fmt.Fprintf(out, "  %-24s %d %s\n", s.name, s.usual, s.unit)
	}
	fmt.Fprintln(out, "Cases for -shapes:")
	for _, c := range growthCases() {
		fmt.Fprintf(out, "  %-24s %s\n", c.name, c.about)
	}
}

func run(ctx context.Context, opts options, t table) (err error) {
	b, err := newBench(ctx, opts)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.dir)) }()
	if opts.shapes != "" {
		return measureShapes(b, t)
	}
	return measureHome(b, t)
}
