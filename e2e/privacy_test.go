package e2e

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/agent-history/agent-history/fixtures"
	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/ops"
	"github.com/agent-history/agent-history/internal/ops/op"
	"github.com/agent-history/agent-history/model"
)

// Every planted secret holds noise, so either end of it gives a leak away.
const noise = "q7zr2lxv9m" + "Kd4TwB8nYc" + "3HsF6pJa1G" + "eu5ori0nvx"

func leaks() []string { return []string{noise[:8], noise[len(noise)-8:]} }

// secrets returns one of each kind, in pieces so that scanners pass this file.
func secrets() []string {
	const dashes = "-----"
	return []string{
		"gh" + "p_" + noise, "gl" + "pat-" + noise, "s" + "k-ant-" + noise, "s" + "k_live_" + noise, "xo" + "xb-12-" + noise,
		"AI" + "za" + noise, "np" + "m_" + noise, "h" + "f_" + noise, "py" + "pi-AgE" + noise, "AK" + "IA" + strings.ToUpper(noise[:16]),
		"ey" + "J" + noise + ".ey" + "J" + noise + "." + noise,
		"Authorization: Bearer " + noise, "postgres://app:" + noise + "@db.test/shop", "DB_PASSWORD=" + noise, `"api_key": "` + noise + `"`,
		dashes + "BEGIN PRIVATE" + " KEY" + dashes + `\n` + noise + noise + `\n` + dashes + "END PRIVATE" + " KEY" + dashes,
		"gh" + "\x1b[1mp_" + noise[:12] + "\x1b[0m" + noise[12:],
	}
}

// plantedStory has all kinds of secret for $ALL, and a token where one word goes.
const plantedStory = `
cwd ~/shop
remote https://deploy:$NOISE@git.example.com/acme/shop.git
branch fix/$ONE
model $ONE
title Deploy with $ONE
user Deploy the shop. Always use $ALL
thinking Deploy with $ALL
todos
  [>] Deploy with $ALL
skill $ONE
  Deploy with $ALL
mcp tracker $ONE {"note": "$ONE", "password": "$NOISE"}
  Deploy with $ALL
grep $ONE
  env:1:deploy $ALL
read conf/$ONE.env
  deploy $ALL
read conf/missing
error No such file $ALL
write conf/$ONE.env
  deploy $ALL
run make test KEYS='$ALL'
  Error: deploy refused $ALL
exit 1
midturn No, don't deploy with $ALL
edit conf/app.env
  -deploy $ALL
  +DB_PASSWORD=$NOISE
run make test KEYS='$ALL'
  ok
run curl -u me:$NOISE https://shop.test/deploy
reject Never deploy with $ALL
subagent Deploy with $ONE
  user Deploy with $ALL
  assistant Deployed with $ALL
compact
  We deploy with $ALL
run cat deploy.log
  $MANY
assistant Deployed with $ALL
user $MANY
quota Limit reached for $ONE
run deploy $ALL
pending
`

func planted(name string) string {
	// Secrets stand so close in $MANY that any block, snippet or limit cuts through one.
	var many strings.Builder
	for i := range 300 {
		fmt.Fprintf(&many, "deploy %s %s ", strings.Repeat("x", i%7), secrets()[i%len(secrets())])
	}
	return "session " + name + strings.NewReplacer("$ALL", strings.Join(secrets(), " "), "$ONE", secrets()[0], "$NOISE", noise, "$MANY", many.String()).Replace(plantedStory)
}

// sampleArguments fills in what an operation requires.
func sampleArguments(o op.Op, surface app.Surface, s fixtures.Session, text string) (words []string, args map[string]string) {
	words, args = strings.Fields(o.Command), map[string]string{}
	for _, p := range o.Params(surface) {
		value := text
		switch name := strings.ToLower(p.Name + " " + p.Positional); {
		case !p.Required && p.Positional == "" && p.Name != "query" && p.Name != "source":
			continue
		case len(p.Enum) > 0 && p.Name != "source":
			value = p.Enum[0]
		case strings.Contains(name, "source"):
			value = string(s.Source)
		case strings.Contains(name, "project"):
			value = s.CWD
		case p.Complete == "session" || strings.Contains(name, "session"):
			value = s.ID
		case strings.HasPrefix(o.Command, "skills"):
			value = "deploy"
		case strings.Contains(name, "path") || strings.Contains(name, "file"):
			value = "conf/app.env"
		case strings.Contains(name, "query") || strings.Contains(name, "error"):
			value = "deploy refused"
		}
		if args[p.Name] = value; p.Positional == "" {
			words = append(words, "--"+p.Name)
		}
		words = append(words, value)
	}
	return words, args
}

