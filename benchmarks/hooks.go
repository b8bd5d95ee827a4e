package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/model"
)

func hookCases() []benchCase {
	return []benchCase{
		{"hook/pre-tool-use", "pre-tool-use hook", guardedRead},
		{"hook/nothing-due", "session-start hook, nothing due", nothingDue},
		{"hook/session-start", "session-start hook, the brief", startBrief},
		{"hook/user-prompt", "user-prompt hook, a sentence", promptReminder},
		{"hook/pre-compact", "pre-compact hook, indexed up to the last turn", compactIndexed},
		{"hook/pre-compact-unseen", "pre-compact hook, never seen", compactUnseen},
	}
}

// A payload is what an agent sends to a hook.
type payload struct {
	Event      string            `json:"hook_event_name"`
	Source     string            `json:"source,omitempty"`
	Session    string            `json:"session_id"`
	Dir        string            `json:"cwd,omitempty"`
	Transcript string            `json:"transcript_path,omitempty"`
	Prompt     string            `json:"prompt,omitempty"`
	Tool       string            `json:"tool_name,omitempty"`
	Input      map[string]string `json:"tool_input,omitempty"`
	Error      string            `json:"error,omitempty"`
}

// hook runs a hook with its stores in data. Since a hook hides its failures, this
// takes anything in the log for one.
func (b *bench) hook(data, name string, client model.Source, p payload) (_ sample, answer string, _ error) {
	in, err := json.Marshal(p)
	if err != nil {
		return sample{}, "", err
	}
	var out strings.Builder
	cmd := b.command("hook", name, "--source", string(client))
	cmd.Env = append(cmd.Env, "AGENT_HISTORY_HOME="+data)
	cmd.Stdin, cmd.Stdout = bytes.NewReader(in), &out
	s, err := measure(cmd)
	logFile := filepath.Join(data, "hooks.log")
	if log, _ := os.ReadFile(logFile); len(log) > 0 {
		err = errors.Join(err, fmt.Errorf("the hook failed: %s", bytes.TrimSpace(log)), os.Remove(logFile))
	}
	return s, out.String(), err
}

// timeHook measures a hook on a whole index.
func (b *bench) timeHook(name string, client model.Source, p payload) (result, error) {
	if err := b.index(); err != nil {
		return result{}, err
	}
	s, err := warmMedian(b.runs, func() (sample, error) {
		s, _, err := b.hook(b.data, name, client, p)
		return s, err
	})
	return result{sample: s}, err
}

func guardedRead(b *bench) (result, error) {
	p := payload{Event: "PreToolUse", Session: "bench", Tool: "Read", Input: map[string]string{"file_path": b.binary}}
	refused := false
	s, err := warmMedian(b.runs, func() (sample, error) {
		s, answer, err := b.hook(b.data, "pre-tool-use", model.Claude, p)
		refused = refused || answer != ""
		return s, err
	})
	if err == nil && !refused {
		err = errors.New("the guard refused no repeated read")
	}
	return result{sample: s}, err
}

func nothingDue(b *bench) (result, error) {
	return b.timeHook("session-start", model.Cursor, payload{Event: "postToolUse", Session: "bench"})
}

// promptReminder sends a prompt in the project of the longest session.
func promptReminder(b *bench) (result, error) {
	sessions, err := b.allSessions()
	if err != nil {
		return result{}, err
	}
	p := payload{Event: "UserPromptSubmit", Session: "bench", Dir: longest(sessions).CWD, Prompt: b.sentence}
	return b.timeHook("user-prompt", model.Claude, p)
}

func longest(sessions []model.Session) model.Session {
	return slices.MaxFunc(sessions, func(a, b model.Session) int { return a.Events - b.Events })
}

// startBrief starts Gemini CLI in the folder of each of the newest sessions, and
// reports the slowest.
func startBrief(b *bench) (result, error) {
	var reply struct{ Sessions []model.Session }
	if err := b.ask(&reply, "sessions", "-n", "5"); err != nil {
		return result{}, err
	}
	var slowest sample
	for _, session := range reply.Sessions {
		client := model.Gemini
		if session.Source == client {
			client = model.Claude
		}
		s, err := warmMedian(b.runs, func() (sample, error) {
			s, answer, err := b.hook(b.data, "session-start", client, payload{Event: "SessionStart", Session: "bench", Dir: session.CWD})
			if err == nil && answer == "" {
				err = fmt.Errorf("no brief for %s", session.CWD)
			}
			return s, err
		})
		if err != nil {
			return result{}, err
		}
		if s.cpu > slowest.cpu {
			slowest = s
		}
	}
	return result{sample: slowest, note: "the slowest project of the five newest sessions"}, nil
}

func compactIndexed(b *bench) (result, error) {
	if err := b.index(); err != nil {
		return result{}, err
	}
	return b.compact(func() (string, error) {
		_, err := b.mirror.grow(filepath.Join(b.dir, "appended"))
		return b.data, err
	})
}

func compactUnseen(b *bench) (result, error) {
	return b.compact(func() (string, error) { return os.MkdirTemp(b.dir, "data") })
}

// compact measures pre-compact on the largest session. prepare returns the folder
// for the stores of each run.
func (b *bench) compact(prepare func() (string, error)) (result, error) {
	largest := b.mirror.largest
	if largest.path == "" {
		return result{note: "no session is a log"}, nil
	}
	const uuidLen = 36
	name := strings.TrimSuffix(filepath.Base(largest.path), ".jsonl")
	p := payload{Event: "PreCompact", Session: name[max(len(name)-uuidLen, 0):], Transcript: largest.path}
	var data string
	s, err := warmMedian(b.runs, func() (s sample, err error) {
		if data, err = prepare(); err == nil {
			s, _, err = b.hook(data, "pre-compact", largest.source, p)
		}
		return s, err
	})
	if err != nil {
		return result{}, err
	}
	p.Event, p.Source = "SessionStart", "compact"
	_, answer, err := b.hook(data, "session-start", largest.source, p)
	if err == nil && answer == "" {
		err = errors.New("no checkpoint came back")
	}
	return result{sample: s, note: fmt.Sprintf("a %s session of %s", largest.source, megabytes(largest.size))}, err
}
