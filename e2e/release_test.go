package e2e

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/agent-history/agent-history/fixtures"
	"github.com/agent-history/agent-history/internal/base/salvage"
	"github.com/agent-history/agent-history/model"
)

var keepStore = flag.String("keep-store", "", "write this build's stores to testdata/stores/`NAME`, for later builds to open")

// Each folder of testdata/stores has the stores that an earlier build wrote, and
// every later build must read them whole. Add one before a format changes:
//
//	go test -tags fts5 ./e2e -run TestEarlierStores -keep-store NAME
//
// Never write one again: that would test nothing.
func TestEarlierStores(t *testing.T) {
	if *keepStore != "" {
		writeStores(t, filepath.Join("testdata", "stores", *keepStore))
	}
	folders, _ := filepath.Glob("testdata/stores/*") // the pattern is valid
	if len(folders) == 0 {
		t.Fatal("no stores are kept")
	}
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			m := withStores(t, folder)

			// A later build may say more, but nothing else.
			want := gjson.Parse(unpackStored(t, folder, "export.json"))
			wantWithin(t, "export", ofSameKinds(exported(m), want), want)
			wantIn(t, m.Run("search", "redis", "pool", "timeout"), "archived")
			wantIn(t, m.Run("search", "accounting", "-n", "0"), "claude", "codex", "gemini", "opencode", "cursor")
			wantIn(t, m.Run("search", "refunds"), "rounded half up")
			wantIn(t, m.Run("notes", "search", "cents", "--project", "shop"), "integer cents")

			m.History(model.Codex, work("forgotten", 1)+work("new", 1))
			if wantIn(t, m.Holdings(), "found: [new]"); len(salvage.Asides(m.Data("index.db")))+len(salvage.Asides(m.Data("memory.db"))) > 0 {
				t.Error("a store was taken to be damaged")
			}
		})
	}
}

func unpackStored(t *testing.T, folder, name string) string {
	t.Helper()
	z, err := zstd.NewReader(nil)
	check(t, err)
	defer z.Close()
	data, err := z.DecodeAll(readFile(t, filepath.Join(folder, name+".zst")), nil)
	check(t, err)
	return string(data)
}

// withStores returns a machine that has the stores of a folder of testdata/stores.
func withStores(t *testing.T, folder string) *machine {
	t.Helper()
	m := newMachine(t)
	for _, name := range []string{"index.db", "memory.db"} {
		m.Write(dataFolder+"/"+name, unpackStored(t, folder, name))
	}
	return m
}

func TestEarlierStoresAreSalvagedWithoutTheirFirstPage(t *testing.T) {
	t.Parallel()
	folders, _ := filepath.Glob("testdata/stores/*") // the pattern is valid
	for _, folder := range folders {
		m := withStores(t, folder)
		want := exported(m.Fork(t))
		m.Spoil("index.db", 0, 100)
		m.Spoil("memory.db", 0, 100)
		m.Try("doctor", "--fix")
		if len(salvage.Asides(m.Data("index.db"))) == 0 || len(salvage.Asides(m.Data("memory.db"))) == 0 {
			t.Fatal("a store was not salvaged")
		}
		wantWithin(t, folder, exported(m), want)
	}
}

func TestAnAgentOfALaterReleaseIsNoDamage(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	path := m.History(model.Claude, "session ahead\nuser Feed the quokka.")[0].Path
	m.Run("refresh")
	check(t, os.Remove(path))
	m.Query("index.db", "UPDATE sessions SET source = 'later-agent'")
	m.Spoil("index.db", 0, 100)
	wantIn(t, m.Run("search", "quokka"), "later-agent")

	other := newMachine(t)
	other.Write("export.jsonl", m.Export())
	other.Run("import", filepath.Join(other.Home, "export.jsonl"))
	wantIn(t, other.Run("show", "ahead"), "later-agent", "Feed the quokka.")
}

func TestALostIndexIsAnnouncedOnce(t *testing.T) {
	t.Parallel()
	const note = "was empty or missing"
	m := newMachine(t)
	notes := func() string {
		output, err := m.Command("sessions").CombinedOutput()
		check(t, err)
		return string(output)
	}
	for _, lose := range []func(string) error{os.Remove, func(path string) error { return os.Truncate(path, 0) }} {
		if got := notes(); strings.Contains(got, note) {
			t.Fatalf("nothing was lost, but:\n%s", got)
		}
		check(t, lose(m.Data("index.db")))
		wantIn(t, notes(), note)
	}
}

