package index_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/adaptertest"
	"github.com/agent-history/agent-history/fixtures"
	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/model"
)

// A scripted is an adapter whose one session is a list of lines, each
// "SECOND KIND TEXT", "SECOND tool COMMAND > OUTPUT", "SECOND edit FILE" or "SECOND cwd FOLDER".
type scripted struct {
	version int
	lines   string
}

func (scripted) Source() model.Source { return model.Claude }
func (s scripted) Version() int       { return s.version }
func (scripted) Roots() []string      { return []string{"/"} }

func (s scripted) List(_ context.Context, l *adapters.Listing) {
	l.Add(adapters.Unit{Key: "s", Paths: []string{"/s"}, Stamp: strconv.FormatUint(model.KeyOf(s.lines), 10)})
}

func (s scripted) Read(_ context.Context, _ adapters.Unit, r *adapters.Recorder) error {
	t := r.Thread(model.ThreadID{Session: "s"}, 0)
	for line := range strings.SplitSeq(s.lines, "|") {
		f := strings.SplitN(line, " ", 3)
		if len(f) < 3 {
			continue
		}
		after, _ := time.ParseDuration(f[0] + "s")
		e := model.Event{Kind: model.Kind(f[1]), Text: f[2], Time: fixtures.Now().Add(after)}
		switch f[1] {
		case "cwd":
			t.Describe(model.Info{CWD: f[2]})
			continue
		case "edit":
			t.Call(line, model.Event{Time: e.Time}, model.Call{Name: "edit", Action: model.Edit, Paths: f[2:]})
			t.Finish(line, adapters.Reply{Outcome: model.Passed})
			continue
		}
		if command, output, ended := strings.Cut(f[2], " > "); e.Kind == model.Tool {
			t.Call(line, e, model.Call{Name: "run", Action: model.Shell, Command: command})
			if ended {
				t.Finish(line, adapters.Reply{Output: output, ExitCode: new(0)})
			}
			continue
		}
		t.Add(e)
		if strings.HasSuffix(line, " ") {
			continue // cut off before its usage
		}
		t.Use(model.Usage{Key: model.KeyOf(f[0]), Time: e.Time, Tokens: model.Tokens{Output: 1}})
	}
	return nil
}

func (m *machine) read(a scripted, change ...func(*index.RefreshOptions)) {
	m.t.Helper()
	m.refresh(append(change, func(o *index.RefreshOptions) { o.Adapters = []adapters.Adapter{a} })...)
}

