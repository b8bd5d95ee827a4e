package e2e

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/model"
)

// capped is a limit of 1 GB on the memory that a process can write to.
const capped = "-d 1000000"

// endless is input that never ends, nor has a line break.
type endless struct{}

func (endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = '['
	}
	return len(p), nil
}

func TestLinesOverTheLimits(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	path := m.History(model.Claude, work("huge", 2))[0].Path
	first, rest, _ := strings.Cut(string(readFile(t, path)), "\n")
	f, err := os.Create(path)
	check(t, err)
	_, err = f.WriteString(first + "\n" +
		`{"a":` + strings.Repeat("[", 1<<20) + strings.Repeat("]", 1<<20) + "}\n" +
		`{"a":[` + strings.Repeat("0,", 5<<20) + "0]}\n" + `{"a":"`)
	check(t, err)
	_, err = f.Seek(300<<20, io.SeekCurrent) // a hole, which takes no room on the disk
	check(t, err)
	_, err = f.WriteString("\"}\n" + rest)
	check(t, err)
	check(t, f.Close())

	out, _ := m.Finish(m.Limited(capped, "refresh"))
	wantIn(t, out, "line over 128 MB", "line nested too deeply", "line with too many values")
	wantIn(t, m.Run("show", "huge"), "Part 1 is done.")
}

func TestInputOverTheLimits(t *testing.T) {
	t.Parallel()
	m := settled(t)
	long := strings.Repeat("word ", 20<<10)
	for _, c := range []struct {
		args []string
		code int
		want []string // the cause, and the way out
	}{
		{[]string{"search", long}, 2, []string{"over 64 KB", "most telling lines"}},
		{[]string{"notes", "add", long}, 2, []string{"16 KiB", "shorten it"}},
		{[]string{"handoff", "save", "-s", "short", "-n", long}, 2, []string{"16 KiB", "nothing was saved"}},
		{[]string{"fix"}, 2, []string{"more than 4 MiB", "only the part"}},
		{[]string{"import", "-"}, 1, []string{"line 1: longer than 128 MiB", "nothing was imported"}},
		{[]string{"hook", "pre-tool-use", "--source", "claude"}, 0, nil},
	} {
		cmd := m.Limited(capped, c.args...)
		cmd.Stdin = endless{}
		out, code := m.Finish(cmd)
		if wantIn(t, out, c.want...); code != c.code || c.want == nil && out != "" {
			t.Errorf("%s: exit code %d, want %d:\n%.500s", c.args[0], code, c.code, out)
		}
	}
	if strings.Contains(m.Export(), "word word") {
		t.Error("something that was refused is saved")
	}

	server := m.Limited(capped, "serve")
	server.Stdin = io.MultiReader(io.LimitReader(endless{}, 64<<20), strings.NewReader("\n"+`{"jsonrpc":"2.0","id":7,"method":"ping"}`+"\n"))
	out, code := m.Finish(server)
	if wantIn(t, out, "at most 8 MiB", `"id":7`); code != 0 {
		t.Errorf("the server exits with %d: %.500s", code, out)
	}

	check(t, os.WriteFile(m.Data("config.toml"), []byte("exclude = "+strings.Repeat("[", 8<<20)), 0o600))
	out, _ = m.Finish(m.Limited(capped, "refresh"))
	wantIn(t, out, "config.toml")
}

// Hollow makes a file below the home that is a hole of this size.
func (m *machine) Hollow(name string, size int64) {
	m.t.Helper()
	m.Write(name, "")
	check(m.t, os.Truncate(filepath.Join(m.Home, name), size))
}

func TestFilesOverTheLimits(t *testing.T) {
	t.Parallel()
	const unread = "-d 300000" // too little memory to read any of the transcripts
	for name, c := range map[string]struct {
		size    int64
		command string
		code    int
		want    []string
	}{
		".cursor/projects/shop/agent-transcripts/a.txt": {1 << 30, "refresh", 0, []string{"over 128 MB", "move it away"}},
		".codex/sessions/rollout-a.json":                {512<<20 + 1, "refresh", 0, []string{"over 512 MB", "move it away"}},
		".gemini/tmp/shop/chats/session-a.json":         {512<<20 + 1, "refresh", 0, []string{"over 512 MB", "move it away"}},
		dataFolder + "/config.toml":                     {64<<20 + 1, "refresh", 1, []string{"over 64 MB", "move the file away"}},
		".gemini/settings.json":                         {64<<20 + 1, "setup --yes --client gemini", 1, []string{"64 MiB", "by hand"}},
	} {
		t.Run(filepath.Base(name), func(t *testing.T) {
			m := newMachine(t)
			m.Hollow(name, c.size)
			out, code := m.Finish(m.Limited(unread, strings.Fields(c.command)...))
			if wantIn(t, out, append(c.want, filepath.Base(name))...); code != c.code {
				t.Errorf("exit code %d, want %d", code, c.code)
			}
		})
	}
}

