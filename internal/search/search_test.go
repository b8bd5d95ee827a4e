package search_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/claude"
	"github.com/agent-history/agent-history/fixtures"
	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/search"
	"github.com/agent-history/agent-history/internal/testing/golden"
	"github.com/agent-history/agent-history/model"
)

// indexed returns an index of a script's sessions, among others that are about
// nothing in particular.
func indexed(tb testing.TB, script string) *index.Index {
	tb.Helper()
	home := tb.TempDir()
	scripts := []string{script}
	for i := range 6 {
		scripts = append(scripts, fmt.Sprintf("session filler%d\nstart -200d\nuser Tidy the module number %[1]d.\nassistant It is tidy now.", i))
	}
	for _, s := range scripts {
		if _, err := fixtures.Write(home, model.Claude, s, fixtures.Now()); err != nil {
			tb.Fatal(err)
		}
	}
	ix, err := index.Open(tb.Context(), filepath.Join(tb.TempDir(), "index.db"))
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = ix.Close() })
	if _, err := ix.Refresh(tb.Context(), index.RefreshOptions{Adapters: []adapters.Adapter{claude.New(filepath.Join(home, ".claude"))}}); err != nil {
		tb.Fatal(err)
	}
	return ix
}

func run(t *testing.T, ix *index.Index, req search.Request) search.Result {
	t.Helper()
	req.Now = fixtures.Now()
	result, err := search.Run(t.Context(), ix, req)
	if err != nil {
		t.Fatalf("%q: %v", req.Query, err)
	}
	return result
}

func ids(r search.Result) string {
	var list []string
	for _, f := range r.Results {
		list = append(list, f.SessionID)
	}
	return strings.Join(list, " ")
}

