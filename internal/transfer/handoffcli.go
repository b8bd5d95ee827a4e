package transfer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/memory"
)

// An export of Handoff CLI has a header, a line for each handoff, and no end:
//
//	{"format":"handoff-export","version":1,...}
//	{"project":{"key":"git:HOST/REPO",...},"id":7,"based_on":5,"created_at":"...","summary":"...",...}
//
// Its numbers hold in one database only, so our ids are made from the content.
const (
	handoffCLIFormat  = "handoff-export"
	handoffCLIVersion = 1
)

type foreignProject struct {
	Key  string `json:"key"` // "git:" and a remote in lower case, or "path:" and a folder
	Name string `json:"name"`
	Root string `json:"root"`
}

type foreignHandoff struct {
	Project     foreignProject `json:"project"`
	Number      int            `json:"id"`
	BasedOn     *int           `json:"based_on"` // 0 if there was none yet
	Created     string         `json:"created_at"`
	Agent       string         `json:"agent"` // or "restore:" and the number of the original
	Summary     string         `json:"summary"`
	NextActions string         `json:"next_actions"`
	Stack       string         `json:"stack"`
	Branch      string         `json:"git_branch"`
	Commit      string         `json:"git_commit"`
}

// A converter turns the lines of one such export into our records.
type converter struct {
	ids  map[int]string
	keys map[foreignProject]string
	last time.Time // when the handoff before was saved
}

func newConverter() *converter {
	return &converter{ids: map[int]string{0: memory.NoBase}, keys: map[foreignProject]string{}}
}

func (c *converter) convert(line []byte) ([]byte, error) {
	var f foreignHandoff
	if err := json.Unmarshal(line, &f); err != nil {
		return nil, fmt.Errorf("not a handoff: %w", err)
	}
	if c.keys[f.Project] == "" {
		c.keys[f.Project] = f.Project.ourKey()
	}
	key := c.keys[f.Project]
	if key == "" {
		return nil, errors.New("the handoff names no project")
	}
	saved, err := time.Parse(time.RFC3339, f.Created)
	if err != nil {
		if saved, err = time.Parse("2006-01-02T15:04:05", f.Created); err != nil {
			return nil, fmt.Errorf("created_at: %.40q is no time", f.Created)
		}
	}
	h := memory.Handoff{Summary: f.Summary, NextActions: f.NextActions, Stack: f.Stack, Meta: memory.Meta{
		ID:      memory.IDOf(handoffCLIFormat, key, saved.UTC().Format(time.RFC3339), f.Agent, f.Summary),
		Project: cmp.Or(f.Project.Name, path.Base(key)), ProjectKey: key, Root: project.Clean(f.Project.Root),
		Branch: f.Branch, Commit: f.Commit, Agent: cmp.Or(f.Agent, memory.Unknown),
	}}
	if saved.Equal(c.last.Truncate(time.Second)) { // its times are whole seconds
		saved = c.last.Add(time.Millisecond)
	}
	h.Saved, c.last = saved.UTC(), saved
	if f.BasedOn != nil {
		h.BasedOn = c.ids[*f.BasedOn]
	}
	if original, restored := strings.CutPrefix(f.Agent, "restore:"); restored {
		h.Agent = memory.Person
		if n, _ := strconv.Atoi(strings.TrimLeft(original, "#")); n > 0 {
			h.RestoredFrom = c.ids[n]
		}
	}
	if f.Number > 0 {
		c.ids[f.Number] = h.ID
	}
	return json.Marshal(h)
}

// ourKey takes the letter case from the project's folder, if that is on this machine.
func (p foreignProject) ourKey() (key string) {
	switch kind, rest, _ := strings.Cut(p.Key, ":"); kind {
	case "git":
		key = project.Remote("https://" + rest)
	case "path":
		key = project.Clean(rest)
	}
	if here := project.Of(p.Root, "").Key; strings.EqualFold(here, key) {
		return here
	}
	return key
}
