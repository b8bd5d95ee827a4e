package team

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/base/safefile"
)

// Everything is the entry of [Config.Pull] that stands for all granted projects.
const Everything = "*"

// A Config is team.json: the server, and what the user chose to exchange with it.
// Without that file nothing opens a connection.
type Config struct {
	URL     string `json:"url"`    // what it leaves out comes from the PG variables
	Joined  string `json:"joined"` // the address that it led to then
	Machine string `json:"machine"`
	// Installation tells this home's rows from those of the user's other homes.
	Installation string `json:"installation"`

	Push []string `json:"push"` // the keys of the projects that were opted in
	Pull []string `json:"pull"` // the server's keys of the projects that are mirrored
	// Agreed lists, by key of Push, the doubts that the user has accepted: see consent.go.
	Agreed map[string][]string `json:"agreed,omitempty"`

	path string
}

func configPath(dir string) string { return filepath.Join(dir, "team.json") }

// Load reads the configuration in dir. It returns nil if there is none.
func Load(dir string) (*Config, error) {
	c := &Config{path: configPath(dir)}
	data, err := os.ReadFile(c.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("read the team's settings: %w", err)
	}
	if json.Unmarshal(data, c) != nil || c.Installation == "" || c.Machine == "" {
		return nil, fail.New(fail.Refused, "%s is damaged", c.path).Try("delete it, and run `agent-history team init` again")
	}
	return c, nil
}

// NewConfig returns a configuration for dir that exchanges nothing yet.
func NewConfig(dir, url, machine string) *Config {
	return &Config{URL: url, Machine: machine, Installation: rand.Text(), path: configPath(dir)}
}

// Save writes the configuration, for the user's eyes only.
func (c *Config) Save() error {
	for _, list := range []*[]string{&c.Push, &c.Pull} {
		slices.Sort(*list)
		*list = append([]string{}, slices.Compact(*list)...)
	}
	maps.DeleteFunc(c.Agreed, func(key string, _ []string) bool { return !slices.Contains(c.Push, key) })
	data, err := json.MarshalIndent(c, "", "  ")
	if err != nil {
		return err
	}
	return safefile.WritePrivate(c.path, append(data, '\n'))
}

// Delete removes the configuration.
func (c *Config) Delete() error { return os.Remove(c.path) }

// Key returns the server's key for a project of this machine.
func (c *Config) Key(local string) string { return project.Sent(local, c.Machine) }

func (c *Config) pulls(key string) bool {
	return slices.Contains(c.Pull, key) || slices.Contains(c.Pull, Everything)
}

// exchanges reports whether the project with a server's key is shared or mirrored.
func (c *Config) exchanges(key string) bool {
	return c.pulls(key) || slices.Contains(c.Push, project.Received(key, c.Machine))
}

// SharedAs is [Config.Key] for a project that may have been renamed since it was shared.
func (c *Config) SharedAs(local string) string {
	for _, key := range c.Push {
		if slices.Contains(c.Agreed[key], otherKey(local).id) {
			return c.Key(key)
		}
	}
	return c.Key(local)
}
