package copilot

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/model"
)

// sqlToken matches a string, a comment, a word, or a mark.
var sqlToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`'(?:[^']|'')*'|"[^"]*"|--.*|\w+|\S`)
})

// todoChanges reads what a query does to the table of todos. It is never run. The
// forms that models write are understood:
//
//	INSERT INTO todos (id, title, …) VALUES (…), (…)
//	UPDATE todos SET status = '…' WHERE id = '…'        or: id IN (…)
//	DELETE FROM todos WHERE id = '…'
//
// Any other change empties the list, which is better than one that may be wrong.
func todoChanges(query string) (changes []model.Todos) {
	var tokens sql
	for _, token := range sqlToken().FindAllString(query, -1) {
		switch {
		case strings.HasPrefix(token, "--"):
		case isString(token):
			tokens = append(tokens, token)
		default:
			tokens = append(tokens, strings.ToLower(token))
		}
	}
	for _, statement := range tokens.split(";") {
		head, rest := statement.cut("todos")
		if len(head) == 0 || len(head) == len(statement) {
			continue
		}
		var items []model.Todo
		switch last := head[len(head)-1]; {
		case last == "into":
			items = inserted(rest)
		case last == "update":
			items = updated(rest)
		case head[0] == "delete" && len(head) == 2:
			items = where(rest, model.Todo{Status: model.Dropped})
		default:
			continue
		}
		changes = append(changes, model.Todos{Items: items, Partial: items != nil})
	}
	return changes
}

func inserted(rest sql) (items []model.Todo) {
	head, rows := rest.cut("values")
	columns := head.list()
	for _, row := range rows.split(",") {
		values := row.list()
		if len(values) != len(columns) || len(values) == 0 {
			return nil
		}
		item := model.Todo{Status: model.Pending}
		for i, column := range columns {
			set(&item, column.value(), values[i].value())
		}
		if item.ID == "" {
			return nil
		}
		items = append(items, item)
	}
	return items
}

func updated(rest sql) []model.Todo {
	_, rest = rest.cut("set")
	assignments, _ := rest.cut("where")
	var change model.Todo
	for _, assignment := range assignments.split(",") {
		column, value := assignment.cut("=")
		if column.value() == "status" && value.value() == "" {
			return nil
		}
		set(&change, column.value(), value.value())
	}
	return where(rest[len(assignments):], change)
}

func set(item *model.Todo, column, value string) {
	switch column {
	case "id":
		item.ID = value
	case "title":
		item.Text = value
	case "status":
		item.Status = cmp.Or(adapters.TodoStatus(value), item.Status)
	}
}

// where applies a change to the ids that a clause names. It returns nil for a
// clause that picks its rows in another way.
func where(clause sql, change model.Todo) (items []model.Todo) {
	const head = 3 // WHERE id =
	if len(clause) <= head || clause[0] != "where" || clause[1] != "id" {
		return nil
	}
	var ids []sql
	switch operand := clause[head:]; {
	case clause[2] == "=":
		ids = []sql{operand}
	case clause[2] == "in" && operand[len(operand)-1] == ")":
		ids = operand.list()
	}
	for _, id := range ids {
		if change.ID = id.value(); change.ID == "" {
			return nil
		}
		items = append(items, change)
	}
	return items
}

// sql is a run of tokens. Words are in lower case, and strings have their quotes.
type sql []string

func isString(token string) bool { return len(token) > 1 && (token[0] == '\'' || token[0] == '"') }

// cut splits s around the first such token. Without one, all of it comes before.
func (s sql) cut(token string) (before, after sql) {
	if i := slices.Index(s, token); i >= 0 {
		return s[:i], s[i+1:]
	}
	return s, nil
}

// split cuts s at each separator outside parentheses.
func (s sql) split(separator string) (parts []sql) {
	start, depth := 0, 0
	for i, token := range s {
		switch {
		case token == "(":
			depth++
		case token == ")":
			depth--
		case token == separator && depth == 0:
			parts, start = append(parts, s[start:i]), i+1
		}
	}
	return append(parts, s[start:])
}

// list returns the items of "(a, b)".
func (s sql) list() []sql {
	if len(s) < 2 || s[0] != "(" || s[len(s)-1] != ")" {
		return nil
	}
	return s[1 : len(s)-1].split(",")
}

// value returns a single word or string, and nothing for an expression.
func (s sql) value() string {
	switch {
	case len(s) != 1:
		return ""
	case isString(s[0]):
		return strings.ReplaceAll(s[0][1:len(s[0])-1], "''", "'")
	default:
		return s[0]
	}
}