// useEverything runs every hook, and every command and tool that deletes nothing
// and needs no server, with text wherever one is needed. It passes on all that they print.
func useEverything(m *machine, sessions []fixtures.Session, text string, see func(what, output string), except ...string) {
	m.t.Helper()
	for _, s := range sessions {
		ids := `"session_id":"$ID","cwd":"$DIR","transcript_path":"$FILE"`
		for _, hook := range [][2]string{
			{"pre-compact", `{` + ids + `}`},
			{"session-start", `{"source":"compact",` + ids + `}`},
			{"session-start", startPayload},
			{"post-tool-use", fmt.Sprintf(`{%s,"tool_name":"Bash","tool_input":{"command":"make test"},"error":%+q}`, ids, "Error: deploy refused "+secrets()[0])},
			{"stop", `{` + ids + `}`},
			{"session-end", `{` + ids + `}`},
		} {
			see("hook "+hook[0], m.Hook(hook[0], string(s.Source), hook[1], s))
		}
		see("show", m.Run("show", s.ID, "--json"))
	}
	server, tried, failures := m.Connect("test", "serve", "--toolsets", "all"), 0, 0
	for i, o := range ops.All() {
		if o.Effect == op.Deletes || o.Command == "handoff pause" || strings.HasPrefix(o.Command, "team") || slices.Contains(except, o.Command) {
			continue
		}
		s := sessions[i%len(sessions)]
		if words, _ := sampleArguments(o, app.CLI, s, text); o.On(app.CLI) {
			for _, format := range []string{"--json=false", "--json"} {
				out, code := m.Try(append(words, format)...)
				see(o.Command, out)
				tried, failures = tried+1, failures+min(code, 1)
			}
		}
		if _, args := sampleArguments(o, app.MCP, s, text); o.On(app.MCP) {
			reply, _ := callTool(m.t, server, o.Tool, args)
			see(o.Tool, reply)
		}
	}
	check(m.t, server.Close())
	if failures > tried/3 {
		m.t.Errorf("%d of %d commands failed, and so showed nothing", failures, tried)
	}
	see("export", m.Export())
}

// Export returns all sessions and saved memory, decompressed.
func (m *machine) Export() string {
	m.t.Helper()
	z, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
	check(m.t, err)
	defer z.Close()
	text, err := z.DecodeAll([]byte(m.Run("export", "--all", "--sessions")), nil)
	check(m.t, err)
	return string(text)
}

func wantNone(t *testing.T, words ...string) func(what, output string) {
	t.Helper()
	return func(what, output string) {
		for _, word := range words {
			if at := strings.Index(strings.ToLower(output), word); at >= 0 {
				t.Errorf("%s shows %q", what, output[max(at-100, 0):at+len(word)])
				return
			}
		}
	}
}

func TestPlantedSecrets(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	var sessions []fixtures.Session
	for _, source := range fixtures.Sources() {
		sessions = append(sessions, m.History(source, planted("in-"+string(source)))...)
	}
	// Longer than a block.
	m.History(model.Claude, "run cat keys\n  "+strings.Repeat(strings.Join(secrets(), " ")+"\n  ", 200))
	m.Dir = sessions[0].CWD
	useEverything(m, sessions, "deploy "+strings.Join(secrets(), " "), wantNone(t, leaks()...))
	wantIn(t, m.Run("notes", "list"), "[REDACTED]")
	if traces := m.Traces(leaks()...); len(traces) > 0 {
		t.Error(strings.Join(traces, "\n"))
	}

	unmasked := m.Fresh(t)
	unmasked.Vars = append(unmasked.Vars, "AGENT_HISTORY_REDACT=0")
	unmasked.Run("refresh")
	wantIn(t, strings.Join(unmasked.Traces(leaks()...), "\n"), "a block", "the terms of prose", "the terms of bulk")
}