// In each script the session that must win is the older, which loses a tie.
func TestRanking(t *testing.T) {
	const a, b = "session a\nstart -9d\ntitle Work\n", "\nsession b\nstart -1h\ntitle Work\n"
	for _, tt := range []struct {
		name, script string
		req          search.Request
		want         string
	}{
		{"the newer of equals", a + "user webhook" + b + "user webhook", search.Request{Query: "webhook"}, "b a"},
		{"asked above read", a + "user webhook" + b + "user Look.\nread x.go\n  webhook webhook", search.Request{Query: "webhook"}, "a b"},
		{"said above thought", a + "assistant webhook" + b + "thinking webhook", search.Request{Query: "webhook"}, "a b"},
		{"written above read", a + "write x.go\n  webhook" + b + "read x.go\n  webhook", search.Request{Query: "webhook"}, "a b"},
		{"near above far", a + "user one two three four pool timeout" + b + "user pool one two three four timeout", search.Request{Query: "pool timeout"}, "a b"},
		{"forms of a word", a + "user The retries broke it.", search.Request{Query: "retry breaks"}, "a"},
		{"parts of an identifier", a + "user Rename getUserName." + b + "user See src/user_name.go.", search.Request{Query: "name"}, "a b"},
		{"the exact identifier first", a + "user Call get_user_name here." + b + "user Get the user name.", search.Request{Query: "getUserName"}, "a b"},
		{"a rare word of an output", a + "run make\n  error: wallaby" + b + "user An error.", search.Request{Query: "error wallaby"}, "a b"},
		{"the current project", a + "cwd /src/shop\nuser webhook" + b + "cwd /src/blog\nuser webhook", search.Request{Query: "webhook", Here: "/src/shop"}, "a b"},
		{"a date in words", a + "user webhook" + b + "user webhook", search.Request{Query: "webhook 9 days ago"}, "a b"},
		{"only a date", a + "user webhook" + b + "user webhook", search.Request{Query: "what did we do today"}, "b"},
		{"a phrase", a + "run make\n  Connection-reset by peer" + b + "user reset the connection by peer review", search.Request{Query: `"connection reset by peer"`}, "a"},
		{"a phrase of stop words", a + "user To be or not to be." + b + "user Or to be not.", search.Request{Query: `"not to be"`}, "a"},
		{"--not", a + "user webhook" + b + "user webhook\nrun ls\n  stages", search.Request{Query: "webhook", Not: []string{"staging"}}, "a"},
		{"--not with a phrase", a + "user webhook key, public" + b + "user webhook public key", search.Request{Query: "webhook", Not: []string{"public key"}}, "a"},
		{"a dash is text", a + "run rm -rf build" + b + "run rm build", search.Request{Query: "rm -rf"}, "a b"},
		{"a sign in a name", a + "user C++ fails to link." + b + "user C# and C fail to link.", search.Request{Query: "c++"}, "a"},
		{"our server by another name", a + "user webhook" + b + "mcp recall search_history {\"query\":\"webhook\"}\n  webhook", search.Request{Query: "webhook"}, "a"},
		{"one kind", a + "run echo webhook" + b + "user webhook", search.Request{Query: "webhook", Kinds: []string{"command"}}, "a"},
		{"Chinese", a + "user 请修复数据库连接的问题" + b + "user 数一数根据", search.Request{Query: "数据"}, "a"},
		{"Japanese", a + "user データベースの接続エラーを直して", search.Request{Query: "接続 エラー"}, "a"},
		{"Korean", a + "user 데이터베이스를 고쳐주세요", search.Request{Query: "데이터베이스"}, "a"},
		{"accents", a + "user Le café est PRÊT, Größe", search.Request{Query: `"cafe est prêt" grosse`}, "a"},
		{"our own echo", a + "user webhook" + b + "run agent-history search webhook\n  webhook\nmcp agent-history search_history {\"query\":\"webhook\"}\n  webhook", search.Request{Query: "webhook"}, "a"},
		{"all the words above one rare word", a + "user The pool has a timeout." + b + "user Wallaby. Wallaby. Wallaby." + "\nsession c\nuser A timeout.\nsession d\nuser A pool.", search.Request{Query: "pool timeout wallaby", Max: 1}, "a"},
		{"a version", a + "user Release v0.4.4 now." + b + "user Release 4.4.0 of 0.5, not 4.", search.Request{Query: "0.4.4", Kinds: []string{"user"}}, "a"},
		{"an id", a + "user See CVE-2026-41." + b + "user In 2026, 41 CVE were filed.", search.Request{Query: "CVE-2026-41"}, "a"},
		{"another wording", a + "user The migration deadlocks." + b + "user Stuck on a name.", search.Request{Query: "upgrade stuck forever", Also: []string{"migration deadlock"}}, "a b"},
		{"nothing", a + "user webhook", search.Request{Query: "xylophone"}, ""},
	} {
		t.Run(tt.name, func(t *testing.T) {
			result := run(t, indexed(t, tt.script), tt.req)
			if got := ids(result); got != tt.want {
				t.Errorf("got %q, want %q", got, tt.want)
			}
		})
	}
}

func TestSpelling(t *testing.T) {
	ix := indexed(t, "session a\nuser The kubernetes config keeps running into a timeout on authentication. What a theme.")
	for typed, meant := range map[string]string{
		"kubrnetes": "kubernetes", "kuberentes": "kubernetes", "timeoutt": "timeout", "imeout": "timeout", "runnign": "running",
		"kuberentis": "kubernet", "cfg": "config", "auth": "authent",
	} {
		result := run(t, ix, search.Request{Query: typed})
		if ids(result) != "a" || len(result.Corrections) != 1 || !strings.HasPrefix(result.Corrections[0].Searched[0], meant) {
			t.Errorf("%s found %q as %+v, want %s", typed, ids(result), result.Corrections, meant)
		}
	}
	for _, query := range []string{`"timeoutt"`, "t1meout", "them"} {
		if result := run(t, ix, search.Request{Query: query}); len(result.Results)+len(result.Corrections) > 0 {
			t.Errorf("%s was corrected: %+v", query, result)
		}
	}
}

func TestResultShowsProblemAndResolution(t *testing.T) {
	ix := indexed(t, `
		session 7f3a91c2
		branch fix/upload
		title Retry uploads on 503
		user Uploads fail now and then. Find out why.
		run go test ./store
		  --- FAIL: TestUpload (0.01s)
		      client_test.go:41: connection reset by peer
		  FAIL
		exit 1
		run grep -n Idle store/client.go
		  12: IdleConnTimeout: 0,
		edit store/client.go
		  -IdleConnTimeout: 0,
		  +IdleConnTimeout: 30 * time.Second,
		run go test ./store
		  ok  	example.com/shop/store	0.01s
		assistant **Fixed.** The pool reused closed sockets; they now expire after 30 s.`)
	result := run(t, ix, search.Request{Query: "conection reset by peer xylophone"})
	golden.Check(t, "testdata/resolved.txt", []byte(terminal.Render(terminal.Options{}, result.WriteText)))
}

