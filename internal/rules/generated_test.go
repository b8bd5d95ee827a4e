package rules_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/internal/rules"
)

// planted holds corrections, each in the words of different days.
func planted() [][]string {
	return [][]string{
		{"no, use pnpm, not npm", "Don't use npm here. We use pnpm.", "could you use pnpm rather than npm?", "I told you to use pnpm"},
		{"never commit to main, make a branch", "Please don't commit directly to main", "stop committing to main!", "No. Make a branch, don't commit on main."},
		{"stop adding comments that restate the code", "no comments that just restate the code please", "Don't write comments restating the code."},
		{"No, never use float64 for money. Always use Cents.", "use the Cents type instead of float64", "Money is never a float64, use Cents", "don't use float64 for money"},
		{"you forgot to update the changelog", "Remember to update the changelog.", "Always update the changelog when behaviour changes", "don't forget the changelog"},
		{"Use slog instead of fmt.Println", "no fmt.Println, use slog", "can we use slog instead of fmt.Println for logging?", "We log with slog, not fmt.Println."},
		{"No emojis in commit messages.", "please don't put emojis in commit messages", "Stop using emojis in the commit message"},
		{"don't mock the database in tests", "Use a real database in tests, not mocks", "No, tests should never mock the database."},
		{"Always run gofumpt before committing", "run gofumpt before you commit", "You forgot to run gofumpt before the commit"},
		{"I prefer tabs over spaces for indentation", "Indent with tabs, not spaces", "no, tabs instead of spaces", "Wrong, use tabs for indentation"},
		{"Never edit the generated protobuf files by hand", "don't hand-edit generated protobuf files", "No! Generated protobuf files must not be edited."},
		{"Timestamps must be stored in UTC, not local time", "always store timestamps in UTC", "No, store the timestamp in UTC."},
	}
}

// noise has what people repeat, and cue words in all that is no rule. Each "%"
// becomes a name.
func noise() []string {
	return []string{
		"yes", "commit this", "commit and push please", "run the tests", "continue", "thanks!", "no", "open a PR", "try again",
		"we don't have a cache for %", "the stop hook fires twice", "I don't understand why % fails", "it always times out in %",
		"never mind", "don't worry about it", "no, the other file", "use the second option instead", "no, I meant %", "no, revert that",
		"don't push yet", "for now, skip the linter", "don't touch the importer for now", "don't change anything, just explain %",
		"No, rename % to % instead", "that's wrong, % still fails", "why does % never return?", "don't we already have a helper for this?",
		"Add retries to %", "can you fix %?", "no, put it in % instead", "No problem, carry on", "wait, stop", "the button should be blue",
		"I got this:\n```\nwarning: do not call Close twice\n```", "> Never share this token\nwhat does that mean?",
		"error: always specify a target", "If the list is empty, don't show the footer", "make sure % compiles", "fix % first",
		"run the importer", "the importer crashed again", "run the importer on staging", "merge conflicts with main", "sorry, merge conflicts again",
	}
}

// generate returns a script of sessions in three agents' formats. Each of the
// corrections is made in three of them.
func generate(seed uint64, sessions int, corrections [][]string) (script string, where [][]string) {
	random := rand.New(rand.NewPCG(seed, seed))
	chatter, syllables := noise(), []string{"load", "Cart", "Sync", "User", "Parse", "Item", "Queue", "Page", "Rate", "Node"}
	fill := func(text string) string {
		for strings.Contains(text, "%") {
			name := fmt.Sprint(syllables[random.IntN(10)], syllables[random.IntN(10)], random.IntN(1000))
			text = strings.Replace(text, "%", name, 1)
		}
		return text
	}
	said := make([][]string, sessions)
	for _, wordings := range corrections {
		var ids []string
		for _, i := range random.Perm(sessions)[:3] {
			said[i], ids = append(said[i], wordings[random.IntN(len(wordings))]), append(ids, sessionID(i))
		}
		where = append(where, ids)
	}
	var out strings.Builder
	for i, messages := range said {
		for range 6 {
			messages = append(messages, fill(chatter[random.IntN(len(chatter))]))
		}
		random.Shuffle(len(messages), func(a, b int) { messages[a], messages[b] = messages[b], messages[a] })
		fmt.Fprintf(&out, "session %s\nagent %s\nstart -%dh\nuser %s\n", sessionID(i), []string{"claude", "codex", "gemini"}[i%3], i+1, fill("Look into %"))
		for _, message := range messages {
			fmt.Fprintf(&out, "run go test ./%s\nexit %d\nassistant Done.\nuser %s\n", fill("%"), random.IntN(4)/3, strings.ReplaceAll(message, "\n", "\n  "))
		}
	}
	return out.String(), where
}