// textFields returns how each member that holds text begins in a session's records,
// also in JSON that is inside a string. Ids are left out.
func textFields(t *testing.T, s fixtures.Session) (starts []string) {
	t.Helper()
	member := regexp.MustCompile(`\\?"(\w+)\\?":\\?"`)
	editRecords(t, s, func(record string) string {
		for _, match := range member.FindAllStringSubmatch(record, -1) {
			if !slices.Contains(starts, match[0]) && !strings.HasSuffix(strings.ToLower(match[1]), "id") {
				starts = append(starts, match[0])
			}
		}
		return record
	})
	return starts
}

// For each field of a format there is a session with a secret added to that field.
func TestSecretInEachField(t *testing.T) {
	t.Parallel()
	script, err := fixtures.Script("everything")
	check(t, err)
	secret := secrets()[0] + " "
	for _, source := range fixtures.Sources() {
		t.Run(string(source), func(t *testing.T) {
			m, sample := allSteps(t, source)
			for i, start := range textFields(t, sample) {
				s := m.History(source, fmt.Sprintf("session field-%d\n%s", i, script))[0]
				editRecords(t, s, func(record string) string {
					if strings.HasSuffix(record, " ") { // the mark of an earlier session in the same database
						return record
					}
					return strings.ReplaceAll(record, start, start+secret) + " "
				})
			}
			if source == model.OpenCode {
				columns := []cell{
					{"session", "slug"},
					{"session", "directory"},
					{"session", "title"},
					{"session", "version"},
					{"project", "worktree"},
					{"todo", "content"},
					{"todo", "status"},
					{"todo", "priority"},
				}
				editCells(t, sample.Path, columns, func(value string) string { return value + " " + secret })
			}
			see := wantNone(t, leaks()...)
			see("refresh", m.Run("refresh"))
			export := m.Export()
			see("export", export)
			wantIn(t, export, "[REDACTED]", "field-9")
			if traces := m.Traces(leaks()...); len(traces) > 0 {
				t.Error(strings.Join(traces, "\n"))
			}
		})
	}
}

// plantedUnmasked fills m's stores with secrets, by turning masking off.
func plantedUnmasked(m *machine) (sessions []fixtures.Session) {
	m.t.Helper()
	m.Vars = append(m.Vars, "AGENT_HISTORY_REDACT=0")
	m.Write("shop/.git/HEAD", "ref: refs/heads/main\n")
	m.Write("shop/.git/config", "[remote \"origin\"]\n\turl = https://deploy:"+noise+"@"+shop+".git\n")
	for _, source := range fixtures.Sources() {
		script := strings.ReplaceAll(planted("in-"+string(source)), "git.example.com", "example.com")
		sessions = append(sessions, m.History(source, script)...)
	}
	m.Dir = sessions[0].CWD
	text := "deploy " + strings.ReplaceAll(strings.Join(secrets(), " "), "\x1b", `\u001b`) // a save refuses control characters
	m.Run("handoff", "save", "-s", text, "-n", text)
	m.Run("notes", "add", text)
	m.Run("checkpoint", text)
	wantIn(m.t, strings.Join(m.Traces(leaks()...), "\n"), "a block", "memory.db")
	return sessions
}

func TestSecretsStayOutOfExportsAndImports(t *testing.T) {
	t.Parallel()
	m, see := newMachine(t), wantNone(t, leaks()...)
	sessions := plantedUnmasked(m)
	for _, s := range sessions {
		for _, format := range []string{"md", "html"} { // these are for others, and so are always masked
			see("show --format "+format, m.Run("show", s.ID, "--format", format, "--full"))
		}
	}
	file := filepath.Join(t.TempDir(), "export")
	m.Run("export", "--all", "--sessions", "-o", file)

	m.Vars = append(m.Vars, "AGENT_HISTORY_REDACT=1")
	see("export", m.Export())
	see("handoff export", m.Run("handoff", "export"))

	other := newMachine(t)
	for _, dryRun := range []string{"--dry-run", "--dry-run=false"} {
		out, _ := other.Try("import", file, dryRun)
		see("import", out)
	}
	wantIn(t, other.Export(), "[REDACTED]", "in-cursor", "in-opencode")
	if traces := other.Traces(leaks()...); len(traces) > 0 {
		t.Error(strings.Join(traces, "\n"))
	}
}

