package lang

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"
)

func TestOf(t *testing.T) {
	for vars, want := range map[string]Language{
		"":                                 English,
		"LANG=fr_FR.UTF-8":                 French,
		"LANG=fr-CA":                       French,
		"LANG=fry_NL":                      English,
		"LANG=fr_FR LC_ALL=C":              English,
		"LANG=fr_FR LC_MESSAGES=de_DE":     English,
		"LANG=de_DE LANGUAGE=de:fr:en":     French,
		"LANG=fr_FR LANGUAGE=en:fr":        English,
		"LC_ALL=C LANGUAGE=fr":             English,
		"LC_ALL=C HANDOFF_LANG=FR":         French,
		"LANG=fr_FR.UTF-8 HANDOFF_LANG=en": English,
	} {
		env := map[string]string{}
		for v := range strings.FieldsSeq(vars) {
			name, value, _ := strings.Cut(v, "=")
			env[name] = value
		}
		if got := Of(func(name string) string { return env[name] }); got != want {
			t.Errorf("%s: got %q", vars, got)
		}
	}
}

// translated are the files, from internal/, whose messages a translated command prints.
var translated = []string{
	"memory/*.go", "memory/view/*.go", "setup/*.go", "setup/doctor/*.go", "transfer/render.go",
	"handoff/snapshot/committed.go", "handoff/snapshot/status.go", "handoff/snapshot/files/checkup.go",
	"handoff/snapshot/files/report.go", "app/ask.go", "app/files.go", "app/handoffs.go", "app/memory.go",
	"app/refresh.go", "app/snapshot.go", "ops/memory*.go", "ops/setup.go", "front/cli/completion.go",
	"ops/op/input.go", "../index/projects.go",
}

// translators says which argument of a method, or of fail.New, is a message.
var translators = map[string]int{
	"Text": 0, "Sprintf": 0, "Printf": 0, "Hintf": 0, "Heading": 0, "Left": 0, "Right": 0,
	"Notef": 0, "Try": 0, "New": 1, "Plural": 1, "PluralIn": 2,
}

var verbs = regexp.MustCompile(`%[-+#0-9.\[\]]*[a-zA-Z]`)

// messages returns those that n passes to a translator, or keeps for one: as a constant
// of a type that is printed, or in a table.
func messages(n ast.Node) (found []string) {
	switch n := n.(type) {
	case *ast.CallExpr:
		fn, _ := n.Fun.(*ast.SelectorExpr)
		if fn == nil || fmt.Sprint(fn.X) == "fmt" {
			return nil
		}
		if at, translates := translators[fn.Sel.Name]; translates && at < len(n.Args) {
			found = append(found, literal(n.Args[at]))
			if strings.HasPrefix(fn.Sel.Name, "Plural") && found[0] != "" {
				found = append(found, plural(found[0]))
			}
		}
	case *ast.ValueSpec:
		if slices.Contains([]string{"Level", "Part"}, fmt.Sprint(n.Type)) && len(n.Values) > 0 {
			found = append(found, literal(n.Values[0]))
		}
	case *ast.CompositeLit:
		if list, ok := n.Type.(*ast.ArrayType); ok && fmt.Sprint(list.Elt) == "Extra" {
			for _, row := range n.Elts {
				for _, field := range row.(*ast.CompositeLit).Elts {
					found = append(found, literal(field))
				}
			}
		}
	}
	return found
}

func TestFrenchLacksNoMessage(t *testing.T) {
	missing := map[string]bool{}
	walk(t, translated, func(n ast.Node) {
		for _, message := range messages(n) {
			message = strings.TrimSpace(message)
			isForAgents := strings.Contains(message, "max_tokens") || strings.Contains(message, "handoff_brief")
			hasWords := strings.ContainsFunc(verbs.ReplaceAllString(message, ""), unicode.IsLetter)
			if hasWords && !isForAgents && french()[message] == "" {
				missing[strings.ReplaceAll(message, "\n", `\n`)] = true
			}
		}
	})
	if len(missing) > 0 {
		t.Errorf("add these to fr.txt:\n%s", strings.Join(slices.Sorted(maps.Keys(missing)), "\n"))
	}
}

// An entry that is left over shows that a message was reworded, and is now missing.
func TestFrenchFitsTheMessages(t *testing.T) {
	written := map[string]bool{}
	others := []string{
		"agent/*.go", "base/terminal/*.go", "front/cli/*.go", "ops/op/*.go", "app/*.go", "handoff/snapshot/*.go",
		"handoff/snapshot/files/*.go",
	}
	walk(t, slices.Concat(translated, others), func(n ast.Node) {
		if e, ok := n.(ast.Expr); ok {
			text := strings.TrimSpace(literal(e))
			written[text], written[plural(text)] = true, true
		}
	})
	for message, translation := range french() {
		if !written[message] {
			t.Errorf("no code says %q", message)
		}
		if !slices.Equal(verbs.FindAllString(message, -1), verbs.FindAllString(translation, -1)) {
			t.Errorf("%q has other verbs than %q", translation, message)
		}
	}
}

func plural(noun string) string {
	if stem, ok := strings.CutSuffix(noun, "ry"); ok {
		return stem + "ries"
	}
	return noun + "s"
}

func walk(t *testing.T, patterns []string, visit func(ast.Node)) {
	t.Helper()
	for _, pattern := range patterns {
		names, err := filepath.Glob(filepath.Join("..", "..", pattern))
		if err != nil || len(names) == 0 {
			t.Fatalf("%s matches no file: %v", pattern, err)
		}
		for _, name := range slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
			file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
			if err != nil {
				t.Fatal(err)
			}
			for n := range ast.Preorder(file) {
				visit(n)
			}
		}
	}
}

// literal returns the text of a string literal or a sum of them, and else "".
func literal(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.BasicLit:
		text, _ := strconv.Unquote(e.Value) // a number gives ""
		return text
	case *ast.BinaryExpr:
		if x, y := literal(e.X), literal(e.Y); x != "" && y != "" {
			return x + y
		}
	}
	return ""
}
