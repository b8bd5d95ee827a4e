package setup

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/safefile"
)

// A kept is the reason to leave a file as the user has it. It is no failure.
type kept string

func (k kept) Error() string { return string(k) }

// instruction stands in for the hooks that a client lacks.
const instruction = "The `agent-history` MCP server has this machine's past sessions with all coding agents. " +
	"Give its tools the project's folder.\n" +
	"- When you continue earlier work, call `handoff_brief` first.\n" +
	"- Before you debug an error or solve something that may have come up before, call `search_history`.\n" +
	"- When you stop with work unfinished, call `memory_save`.\n"

// A completionRow has a line of shell that loads our completions, and its file.
type completionRow struct {
	file agent.Place
	line string // PROGRAM stands for ours
}

// A block is our lines in a file of text that is the user's.
type block struct {
	markers safefile.Block
	text    string
	limit   int
}

func instructionBlock(reminder agent.Reminder) block {
	return block{safefile.Named("setup"), instruction, reminder.Limit}
}

func completionBlock(c Client, program string) block {
	markers := safefile.Block{Begin: "# agent-history:setup:begin", End: "# agent-history:setup:end"}
	return block{markers: markers, text: strings.ReplaceAll(c.completion.line, "PROGRAM", quoteProgram(agent.POSIX, program))}
}

func (b block) put(file []byte) ([]byte, error) {
	edited, err := b.markers.Replace(file, b.text)
	if err == nil && b.limit > 0 && utf8.RuneCount(edited) > b.limit && len(edited) > len(file) {
		return nil, fail.New(fail.Refused, "our lines would take it over the client's limit of %d characters", b.limit).Try("shorten it")
	}
	return edited, err
}

func (b block) take(file []byte, _ origin) ([]byte, error) { return b.markers.Remove(file) }

// ownMark is in every file that is all ours, which tells it from the user's
// where the receipt is lost.
const ownMark = "Written by agent-history setup, which leaves it alone once you edit it."

// An ownFile is a file that we write whole.
type ownFile struct {
	text  string
	wrote string // see receipt.Wrote; empty without a receipt
}

func (in *Installer) ownFile(path, text string) ownFile {
	return ownFile{text, in.state.receipts[path].Wrote}
}

func (f ownFile) owns(file []byte) bool {
	if f.wrote == "" {
		return bytes.Contains(file, []byte(ownMark))
	}
	return f.wrote == digest(file) || string(file) == f.text
}

func (f ownFile) put(file []byte) ([]byte, error) {
	if len(file) > 0 && !f.owns(file) {
		return nil, kept("it is yours, or you have edited it")
	}
	return []byte(f.text), nil
}

func (f ownFile) take(file []byte, was origin) ([]byte, error) {
	switch {
	case f.owns(file):
		return nil, nil
	case was.known && len(file) > 0:
		return nil, kept("you have edited it")
	}
	return file, nil
}