func sessionID(i int) string { return fmt.Sprintf("%08d-0000-4000-8000-000000000000", i) }

func TestPlantedCorrectionsAreFound(t *testing.T) {
	found, all := 0, 0
	for seed := range uint64(5) {
		script, where := generate(seed, 24, planted())
		got := suggest(t, t.TempDir(), script).Rules
		for i, ids := range where {
			matches := func(r rules.Rule) bool {
				return len(r.Sessions) > 1 && slices.Contains(ids, r.Sessions[0]) && slices.ContainsFunc(planted()[i], func(text string) bool {
					return strings.Contains(text, r.Evidence[0].Text)
				})
			}
			if all++; slices.ContainsFunc(got, matches) {
				found++
			} else {
				t.Logf("seed %d: missed %q", seed, planted()[i][0])
			}
			got = slices.DeleteFunc(got, matches)
		}
		for _, r := range got {
			t.Errorf("seed %d: %q was not planted", seed, r.Text)
		}
	}
	if t.Logf("found %d of %d", found, all); found*10 < all*9 {
		t.Error("that is under 90%")
	}
}

// Each line of the file is one correction in three loose wordings.
func TestParaphrasesAreFound(t *testing.T) {
	data, err := os.ReadFile("testdata/paraphrases.txt")
	if err != nil {
		t.Fatal(err)
	}
	lines, found := strings.Split(strings.TrimSpace(string(data)), "\n"), 0
	for corrections := range slices.Chunk(lines, 20) {
		noise, _ := generate(7, 30, nil)
		sessions := strings.Split(noise, "session ")[1:]
		for i, text := range strings.Split(strings.Join(corrections, " | "), " | ") {
			sessions[i%len(sessions)] += "edit a.go\n  +x\nassistant Done.\nuser " + text + "\n"
		}
		got := suggest(t, t.TempDir(), "session "+strings.Join(sessions, "session ")).Rules
		slices.SortStableFunc(got, func(a, b rules.Rule) int { return len(b.Sessions) - len(a.Sessions) })
		for _, r := range got {
			i := slices.IndexFunc(corrections, func(line string) bool {
				return !slices.ContainsFunc(r.Evidence, func(q rules.Quote) bool { return !strings.Contains(line, q.Text) })
			})
			if i < 0 && r.SaidOnce { // with no word in common, nothing says that it is a rewording
				continue
			}
			if i < 0 {
				t.Errorf("%q is found twice, or has evidence of something else: %v", r.Text, r.Evidence)
				continue
			}
			corrections[i] = ""
			found++
		}
	}
	if t.Logf("found %d of %d", found, len(lines)); found*5 < len(lines)*4 {
		t.Error("that is under 80%")
	}
}

func TestDirectivesInPassingMustOutdoChance(t *testing.T) {
	const aside = "user Look into the crash. Do not change the type signature."
	steps := []string{aside, aside, aside}
	if got := suggest(t, t.TempDir(), days(steps...)).Rules; len(got) != 1 {
		t.Errorf("by itself it gives %+v", got)
	}
	for i := range 40 {
		steps = append(steps, fmt.Sprintf("user Look into the crash. Do not close conn%d.", i))
	}
	if got := suggest(t, t.TempDir(), days(steps...)).Rules; len(got) != 0 {
		t.Errorf("among many of its sort it gives %+v", got)
	}
}

func TestALastingDirectiveRanksAboveOneOfAFewDays(t *testing.T) {
	const lasting, brief = "user never use npm", "user never mock the clock"
	steps := slices.Concat([]string{lasting}, slices.Repeat([]string{"user thanks"}, 7), []string{lasting, brief, brief, brief})
	if got := suggest(t, t.TempDir(), days(steps...)).Rules; len(got) != 2 || got[0].Text != "Never use npm" {
		t.Errorf("got %+v", got)
	}
}

func TestNoiseYieldsNoRule(t *testing.T) {
	for seed := range uint64(2) {
		script, _ := generate(seed, 45, nil)
		for _, r := range suggest(t, t.TempDir(), script).Rules {
			t.Errorf("seed %d: %q from %d sessions", seed, r.Text, len(r.Sessions))
		}
	}
}