func TestTheWindowOfACompressedTranscript(t *testing.T) {
	t.Parallel()
	for exponent, want := range map[byte]string{27: "", 28: "window over 128 MB; decompress it"} {
		m := newMachine(t)
		path := m.History(model.Codex, work("packed", 1))[0].Path
		text := readFile(t, path)
		check(t, os.Remove(path))
		// A frame that declares its window, and has one block that is stored as it is.
		block := len(text)<<3 | 1
		rewrite(t, path+".zst", append([]byte{0x28, 0xb5, 0x2f, 0xfd, 0, (exponent - 10) << 3, byte(block), byte(block >> 8), byte(block >> 16)}, text...))
		out, _ := m.Finish(m.Limited(capped, "refresh"))
		if wantIn(t, out, want); (len(m.ids()) == 1) != (want == "") {
			t.Errorf("with a window of 2^%d, the sessions are %q", exponent, m.ids())
		}
	}
}

func TestTheDepthOfFolders(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	for _, depth := range []int{16, 17} {
		path := m.History(model.Codex, work(fmt.Sprint("at-", depth), 1))[0].Path
		dir := filepath.Join(m.Home, ".codex/sessions", strings.Repeat("d/", depth))
		check(t, os.MkdirAll(dir, 0o700))
		check(t, os.Rename(path, filepath.Join(dir, filepath.Base(path))))
	}
	wantIn(t, m.Run("refresh"), "over 16 folders deep; move it up")
	expect(t, m.ids(), "at-16")
}

func TestACommandTooLongToAnalyse(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	m.History(model.Claude, "session long\nuser Go.\nrun echo "+strings.Repeat("$(", 256<<10)+" xylophone")
	if out, code := m.Finish(m.Limited(capped, "refresh")); code != 0 {
		t.Fatal(out)
	}
	expect(t, m.finds("xylophone"), "long")
	wantIn(t, m.Export(), "$($( xylophone")
}

func TestASessionTooLargeToImport(t *testing.T) {
	t.Parallel()
	from, to := newMachine(t), newMachine(t)
	from.History(model.Claude, work("huge", 1))
	lines := strings.SplitAfter(from.Export(), "\n")
	z, err := zstd.NewWriter(nil)
	check(t, err)
	const pages, size = 65, 16 << 20
	head := replacing(`"pages":1\b`, fmt.Sprint(`"pages":`, pages))(lines[0] + lines[1])
	page := strings.Replace(lines[2], "Look at", strings.Repeat("x", size), 1)
	cmd := to.Limited(capped, "import", "-")
	cmd.Stdin = bytes.NewReader(append(z.EncodeAll([]byte(head), nil), bytes.Repeat(z.EncodeAll([]byte(page), nil), pages)...))
	out, _ := to.Finish(cmd)
	wantIn(t, out, "a session is over 1024 MiB", "nothing was imported", "leave out --sessions")
	expect(t, to.ids())
}

func TestTheEndOfAHugeInstructionFile(t *testing.T) {
	t.Parallel()
	m := settled(t)
	m.Write("shop/early.md", "Early.")
	m.Write("shop/late.md", "Late.")
	m.Write("shop/CLAUDE.md", "@early.md\n"+strings.Repeat("Be brief.\n", 110_000)+"@late.md\n")
	check(t, os.Truncate(filepath.Join(m.Dir, "CLAUDE.md"), 4<<30))
	out, _ := m.Finish(m.Limited(capped, "memory"))
	mentions(t, out, "early.md", "!late.md")
}

func TestRepliesStayWithinTheirLimits(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	s := m.History(model.Claude, "session long\ncwd ~/shop\n"+strings.Repeat("user Always "+strings.Repeat("mind the cart ", 100)+"\nrun make\n", 200))[0]
	server := m.Connect("test")
	for limit, args := range map[int]map[string]string{
		2000:  {"session_id": s.ID},
		20000: {"session_id": s.ID, "max_messages": "0", "max_tokens": "1000000"},
	} {
		reply, _ := callTool(t, server, "get_session", args)
		if wantIn(t, reply, "offset="); plain.Tokens(reply) > limit || plain.Tokens(reply) < limit/2 {
			t.Errorf("%d tokens, with a limit of %d", plain.Tokens(reply), limit)
		}
	}
	if n := len(gjson.Get(m.Hook("session-start", "claude", compactPayload, s), claudeContext).Str); n == 0 || n > 8900 {
		t.Errorf("a hook gives %d bytes", n)
	}
}