func TestStoresBesideARunningServer(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	server := m.Connect("test")
	refuses := func(tool string, args map[string]any) bool {
		result, err := server.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: args})
		check(t, err)
		return result.IsError
	}
	refusals := func(word string) (index, memory bool) {
		m.History(model.Claude, "session "+word+"\nuser Feed the "+word)
		return refuses("refresh_history_index", nil), refuses("save_memory", map[string]any{"text": "About the " + word, "scope": "global"})
	}
	if index, memory := refusals("quokka"); index || memory {
		t.Fatal("the server cannot write")
	}
	copied := newMachine(t)
	for _, name := range []string{"index.db", "memory.db"} {
		copied.Write(dataFolder+"/"+name, string(readFile(t, m.Data(name))))
		m.Query(name, "PRAGMA user_version = 99")
	}
	wantIn(t, copied.Export(), "Feed the quokka", "About the quokka")

	if index, memory := refusals("wombat"); !index || !memory {
		t.Errorf("after a later release's migration, the index refused: %v; memory refused: %v", index, memory)
	}
	expect(t, m.Query("index.db", "SELECT name FROM sessions"), "quokka")
}

// exported returns the records of an export as a list, without the first and the
// last, which describe the export itself, and without the name of this machine.
func exported(m *machine) gjson.Result {
	m.t.Helper()
	lines := strings.Split(strings.TrimSpace(regexp.MustCompile(`"machine":"[^"]*"`).ReplaceAllString(m.Export(), `"machine":""`)), "\n")
	return gjson.Parse("[" + strings.Join(lines[1:len(lines)-1], ",\n") + "]")
}

// ofSameKinds leaves out the kinds of record that an earlier build did not export.
func ofSameKinds(records, earlier gjson.Result) gjson.Result {
	var kept []string
	for _, r := range records.Array() {
		if earlier.Get(`#(record=="` + r.Get("record").Str + `")`).Exists() {
			kept = append(kept, r.Raw)
		}
	}
	return gjson.Parse("[" + strings.Join(kept, ",") + "]")
}

func wantWithin(t *testing.T, path string, got, want gjson.Result) {
	t.Helper()
	switch {
	case want.IsObject():
		have := got.Map()
		for key, value := range want.Map() {
			wantWithin(t, path+"."+key, have[key], value)
		}
	case want.IsArray() && len(want.Array()) == len(got.Array()):
		for i, value := range want.Array() {
			wantWithin(t, path+"."+strconv.Itoa(i), got.Array()[i], value)
		}
	case got.Raw != want.Raw:
		t.Fatalf("%s is %.200s, want %.200s", path, got.Raw, want.Raw)
	}
}

func writeStores(t *testing.T, folder string) {
	t.Helper()
	m := newMachine(t)
	story := func(name string) string {
		script, err := fixtures.Script(name)
		check(t, err)
		return script
	}
	for _, source := range fixtures.Sources() {
		m.History(source, story("everything"))
	}
	swept := m.History(model.Claude, story("redis-timeout"))[0]
	m.Dir = m.History(model.Codex, "session forgotten\ncwd ~/shop\nremote git@git.example.com:acme/shop.git\nuser Forget this.")[0].CWD
	m.Run("forget", "forgotten", "--apply")
	check(t, os.Remove(swept.Path))
	m.Run("handoff", "save", "-s", savedSummary, "-n", "Ship it")
	m.Run("notes", "add", "-t", "decision", "Prices are integer cents")
	m.Run("checkpoint", "The export works")

	for file, columns := range map[string][]string{
		"index.db":  {"units.path", "units.key", "containers.path"},
		"memory.db": {"entry.data"},
	} {
		for _, name := range columns {
			table, column, _ := strings.Cut(name, ".")
			m.Query(file, fmt.Sprintf("UPDATE %s SET %s = replace(%[2]s, '%s', '/home/dev')", table, column, m.Home))
		}
		m.Query(file, "VACUUM")
	}
	for _, trace := range m.Traces(strings.ToLower(t.Name())) { // which is in the name of the home
		if !strings.HasPrefix(trace, "a name") {
			t.Fatal("a path of this machine is left in ", trace)
		}
	}

	files, later := map[string][]byte{}, newMachine(t)
	for _, name := range []string{"index.db", "memory.db"} {
		files[name] = readFile(t, m.Data(name))
		later.Write(dataFolder+"/"+name, string(files[name]))
	}
	files["export.json"] = []byte(exported(later).Raw)
	z, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBestCompression))
	check(t, err)
	check(t, os.MkdirAll(filepath.Dir(folder), 0o750))
	check(t, os.Mkdir(folder, 0o750))
	for name, data := range files {
		check(t, os.WriteFile(filepath.Join(folder, name+".zst"), z.EncodeAll(data, nil), 0o600))
	}
}
