package cursor

import (
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

// object parses a JSON object. For anything else, the result does not exist.
func object(text string) gjson.Result {
	if jsonl.Check(text) != nil {
		return gjson.Result{}
	}
	return gjson.Parse(text)
}

// nested opens an object that is kept inside a string, and leaves the rest.
func nested(v gjson.Result) gjson.Result {
	if inner := object(v.Str); inner.Exists() {
		return inner
	}
	return v
}

// textOf joins the text of a content that is a string or a list of parts.
func textOf(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var texts []string
	for _, part := range content.Array() {
		if text := part.Get("text").Str; text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}

// cutElement returns the content of the first <tag>, and the text without it.
func cutElement(text, tag string) (content, rest string) {
	before, inner, _ := strings.Cut(text, "<"+tag+">")
	content, after, ok := strings.Cut(inner, "</"+tag+">")
	if !ok {
		return "", text
	}
	return content, before + after
}

// parseClock reads "Monday, Mar 9, 2026, 4:05 PM (UTC+5:30)".
func parseClock(text string) time.Time {
	text = strings.Join(strings.Fields(text), " ") // also the narrow space before PM
	local, zone, _ := strings.Cut(strings.TrimSuffix(text, ")"), " (UTC")
	h, m, _ := strings.Cut(zone, ":")
	hours, _ := strconv.Atoi(h)
	minutes, _ := strconv.Atoi(m)
	if strings.HasPrefix(h, "-") {
		minutes = -minutes
	}
	for _, layout := range [...]string{"Monday, Jan 2, 2006, 3:04 PM", "Monday, January 2, 2006, 3:04 PM", "Monday, Jan 2, 2006, 15:04", time.RFC3339} {
		if t, err := time.ParseInLocation(layout, local, time.FixedZone("", (hours*60+minutes)*60)); err == nil {
			return t
		}
	}
	return time.Time{}
}

func modelName(v gjson.Result) string {
	if v.Str == "default" {
		return ""
	}
	return v.Str
}

func todos(list gjson.Result) []model.Todo {
	var items []model.Todo
	for _, item := range list.Array() {
		item = nested(item)
		status := strings.TrimPrefix(item.Get("status").Str, "TODO_STATUS_")
		items = append(items, model.Todo{ID: item.Get("id").String(), Text: item.Get("content").Str, Status: adapters.TodoStatus(status)})
	}
	return items
}
