package hook

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/agent/hookstate"
	"github.com/agent-history/agent-history/internal/base/config"
)

const alreadyRead = "You have already read this part of the file, and it has not changed since. " +
	"Use what is in your context. If you no longer have it, repeat the same call: it will go through."

// guardRead refuses a read of what the agent has in its context already. The
// refusal takes the read off the list, so that a retry always passes: an agent
// may need a real read before it is allowed to edit.
func (c *call) guardRead(context.Context) (agent.Reply, error) {
	if c.Read == nil || c.Read.Path == "" || !GuardOn(c.env) {
		return agent.Reply{}, nil
	}
	path := filepath.Clean(c.Read.Path)
	if !filepath.IsAbs(path) {
		path = filepath.Join(c.dir(), path)
	}
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return agent.Reply{}, nil // the tool will say what is wrong
	}
	mark := filepath.Join(readsFolder, hookstate.Digest(c.Subagent, path, c.Read.Range, adapters.Stamp(info)))
	if c.state.Take(mark) {
		return agent.Reply{Block: alreadyRead}, nil
	}
	_, err = c.state.Claim(mark)
	return agent.Reply{}, err
}

func guardOffPath(env config.Env) string { return filepath.Join(env.DataDir(), "reread-guard-off") }

// GuardOn reports whether the re-read guard acts in the clients that run it.
func GuardOn(env config.Env) bool {
	_, err := os.Stat(guardOffPath(env))
	return errors.Is(err, fs.ErrNotExist)
}

// SetGuard turns the re-read guard on or off.
func SetGuard(env config.Env, on bool) error {
	if on {
		return os.RemoveAll(guardOffPath(env))
	}
	if err := os.MkdirAll(env.DataDir(), 0o700); err != nil {
		return err
	}
	return os.WriteFile(guardOffPath(env), nil, 0o600)
}
