package shell_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agent-history/agent-history/internal/shell"
)

var causeCases = []struct{ output, cause, key string }{
	{"", "", ""},
	{goFail, "FAIL TestTotal - cart_test.go:9: got 3, want 4", "TestTotal"},
	{
		"=== RUN   TestTax/zero\n    tax_test.go:4: setting up\n    tax_test.go:8: want 0\n=== RUN   TestTax/one\n" +
			"--- FAIL: TestTax (0.00s)\n    --- FAIL: TestTax/zero (0.00s)\n",
		"FAIL TestTax/zero - tax_test.go:8: want 0", "TestTax",
	},
	{"--- FAIL: TestTax (0.00s)\npanic: nil map\n", "FAIL TestTax - panic: nil map", "TestTax"},
	{"cannot reach the mock\nFAIL\nFAIL\tshop/cart\t0.2s\n", "FAIL shop/cart 0.2s", "shop/cart"},
	{"# shop\n./a.go:3:2: undefined: tax\nFAIL\tshop [build failed]\n", "./a.go:3:2: undefined: tax", "undefined: tax"},
	{"[vet] a.go:3:2: result is dropped (errcheck)\n[vet] ERROR task failed\n", "a.go:3:2: result is dropped (errcheck)", "errcheck"},
	{"\tf.Close()\n\t^\n3 issues:\n* errcheck: 3\n", "* errcheck: 3", "errcheck"},
	{
		"E   assert 3 == 4\nFAILED tests/test_a.py::test_sum - assert 3 == 4\n1 failed in 0.1s",
		"FAILED tests/test_a.py::test_sum - assert 3 == 4", "tests/test_a.py::test_sum",
	},
	{
		"Traceback (most recent call last):\n  f()\nKeyError: 'a'\n\nTraceback (most recent call last):\n  g()\nValueError: bad key\n",
		"ValueError: bad key", "valueerror: bad key",
	},
	{"a.py:3: error: Wrong argument  [arg-type]\nFound 1 error", "a.py:3: error: Wrong argument [arg-type]", "arg-type"},
	{"F401 [*] `os` is unused\n --> a.py:1:8\nFound 1 error.", "F401 [*] `os` is unused", "F401"},
	{"FAIL src/a.test.js\n  ● cart › sums\n\n    expect(a).toBe(b)\n", "FAIL cart › sums - expect(a).toBe(b)", "cart › sums"},
	{"web:build: src/a.ts(3,1): error TS2304: No name 'x'.", "src/a.ts(3,1): error TS2304: No name 'x'.", "TS2304"},
	{"/w/a.js\n  3:1  error  'x' is unused  no-unused-vars\n", "3:1 error 'x' is unused no-unused-vars", "no-unused-vars"},
	{"error[E0308]: mismatched types\nerror: could not compile `shop`", "error[E0308]: mismatched types", "E0308"},
	{
		"test tax ... FAILED\ntest sum ... FAILED\n\nfailures:\n\n---- tax stdout ----\nthread 'tax' panicked at src/a.rs:3:9:\ntoo high\n",
		"FAIL tax - too high", "tax",
	},
	{"CartTest > sums() FAILED\n    java.lang.AssertionError: 3\n", "FAIL CartTest > sums() - java.lang.AssertionError: 3", "CartTest > sums()"},
	{"a.c:1:1: warning: old\na.c:3:5: error: no x\nmake: *** [all] Error 1", "a.c:3:5: error: no x", "no x"},
	{"error: no database\n 9 pass\n 1 fail\n", "1 fail", "# fail"},
	{"error: no database\nerror: expect(a).toBe(b)\n(fail) sums [1.00ms]\n 1 fail\n", "FAIL sums - error: expect(a).toBe(b)", "sums"},
	{"error: no database\n 9 pass\n 0 fail\nError: no config\n", "Error: no config", "no config"},
	{"a.js:1:2 lint/style/useConst ━━━\n\n  × Use const.\nFound 1 error.\n", "a.js:1:2: Use const (lint/style/useConst)", "lint/style/useConst"},
	{"the schema is stale\nexit status 1\nmake: *** [check] Error 1", "the schema is stale", "the schema is stale"},
}

func TestCause(t *testing.T) {
	for _, tt := range causeCases {
		cause := shell.Cause(tt.output)
		if key := shell.CauseKey(cause); cause != tt.cause || key != tt.key {
			t.Errorf("%q:\n got %q, %q\nwant %q, %q", tt.output, cause, key, tt.cause, tt.key)
		}
	}
}

func TestLongCauseKeepsItsCheck(t *testing.T) {
	cause := shell.Cause("a.go:1:1: " + strings.Repeat("long ", 60) + "(wrapcheck)")
	if key := shell.CauseKey(cause); key != "wrapcheck" {
		t.Errorf("got key %q of %q", key, cause)
	}
}

func TestErrorLines(t *testing.T) {
	got := shell.ErrorLines("why does this fail?\nError: no config\na.go:1:2: undefined: x\nb.go:7:2: undefined: x\nexit status 1\n")
	if want := []string{"a.go:1:2: undefined: x", "Error: no config"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := shell.ErrorLines("if err != nil {\n\treturn errors.New(\"failed\")\n}\n" + goPass); got != nil {
		t.Errorf("got %q from source code", got)
	}
}

func TestErrorSignatureIgnoresWhatVaries(t *testing.T) {
	line := rapid.Custom(func(t *rapid.T) string {
		return fmt.Sprintf("%s/home/%s/a.go:%d:%d: job %s at %s: open /tmp/%s/db.lock after %d.%dms",
			rapid.SampledFrom([]string{"", "[test] ", "web:test: ", "2026-03-01T10:00:00.1Z "}).Draw(t, "runner"),
			rapid.StringMatching(`[a-z]{1,8}`).Draw(t, "user"),
			rapid.IntRange(1, 9999).Draw(t, "line"), rapid.IntRange(1, 99).Draw(t, "column"),
			rapid.StringMatching(`[0-9a-f]{7}[0-9](-[0-9a-f]{4}){3}-[0-9a-f]{11}[0-9]`).Draw(t, "id"),
			rapid.StringMatching(`[0-9a-f]{6,39}[0-9]`).Draw(t, "hash"),
			rapid.StringMatching(`[A-Za-z0-9]{1,12}`).Draw(t, "folder"),
			rapid.IntRange(0, 999).Draw(t, "ms"), rapid.IntRange(0, 99).Draw(t, "fraction"))
	})
	rapid.Check(t, func(t *rapid.T) {
		if got := shell.ErrorSignature(line.Draw(t, "line")); got != "job # at #: open db.lock after #" {
			t.Fatalf("got %q", got)
		}
	})
}

func TestErrorSignatureKeepsWhatMatters(t *testing.T) {
	for _, pair := range [][2]string{
		{"undefined: tax", "undefined: total"},
		{"HTTP 404", "HTTP 503"},
		{"error TS2304", "error TS2345"},
		{"open /etc/a.conf", "open /etc/b.conf"},
		{"cannot use int32", "cannot use int64"},
	} {
		if got := shell.ErrorSignature(pair[0]); got == shell.ErrorSignature(pair[1]) {
			t.Errorf("%q are both %q", pair, got)
		}
	}
}
