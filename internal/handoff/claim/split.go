package claim

import (
	"slices"
	"strings"
)

// Split returns the statements of a text: its list items and sentences, each on
// one line and without a bullet or a mark. Code blocks state nothing.
func Split(text string) []string {
	var statements []string
	for _, item := range Items(text) {
		if !strings.HasPrefix(item, "#") && !strings.HasSuffix(strings.TrimRight(item, "*"), ":") {
			statements = append(statements, sentences(item)...)
		}
	}
	return statements
}

// Items returns the lines of a text without bullets and marks. A line that was
// wrapped is joined again.
func Items(text string) []string {
	var items []string
	fenced, open := false, false
	for line := range strings.Lines(text) {
		flat := strings.Join(strings.Fields(line), " ")
		item, bulleted := cutBullet(flat)
		switch {
		case strings.HasPrefix(flat, "```"):
			fenced, open = !fenced, false
		case fenced || item == "":
			open = false
		case open && !bulleted && continues(items[len(items)-1], line):
			items[len(items)-1] += " " + item
		default:
			items, open = append(items, unmarked(item)), true
		}
	}
	return slices.DeleteFunc(items, func(item string) bool { return item == "" })
}

// continues reports whether line is the rest of the item before it.
func continues(item, line string) bool {
	const wrapped = 60 // bytes: nobody wraps text narrower
	return line[0] == ' ' || line[0] == '\t' || len(item) >= wrapped && 'a' <= line[0] && line[0] <= 'z' && !strings.HasSuffix(item, ".")
}

func cutBullet(line string) (item string, found bool) {
	bullet, item, _ := strings.Cut(line, " ")
	number := strings.TrimRight(bullet, ".)")
	if slices.Contains([]string{"-", "*", "+", "•"}, bullet) || number != bullet && number != "" && strings.Trim(number, "0123456789") == "" {
		return item, true
	}
	return line, false
}

// unmarked drops a check box and the author's own verdict, at either end.
func unmarked(item string) string {
	for _, box := range []string{"[ ]", "[x]", "[X]"} {
		item = strings.TrimSpace(strings.TrimPrefix(item, box))
	}
	for _, mark := range []string{"[V]", "[v]", "[?]"} {
		for _, form := range []string{"`" + mark + "`", "**" + mark + "**", mark} {
			item = strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(item, form), form))
		}
	}
	return item
}

// sentences cuts after a full stop or a semicolon, outside code and brackets.
func sentences(item string) []string {
	var list []string
	start, depth, code := 0, 0, false
	for i, r := range item {
		switch {
		case r == '`':
			code = !code
		case code:
		case r == '(':
			depth++
		case r == ')':
			depth = max(depth-1, 0)
		case depth == 0 && r == '。':
			list, start = append(list, item[start:i+len("。")]), i+len("。")
		case depth == 0 && strings.ContainsRune(".;!?", r) && strings.HasPrefix(item[i+1:], " ") && !goesOn(item[:i+1]):
			list, start = append(list, strings.TrimSuffix(item[start:i+1], ";")), i+1
		}
	}
	list = append(list, item[start:])
	for i := range list {
		list[i] = unmarked(list[i])
	}
	return slices.DeleteFunc(list, func(s string) bool { return s == "" })
}

// goesOn reports whether the dot that ends text is an abbreviation's or a path's.
func goesOn(text string) bool {
	return slices.ContainsFunc([]string{"e.g.", "i.e.", " vs.", " cf.", "..", " ."}, func(end string) bool { return strings.HasSuffix(text, end) })
}
