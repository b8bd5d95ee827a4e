package setup

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/memory"
)

// A machine is a scratch home. Our program and our own files are outside it.
type machine struct {
	*testing.T
	env   config.Env
	store *memory.Store
}

// newMachine lays out files in a home. A name that ends in "/" is a folder.
func newMachine(t *testing.T, files map[string]string) *machine {
	t.Helper()
	m := &machine{T: t, env: config.Env{Home: t.TempDir(), OS: "linux", Now: time.Now}}
	m.loseRecords()
	m.move("bin")
	for name, text := range files {
		m.write(name, text)
	}
	return m
}

// loseRecords gives the machine an empty store.
func (m *machine) loseRecords() {
	m.env = m.env.With("AGENT_HISTORY_HOME=" + m.TempDir())
	store := memory.Open(memory.Options{Dir: m.env.DataDir(), Now: time.Now})
	m.Cleanup(func() { _ = store.Close() })
	m.store = store
}

// move puts the program into a new folder of that name.
func (m *machine) move(folder string) {
	m.env.Executable = filepath.Join(m.TempDir(), folder, "agent-history")
	m.check(os.MkdirAll(filepath.Dir(m.env.Executable), 0o755))
	m.check(os.WriteFile(m.env.Executable, nil, 0o755))
}

func (m *machine) check(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m *machine) path(name string) string { return filepath.Join(m.env.Home, name) }

func (m *machine) write(name, text string) {
	m.check(os.MkdirAll(filepath.Dir(m.env.Home+"/"+name), 0o755))
	if name[len(name)-1] != '/' {
		m.check(os.WriteFile(m.path(name), []byte(text), 0o644))
	}
}

func (m *machine) read(name string) string {
	m.Helper()
	data, err := os.ReadFile(m.path(name))
	m.check(err)
	return string(data)
}

// snapshot returns the mode and text of all that is in the home.
func (m *machine) snapshot() map[string]string {
	all := map[string]string{}
	m.check(fs.WalkDir(os.DirFS(m.env.Home), ".", func(name string, d fs.DirEntry, err error) error {
		m.check(err)
		info, err := d.Info()
		m.check(err)
		if all[name] = info.Mode().String(); d.Type().IsRegular() {
			all[name] += m.read(name)
		}
		return nil
	}))
	return all
}

func (m *machine) mustBe(want map[string]string) {
	m.Helper()
	if diff := cmp.Diff(want, m.snapshot()); diff != "" {
		m.Errorf("the home differs (-want +got):\n%s", diff)
	}
}

func (m *machine) installer() *Installer {
	in, err := New(context.Background(), m.env, m.store)
	m.check(err)
	return in
}

func (m *machine) run(r Request, clients ...string) Report {
	m.Helper()
	var err error
	r.Clients, err = ParseClients(clients)
	m.check(err)
	report, err := m.installer().Run(context.Background(), r)
	m.check(err)
	return report
}

// action returns what a report says of a file.
func (m *machine) action(r Report, name string) Action {
	for _, f := range r.Files {
		if f.Path == m.path(name) {
			return f.Action
		}
	}
	return ""
}