// told returns the texts of a thread: dropped ones in brackets, undone ones after a minus.
func told(t *model.Thread) string {
	var texts []string
	for _, e := range t.Events {
		text := e.Text
		if e.OutlivesSource() {
			text = "(" + text + ")"
		}
		if e.Undone {
			text = "-" + text
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, "|")
}

func (m *machine) transcript(id string) *model.Transcript {
	m.t.Helper()
	t, err := m.Transcript(m.t.Context(), m.session(id), index.Everything)
	check(m.t, err)
	return t
}

func TestReadingAgainTakesNoTextAway(t *testing.T) {
	const abc = "1 user A|2 assistant B|3 user C"
	log := strings.Repeat("unit ok\n", 1000)
	for name, c := range map[string]struct {
		readings   []string
		newAdapter bool
		want       string
	}{
		"truncated":        {readings: []string{abc, "1 user A"}, want: "A|-(B)|-(C)"},
		"emptied":          {readings: []string{abc, ""}, want: "A|B|C"},
		"recreated":        {readings: []string{abc, "8 user C|9 assistant B"}, want: "(A)|(B)|(C)|C|B"},
		"recreated, grown": {readings: []string{abc, "8 user D", "8 user D|9 assistant E"}, want: "(A)|(B)|(C)|D|E"},
		"undone":           {readings: []string{abc, "1 user A|2 assistant B|9 user D"}, want: "A|B|-(C)|D"},
		"a row deleted":    {readings: []string{abc, "1 user A|3 user C"}, want: "A|-(B)|C"},
		"restored":         {readings: []string{abc, "1 user A", abc + "|4 assistant D"}, want: "A|B|C|D"},
		"older than ours":  {readings: []string{"8 user D", abc}, want: "A|B|C|-(D)"},
		"edited":           {readings: []string{abc, "1 user A|2 assistant X|3 user C"}, want: "A|-(B)|X|C"},
		"still streaming":  {readings: []string{"1 user A|2 assistant I wi", "1 user A|2 assistant I will"}, want: "A|I will"},
		"times moved":      {readings: []string{abc, "7 user A|8 assistant B|9 user C|9 user D"}, want: "A|B|C|D"},
		"the file's time":  {readings: []string{"1 user A|1 assistant B", "5 user A", "9 user A|9 assistant B"}, want: "A|B"},
		"back, retimed":    {readings: []string{abc, "1 user A", "1 user A|8 assistant B|9 user C"}, want: "A|B|C"},
		"run again":        {readings: []string{"1 user A|2 tool make > no", "1 user A", "1 user A|9 tool make > ok"}, want: "A|-(no)|ok"},
		"result cut off":   {readings: []string{"1 tool make > built", "1 tool make"}, want: "(built)"},
		"result back":      {readings: []string{"1 tool make > built", "1 tool make", "1 tool make > built"}, want: "built"},
		"output pruned":    {readings: []string{"1 tool make > built", "1 tool make > cleared"}, want: "(cleared\nbuilt)"},
		"only a preview":   {readings: []string{"1 tool make > " + log, "1 tool make > unit ok"}, newAdapter: true, want: "(" + log + ")"},
		"renumbered":       {readings: []string{abc, "0 injected X|1 user A|1 thinking Y|2 assistant B|3 user C"}, newAdapter: true, want: "X|A|Y|B|C"},
		"reclassified":     {readings: []string{abc, "1 injected A|2 thinking B|3 user C"}, newAdapter: true, want: "A|B|C"},
		"unwrapped":        {readings: []string{"1 user <query>Fix it</query>", "1 user Fix it"}, newAdapter: true, want: "Fix it"},
		"split":            {readings: []string{"1 user Hint. Fix it", "1 injected Hint.|1 user Fix it"}, newAdapter: true, want: "Hint.|Fix it"},
		"joined":           {readings: []string{"1 user Fix|1 user this", "1 user Fix this"}, newAdapter: true, want: "Fix this"},
		"output unwrapped": {readings: []string{"1 tool make > Wall time 3s: built", "1 tool make > built"}, newAdapter: true, want: "built"},
		"overlooked":       {readings: []string{abc, "2 assistant B|3 user C"}, newAdapter: true, want: "(A)|B|C"},
	} {
		t.Run(name, func(t *testing.T) {
			m, a := newMachine(t), scripted{}
			for _, a.lines = range c.readings {
				if c.newAdapter {
					a.version++
				}
				m.read(a)
			}
			for _, when := range []string{"at first", "after a rebuild", "with the next adapter"} {
				if got := told(m.transcript("s").Main()); got != c.want {
					t.Errorf("%s: got %.200q, want %.200q", when, got, c.want)
				}
				if when == "after a rebuild" {
					a.version++
				}
				m.read(a, func(o *index.RefreshOptions) { o.Rebuild = true })
			}
		})
	}
}

func TestEmptiedTranscriptIsArchivedUntilItIsFilledAgain(t *testing.T) {
	m := newMachine(t)
	for _, lines := range []string{"1 user A", "", "1 user A|2 user B", "", "9 user C"} {
		if m.read(scripted{lines: lines}); m.session("s").Archived != (lines == "") {
			t.Errorf("after %q, archived is %v", lines, lines != "")
		}
	}
	if got, want := told(m.transcript("s").Main()), "(A)|(B)|C"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSubagentIsMarkedWhileItsFileIsGoneOrEmpty(t *testing.T) {
	m := newMachine(t)
	folder := filepath.Join(m.home, ".claude", "projects", "-src-shop")
	log, path := exchange("s", 2, "Look."), filepath.Join(folder, "s", "subagents", "agent-a.jsonl")
	adaptertest.Append(t, filepath.Join(folder, "s.jsonl"), exchange("s", 1, "Go."))
	want := func(want string) {
		t.Helper()
		m.refresh()
		threads := m.transcript("s").Threads
		page, _, err := m.Page(t.Context(), m.session("s"), index.Page{Subagent: threads[1].Subagent}, index.Everything)
		check(t, err)
		if told(threads[0]) != "Go.|Done." || told(threads[1]) != want || told(page) != want {
			t.Errorf("got %q, %q and %q; want the subagent as %q", told(threads[0]), told(threads[1]), told(page), want)
		}
	}
	for _, lose := range []func(string) error{os.Remove, func(path string) error { return os.Truncate(path, 0) }, nil} {
		adaptertest.Append(t, path, log)
		if want("Look.|Done."); lose != nil {
			check(t, lose(path))
			want("(Look.)|(Done.)")
		}
	}
}

func TestCallsCountOnceWhetherOrNotTheSourceKnowsItsFolder(t *testing.T) {
	const calls, folder = "1 user A|2 edit a.go|3 edit b.go", "0 cwd /src/mill|"
	for _, readings := range [][2]string{{folder + calls, "1 user A|2 edit a.go"}, {calls, folder + calls}} {
		m := newMachine(t)
		m.read(scripted{lines: readings[0]})
		m.read(scripted{lines: readings[1]})
		if s := m.session("s"); s.CWD != "/src/mill" || s.ToolCalls != 2 || len(s.FilesEdited) != 2 {
			t.Errorf("%q: %d calls in %q edited %q", readings, s.ToolCalls, s.CWD, s.FilesEdited)
		}
	}
}

func TestDroppedEventsCountOnce(t *testing.T) {
	m := newMachine(t)
	for _, lines := range []string{"1 user First|2 assistant B", "8 user D|9 assistant E", "1 user First "} {
		m.read(scripted{lines: lines})
	}
	if s := m.session("s"); s.Prompts != 2 || s.Tokens.Output != 4 || s.Title != "First" {
		t.Errorf("got %+v", s)
	}
}

func TestSecretThatIsNowMaskedIsNotKeptAsDropped(t *testing.T) {
	m := newMachine(t)
	const both = "1 user Use " + fixtures.Secret + "|2 tool env > KEY=" + fixtures.Secret
	m.read(scripted{lines: both + "|3 user Again " + fixtures.Secret}, func(o *index.RefreshOptions) { o.Unmasked = true })
	m.read(scripted{lines: both})
	if got, want := told(m.transcript("s").Main()), "Use [REDACTED]|KEY=[REDACTED]|-(Again [REDACTED])"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLiveKeepsTheNumbersOfTheIndex(t *testing.T) {
	m := newMachine(t)
	m.read(scripted{lines: "1 user A|2 assistant B"})
	live := index.Live{ID: "s", Adapter: scripted{lines: "8 user C"}}
	var listing adapters.Listing
	live.Adapter.List(t.Context(), &listing)
	live.Units = listing.Units
	got, err := live.Read(t.Context(), m.Index)
	check(t, err)
	if got, want := told(got.Main()), "(A)|(B)|C"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOwnCopyOutlivesAShorterTranscript(t *testing.T) {
	from, to := newMachine(t), newMachine(t)
	from.read(scripted{lines: "1 user A|2 assistant B"})
	copied, importer := from.transcript("s"), to.NewImporter(index.ImportOptions{})
	copied.Session.Machine = "laptop"
	check(t, importer.Add(t.Context(), copied, ""))
	check(t, importer.Flush(t.Context()))
	to.read(scripted{lines: "8 user C"})
	if got, want := told(to.transcript("s").Main()), "(A)|(B)|C"; got != want || len(to.sessions()) != 1 {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFollowErasesWhatTheSourceLost(t *testing.T) {
	m := newMachine(t)
	m.read(scripted{lines: "1 user A|2 assistant zebrafinch|3 tool env > zebrafinch"})
	edited := scripted{lines: "1 user A|3 tool env > gone"}
	m.read(edited)
	follow := func(o *index.RefreshOptions) { o.Follow = m.sessions() }
	if !m.holds("zebrafinch") {
		t.Fatal("the files never held the word")
	}
	m.read(edited, follow)
	if got := told(m.transcript("s").Main()); got != "A|gone" || m.holds("ebrafinch") {
		t.Errorf("got %q; the files hold the word: %v", got, m.holds("ebrafinch"))
	}
	m.read(scripted{}, follow)
	if got := m.sessions(); len(got) > 0 {
		t.Errorf("an emptied transcript left %+v", got)
	}
}

// A nextVersion is an adapter of a later release.
type nextVersion struct {
	adapters.Adapter
	by int
}

func (n nextVersion) Version() int { return n.Adapter.Version() + n.by }

// A sourceState is what an agent's files hold of one session: turns, by number.
type sourceState struct {
	start int // hours; a recreated transcript begins later
	turns []int
}

func (s sourceState) script() string {
	var script strings.Builder
	fmt.Fprintf(&script, "session s\nstart -%dh\n", 1000-s.start)
	for _, n := range s.turns {
		fmt.Fprintf(&script, "wait %dm\nuser Do asked%dx.\nrun make ran%[2]dx\n  printed%[2]dx\nassistant Did said%[2]dx.\n", 1+n, n)
	}
	return script.String()
}

// A sourceLife does to one agent's files what agents, users and backups do.
type sourceLife struct {
	*machine
	source   model.Source
	now      sourceState
	earlier  []sourceState
	turns    int // that there have ever been
	versions int
}

func (l *sourceLife) set(state sourceState, anew bool) {
	if anew {
		check(l.t, os.RemoveAll(l.home))
	}
	l.now = state
	if len(state.turns) > 0 {
		l.earlier = append(l.earlier, state)
		l.tell(l.source, state.script())
	}
}

func (l *sourceLife) step(random *rand.Rand) {
	rebuild := false
	changes := []string{"append", "append", "append", "truncate", "delete", "restore", "rebuild", "upgrade"}
	change := changes[random.IntN(len(changes))]
	l.t.Log(change, "after", l.now)
	switch change {
	case "append": // which after a deletion recreates
		l.turns++
		l.set(sourceState{l.now.start, append(slices.Clone(l.now.turns), l.turns)}, false)
	case "truncate":
		l.set(sourceState{l.now.start, l.now.turns[:random.IntN(len(l.now.turns)+1)]}, true)
	case "delete":
		l.set(sourceState{start: 24 * l.turns}, true)
	case "restore":
		l.set(l.earlier[random.IntN(len(l.earlier))], true)
	case "rebuild":
		rebuild = true
	case "upgrade":
		l.versions++
	}
	l.refresh(func(o *index.RefreshOptions) {
		o.Rebuild = rebuild
		for i, a := range o.Adapters {
			o.Adapters[i] = nextVersion{a, l.versions}
		}
	})
}

func (l *sourceLife) verify() {
	t, transcript := l.t, l.transcript("s")
	var dropped, wantDropped []int
	for n := 1; n <= l.turns; n++ {
		for _, word := range []string{"asked", "ran", "printed", "said"} {
			if got := l.where(fmt.Sprint(word, n, "x")); len(got) != 1 {
				t.Fatalf("%s%dx is in %q; the thread is %q", word, n, got, told(transcript.Main()))
			}
		}
		if slices.ContainsFunc(transcript.Main().Events, func(e model.Event) bool { return e.Dropped && e.Text == fmt.Sprintf("Do asked%dx.", n) }) {
			dropped = append(dropped, n)
		}
		if !slices.Contains(l.now.turns, n) {
			wantDropped = append(wantDropped, n)
		}
	}
	if diff := cmp.Diff(wantDropped, dropped); diff != "" && len(l.now.turns) > 0 {
		t.Fatalf("the turns that are marked as dropped (-want +got):\n%s", diff)
	}
	if s := transcript.Session; s.Prompts != l.turns || s.ToolCalls != l.turns {
		t.Fatalf("%d turns count as %d prompts and %d calls", l.turns, s.Prompts, s.ToolCalls)
	}
}

func TestTextOnceIndexedIsFoundUntilItIsForgotten(t *testing.T) {
	const lives, steps = 3, 16
	for i, source := range fixtures.Sources() {
		for seed := range uint64(lives) {
			t.Run(fmt.Sprint(source, " seed ", seed), func(t *testing.T) {
				l, random := &sourceLife{machine: newMachine(t), source: source, turns: 2}, rand.New(rand.NewPCG(seed, uint64(i)))
				l.set(sourceState{turns: []int{1, 2}}, false)
				l.refresh()
				for range steps {
					l.step(random)
					l.verify()
				}
				check(t, l.Forget(t.Context(), l.sessions()))
				l.set(l.earlier[0], true)
				l.refresh()
				if len(l.sessions()) > 0 || l.holds("asked1x") {
					t.Error("the forgotten session is back")
				}
			})
		}
	}
}
