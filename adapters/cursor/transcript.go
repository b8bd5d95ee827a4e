package cursor

import (
	"context"
	"encoding/json"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/internal/markup"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

const transcriptsFolder = "/agent-transcripts/"

func listTranscripts(ctx context.Context, l *adapters.Listing, dir string) {
	want := func(rel string) bool {
		slug, rest, _ := strings.Cut(rel, "/")
		if !strings.HasSuffix(rel, "/") && path.Ext(rel) != ".jsonl" && path.Ext(rel) != ".txt" {
			return false
		}
		return rel == slug+"/" || strings.HasPrefix("/"+rest, transcriptsFolder)
	}
	l.Walk(ctx, filepath.Join(dir, "projects"), want, func(path, rel string, info fs.FileInfo) {
		u := adapters.FileUnit(transcriptKey+"/"+rel, path, info)
		u.Session = transcriptThread(rel).Session
		l.Add(u)
	})
}

// transcriptThread reads a thread's id from its file's path below "projects".
func transcriptThread(rel string) model.ThreadID {
	_, rel, _ = strings.Cut(strings.TrimSuffix(rel, path.Ext(rel)), transcriptsFolder)
	session, _, _ := strings.Cut(rel, "/")
	if name := path.Base(rel); name != session {
		return model.ThreadID{Session: session, Subagent: name}
	}
	return model.ThreadID{Session: session}
}

func (a *adapter) readTranscript(ctx context.Context, u adapters.Unit, rel string, r *adapters.Recorder) error {
	load, rank := loadLines, rankTranscript
	if path.Ext(rel) == ".txt" {
		load, rank = loadText, rankText
	}
	messages, err := load(ctx, u.Paths[0], r)
	if err != nil {
		return err
	}
	c := newChat(r, transcriptThread(rel), rank)
	c.noResults, c.now = true, u.Modified
	var mentioned []string
	clocked := false
	for _, m := range messages {
		content := contentOf(m)
		for _, name := range [...]string{"path", "file_path", "working_directory", "target_directory"} {
			for _, file := range content.Get("#.input." + name).Array() {
				mentioned = append(mentioned, file.Str)
			}
		}
		if !clocked && m.Get("role").Str == "user" {
			// What comes before the first clock is no later than that.
			clock, _ := cutElement(textOf(content), "timestamp")
			if t := parseClock(clock); !t.IsZero() {
				c.now, clocked = t, true
			}
		}
	}
	slug, _, _ := strings.Cut(rel, "/")
	project := u.Paths[0][:len(u.Paths[0])-len(rel)+len(slug)]
	c.Describe(model.Info{CWD: a.folders.Load().find(project, mentioned)})
	for _, m := range messages {
		c.message(m)
	}
	return nil
}

func loadLines(ctx context.Context, path string, r *adapters.Recorder) (messages []gjson.Result, err error) {
	err = jsonl.Read(path, new(jsonl.Cursor), func(line string, damage error) error {
		if damage != nil {
			r.Skip(damage.Error())
		} else {
			messages = append(messages, gjson.Parse(line))
		}
		return ctx.Err()
	})
	return messages, err
}

// A textMessage is a message of a .txt transcript, in the shape of a later one.
type textMessage struct {
	Role    string      `json:"role"`
	Content [1]textPart `json:"content"`
}

type textPart struct {
	Type  string            `json:"type"`
	Text  string            `json:"text"`
	Name  string            `json:"name"`
	Input map[string]string `json:"input"`
}

func loadText(_ context.Context, path string, r *adapters.Recorder) ([]gjson.Result, error) {
	text, err := adapters.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var messages []gjson.Result
	for _, s := range splitText(text) {
		part := textPart{Type: s.kind, Text: s.body.String()}
		if s.kind == "tool_use" {
			part = textPart{Type: s.kind, Name: s.name, Input: textArguments(part.Text)}
		}
		line, err := json.Marshal(textMessage{s.role, [1]textPart{part}})
		if err != nil {
			return nil, err
		}
		messages = append(messages, gjson.ParseBytes(line))
	}
	if messages == nil && strings.TrimSpace(text) != "" {
		r.Skip("text that is no transcript")
	}
	return messages, nil
}

type section struct {
	role, kind, name string
	body             strings.Builder
}

// splitText cuts a transcript at its markers. A tool's result is indented, and
// the assistant's words go on at the margin. So do the later lines of an argument,
// so a call lasts until the next marker.
func splitText(text string) (sections []*section) {
	s, inQuery := new(section), false
	start := func(role, kind, name string) {
		s = &section{role: role, kind: kind, name: name}
		sections = append(sections, s)
	}
	for line := range strings.Lines(text) {
		bare := strings.TrimRight(line, " \r\n")
		marker, rest, _ := strings.Cut(bare, "]")
		switch answering := s.role == "assistant"; {
		case !inQuery && (bare == "user:" || bare == "assistant:"):
			start(strings.TrimSuffix(bare, ":"), "text", "")
		case answering && marker == "[Thinking":
			start(s.role, "thinking", "")
			s.body.WriteString(rest + "\n")
		case answering && marker == "[Tool call":
			start(s.role, "tool_use", strings.TrimSpace(rest))
		case answering && marker == "[Tool result":
			s = &section{role: s.role, kind: "result"}
		default:
			atMargin := bare != "" && line[0] != ' ' && line[0] != '\t'
			if answering && atMargin && s.kind != "text" && s.kind != "tool_use" {
				start(s.role, "text", "")
			}
			s.body.WriteString(line)
			inQuery = s.role == "user" && (inQuery || strings.Contains(line, "<user_query>")) && !strings.Contains(line, "</user_query>")
		}
	}
	return sections
}

// textArguments reads "  name: value" lines. Any other line, and one that repeats a
// name, goes on with the value before it.
func textArguments(body string) map[string]string {
	lines, current := make(map[string][]string), ""
	for line := range strings.Lines(body) {
		rest, indented := strings.CutPrefix(line, "  ")
		name := markup.LeadingID(rest)
		if value, named := strings.CutPrefix(rest[len(name):], ": "); indented && named && lines[name] == nil {
			current, line = name, value
		}
		lines[current] = append(lines[current], line)
	}
	args := make(map[string]string, len(lines))
	for name, value := range lines {
		if name != "" {
			args[name] = strings.TrimSpace(strings.Join(value, ""))
		}
	}
	return args
}
