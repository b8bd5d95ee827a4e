package snapshot

import (
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"
)

func TestLabelsOnOneLineAreToldApart(t *testing.T) {
	for item, want := range map[string]string{
		"Done: cart works. Blocked: refunds fail":                "Done=cart works.|Blocked=refunds fail",
		"done: cart, blocked: refunds; next: ask Legal":          "Done=cart|Blocked=refunds|Next=ask Legal",
		"DONE: cart | IN PROGRESS: tax | BLOCKED ON: keys":       "Done=cart|In progress=tax|Blocked=keys",
		"**Done:** cart **Blocked:** refunds":                    "Done=cart|Blocked=refunds",
		"Done: cart. Still failing: tax":                         "Done=cart.|In progress=tax",
		"Done: cart Not done: tax":                               "Done=cart|In progress=tax",
		"Cart works — Blocked:refunds":                           "=Cart works|Blocked=refunds",
		"Fait\u00a0: panier. Bloqué\u00a0: remboursements":       "Done=panier.|Blocked=remboursements",
		"Done: the cron task: it runs hourly":                    "Done=the cron task: it runs hourly",
		"Done: logs say `ok. Blocked: 0` and \"a, next: b\"":     "Done=logs say `ok. Blocked: 0` and \"a, next: b\"",
		"Blocked - need a key: ask Al":                           "Blocked=need a key: ask Al",
		"Done — cart. **Blocked** – keys; next -- tax":           "Done=cart.|Blocked=keys|Next=tax",
		"Done—cart. Blocked—keys":                                "Done=cart.|Blocked=keys",
		"Done - upgraded Next - it builds, next-auth too":        "Done=upgraded Next - it builds, next-auth too",
		"Next-auth is in":                                        "=Next-auth is in",
		"Done: call Next::run":                                   "Done=call Next::run",
		"Decided: money. Context: drift. Decision: whole cents.": "Decisions=money. Context: drift. Decision: whole cents.",
	} {
		var got []string
		for _, piece := range cutAtLabels(item, unlabelled) {
			p, rest := partOf(piece)
			got = append(got, string(p)+"="+rest)
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%s\n got %q\nwant %s", item, got, want)
		}
	}
}

func TestCuttingAtLabelsLosesNoWord(t *testing.T) {
	letters := func(s string) string {
		return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) }), "")
	}
	words := rapid.SampledFrom([]string{"Done", "blocked", "Next steps", ":", " - ", "—", " ", ". ", ", ", "**", "`", "é", "x"})
	rapid.Check(t, func(t *rapid.T) {
		item := strings.Join(rapid.SliceOf(words).Draw(t, "words"), "")
		if got := strings.Join(cutAtLabels(item, unlabelled), ""); letters(got) != letters(item) {
			t.Fatalf("%q became %q", item, got)
		}
	})
}

func TestOpenWorkIsNotDone(t *testing.T) {
	for text, want := range map[string]string{
		"cart. Blocked by the refunds API":            "Blocked by the refunds API",
		"cart. Added tax. Refunds still fail. Ask Al": "Refunds still fail. Ask Al",
		"cart. Fixed the calls blocked by CORS.":      "",
		"cart. The old tests still pass.":             "",
		"a bot is blocked after three tries":          "",
	} {
		if _, open := cutAtOpenWork(text); open != want {
			t.Errorf("%q leaves %q open", text, open)
		}
	}
}