func TestSnippetIsCutAroundTheMatch(t *testing.T) {
	filler := strings.Repeat("Nothing to see in this sentence. ", 40)
	ix := indexed(t, "session a\nuser "+filler+"The wallaby is here. "+filler)
	hit := run(t, ix, search.Request{Query: "wallabies"}).Results[0].Hits[0]
	if len(hit.Marks) != 1 || hit.Snippet[hit.Marks[0][0]:hit.Marks[0][1]] != "wallaby" || len(hit.Snippet) > 400 {
		t.Errorf("got %+v", hit)
	}
}

func TestBadRequests(t *testing.T) {
	ix := indexed(t, "user Hello.")
	for name, req := range map[string]search.Request{
		"empty":        {Query: " "},
		"too long":     {Query: strings.Repeat("a ", search.MaxQuery)},
		"unknown kind": {Query: "a", Kinds: []string{"banana"}},
	} {
		if _, err := search.Run(t.Context(), ix, req); fail.KindOf(err) != fail.Usage {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// No text is a syntax error, and every mark lies inside its snippet.
// FuzzSearch takes short queries through a whole search, at a few milliseconds
// each. FuzzQuery takes any through the parser alone.
func FuzzSearch(f *testing.F) {
	const longest = 128 // some twenty words
	for _, query := range []string{
		"c++", "a:b", `"open`, "-v", "NOT", "NEAR(a b)", "a* ^b", "don't", `""`, `"_"`, "数据", "\xff\x00", "in", "31 feb 2026",
		"last 999 years", "in may", "__", "ｶﾞ ㈱ ½", "İı", `"a" "b" "c`, "getUser_name x1",
	} {
		f.Add(query)
	}
	ix := indexed(f, "user Is c++ NOT open to a:b? Don't use -v in 数据库.\nrun make\n  getUserName: café")
	f.Fuzz(func(t *testing.T, query string) {
		if strings.TrimSpace(query) == "" || len(query) > longest {
			t.Skip()
		}
		run(t, ix, search.Request{Query: "open", Not: []string{query}})
		for _, found := range run(t, ix, search.Request{Query: query}).Results {
			for _, hit := range slices.Concat(found.Hits, found.Story) {
				if slices.ContainsFunc(hit.Marks, func(m [2]int) bool { return m[0] < 0 || m[0] >= m[1] || m[1] > len(hit.Snippet) }) {
					t.Errorf("%q marks %v in %q", query, hit.Marks, hit.Snippet)
				}
			}
		}
	})
}

func TestPlansAreNotAmongTheEdits(t *testing.T) {
	const edits = "edit cart.go\n  +x\nwrite /home/dev/.claude/plans/calm-otter.md\n  Steps\n"
	for query, script := range map[string]string{
		"wallaby": "user Mend the wallaby.\n" + edits + "write /tmp/try.py\n  x",
		"numbat":  "user Test it.\nrun make test\n  error: no numbat\nexit 2\n" + edits + "run make test\n  ok",
	} {
		story := run(t, indexed(t, script), search.Request{Query: query}).Results[0].Story
		if i := slices.IndexFunc(story, func(h search.Hit) bool { return h.Label == "edited" }); i < 0 || story[i].Snippet != "cart.go" {
			t.Errorf("%s: got %+v", query, story)
		}
	}
}

func TestLongQueryDoesWithoutItsCommonestWord(t *testing.T) {
	const rare = "alpha bravo charlie delta echo foxtrot golf hotel"
	ix := indexed(t, "session a\nuser "+rare+"\nsession b\n"+strings.Repeat("user build\n", 10_000))
	for query, want := range map[string]string{rare + " build": "a", "alpha bravo build": "a b"} {
		got := strings.Fields(ids(run(t, ix, search.Request{Query: query})))
		if slices.Sort(got); strings.Join(got, " ") != want {
			t.Errorf("%q found %q, want %q", query, got, want)
		}
	}
}