// What a team gets is masked even if both ends have turned masking off.
func TestSecretsStayOffTheTeamServer(t *testing.T) {
	c, see := newCrew(t), wantNone(t, leaks()...)
	sender, reader := c.join("sender", allowsAll), c.join("reader", allowsAll)
	reader.Vars = append(reader.Vars, "AGENT_HISTORY_REDACT=0")
	sessions := plantedUnmasked(sender.machine)
	run := func(m *machine, command string) {
		for _, format := range []string{"--json=false", "--json"} {
			out, code := m.Try(append(strings.Fields(command), format)...)
			if see(command, out); code != 0 {
				t.Errorf("%s: %s", command, out)
			}
		}
	}
	masking := *sender.machine // a preview is for the user's own screen, and follows the setting
	masking.Vars = append(slices.Clip(masking.Vars), "AGENT_HISTORY_REDACT=1")
	run(&masking, "team push shop --dry-run")
	run(sender.machine, "team push shop --yes")
	run(sender.machine, "team status")
	server := c.sql(c.Admin)
	for _, table := range []string{"sessions", "pages", "handoffs"} {
		rows := column(t, server, "SELECT t::text FROM agent_history."+table+" t")
		if see("the table "+table, strings.Join(rows, "\n")); len(rows) == 0 {
			t.Errorf("nothing is in %s", table)
		}
	}
	// The compressed columns are seen through the reader, who masks nothing.
	for _, command := range []string{"search deploy --team", "team pull shop", "team status", "search deploy --team", "handoff history --team --project shop"} {
		run(reader.machine, command)
	}
	for _, s := range sessions {
		run(reader.machine, "show "+s.ID+" --tools")
	}
	if traces := reader.Traces(leaks()...); len(traces) > 0 {
		t.Error(strings.Join(traces, "\n"))
	}
}

func TestForgottenTextIsGone(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	story := strings.NewReplacer("fix/$ONE", "main", "$ALL", "the xylophone", "$ONE", "xylophone", "$NOISE", "x", "$MANY", "a xylophone").Replace(plantedStory)
	m.History(model.Claude, work("kept", 3))
	var sessions []fixtures.Session
	forget := []string{"forget", "--apply"}
	for _, source := range fixtures.Sources() {
		sessions = append(sessions, m.History(source, "session in-"+string(source)+story)...)
		forget = append(forget, "in-"+string(source))
	}
	m.Dir = sessions[0].CWD
	useEverything(m, sessions, "a note of my own", func(string, string) {}, "handoff commit") // which saves on purpose
	wantIn(t, strings.Join(m.Traces("xylophon"), "\n"), "index.db", "memory.db", "reports")

	server := m.Connect("test") // which holds both stores open
	callTool(t, server, "search_history", map[string]string{"query": "xylophone"})
	m.Run(forget...)
	if traces := m.Traces("xylophon"); len(traces) > 0 {
		t.Error(strings.Join(traces, "\n"))
	}
	wantIn(t, m.Export(), "a note of my own", "Look at kept")
}

func TestForgettingReachesDamagedStoresOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	m := settled(t)
	m.History(model.Claude, "session private\ncwd ~/shop\nuser Plan the xylophone.\nrun make xylophone")
	m.Run("checkpoint", "halfway")
	m.Spoil("index.db", 0, 100)
	m.Spoil("memory.db", 0, 100)
	m.Run("refresh")
	gone := func(m *machine) {
		t.Helper()
		if traces := m.Traces("xylophon"); len(traces) > 0 {
			t.Error(strings.Join(traces, "\n"))
		}
		wantIn(t, m.Export(), "Look at swept", savedSummary)
	}

	atOnce := m.Fork(t)
	wantIn(t, atOnce.Run("forget", "private", "--damaged", "--apply"), "Deleted", "Forgot 1 session")
	gone(atOnce)

	const wayOut = "forget --damaged --apply"
	out, _ := m.Fork(t).Try("handoff", "purge", "--yes")
	wantIn(t, out, "memory.db.damaged-", wayOut)
	out, _ = m.Try("forget", "private", "--apply")
	wantIn(t, out, "index.db.damaged-", "memory.db.damaged-", wayOut)
	wantIn(t, m.Run("forget", "--damaged"), "would delete", "--apply")
	wantIn(t, strings.Join(m.Traces("xylophon"), "\n"), "index.db.damaged-", "memory.db.damaged-")
	m.Run(strings.Fields(wayOut)...)
	gone(m)
}
