package ref_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/work/task/ref"
	"github.com/agent-history/agent-history/model"
)

func TestParsePullRequest(t *testing.T) {
	for _, typed := range []string{
		"123", " #123\r\n", "PR 123", "pr#123", "PR-123", "!123", "0123", "Pull request #123", "acme/shop#123",
		"https://github.com/Acme/Shop/pull/123", "github.com/acme/shop/pull/123/files?w=1", "<https://github.com/acme/shop/pull/123#issuecomment-9>",
		"https://gitlab.example/a/b/shop/-/merge_requests/123/", "https://bitbucket.org/acme/shop/pull-requests/123",
	} {
		r, ok := ref.ParsePullRequest(typed)
		if named := strings.Contains(typed, "/"); !ok || r.Number() != 123 || named != (r.Scope == "shop") {
			t.Errorf("%q is read as %+v, %v", typed, r, ok)
		}
	}
	for _, typed := range []string{"", "0", "twelve", "12a", "99999999999", "https://github.com/acme/shop/issues/123", "https://github.com/acme/shop/pulls"} {
		if r, ok := ref.ParsePullRequest(typed); ok {
			t.Errorf("%q is read as %+v", typed, r)
		}
	}
}

// Notes are stored between two readings of a transcript, wherever those part.
func TestStoredNotesGoOnAlike(t *testing.T) {
	pieces := strings.Fields(`gh glab pr mr issue api view create merge checkout git commit push 12 #412 PR --repo a/b && continue plan.md
		https://github.com/acme/shop/pull/7 https://linear.app/acme/issue/ENG-7 [fix/a 4be1c07] · session é $x`)
	text := rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "words"), " ")
	})
	rapid.Check(t, func(t *rapid.T) {
		var whole, stored ref.Notes
		for n, s := range rapid.SliceOfN(text, 0, 8).Draw(t, "texts") {
			e := model.Event{N: n, Kind: model.User, Via: model.Typed, Text: s}
			if n%3 > 0 {
				e = model.Event{N: n, Kind: model.Tool, Call: &model.Call{Action: model.Shell, Command: s, Steps: shell.Parse(s).Steps()}}
			}
			whole.Event(&e)
			stored.Event(&e)
			data, err := json.Marshal(stored)
			if stored = (ref.Notes{}); err != nil || json.Unmarshal(data, &stored) != nil {
				t.Fatalf("%s does not go through JSON: %v", data, err)
			}
			result := model.Result{N: n, Ending: model.Ending{Outcome: model.Passed}, Output: text.Draw(t, "output")}
			whole.Result(&result)
			stored.Result(&result)
		}
		if !reflect.DeepEqual(whole.Refs, stored.Refs) {
			t.Fatalf("%+v at once, and %+v in pieces", whole.Refs, stored.Refs)
		}
	})
}
