package graph

import (
	"slices"
	"strings"
	"testing"

	"github.com/agent-history/agent-history/model"
)

func TestAPIsIn(t *testing.T) {
	for text, want := range map[string][]string{
		"Is POST /orders/42/refund?dry=1 safe?":           {"POST /orders/{id}/refund"},
		`router.Get("/carts/:cart", h)`:                   {"router.Get", "GET /carts/{id}"},
		"curl https://shop.example/api/v2/carts/.":        {"/api/v2/carts"},
		"`store.Client.Put`, os.read_file and Vec::new()": {"store.Client.Put", "os.read_file", "Vec::new"},
		"see README.md, main.go:12, e.g. v1.2 and/or x.Y": nil,
		"delete /etc/hosts, then open /api/server.go":     nil,
	} {
		if got := apisIn(text); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzTexts(f *testing.F) {
	for _, seed := range []string{"GET /a/1?x", "a.go:1:1: undefined: x…", "-a\n+b\n\n", "--- FAIL: TestA\n  a_test.go:1: 错误"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		excerpt(&model.Call{Input: text}, text)
		newQuery(text)
		for _, api := range apisIn(text) {
			if strings.Count(api, " ") > 1 {
				t.Errorf("%q names the API %q", text, api)
			}
		}
		for _, p := range patternsOf(text) {
			if strings.TrimSpace(p.form) == "" {
				t.Errorf("%q gives a pattern that matches everything", text)
			}
		}
	})
}
