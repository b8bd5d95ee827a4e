package web

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/agent-history/agent-history/internal/search"
	"github.com/agent-history/agent-history/model"
)

// values takes names and values in turn, and leaves out those that are empty.
func values(pairs []string) url.Values {
	query := url.Values{}
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			query.Add(pair[0], pair[1])
		}
	}
	return query
}

func address(path string, pairs ...string) string { return withQuery(path, values(pairs)) }

func withQuery(path string, query url.Values) string {
	return strings.TrimSuffix(path+"?"+query.Encode(), "?")
}

// With returns the page's own address with some parameters changed, or removed if they
// are empty. It leads to the first rows of a table, unless it names others.
func (v *view) With(pairs ...string) string {
	return withQuery(v.request.URL.EscapedPath(), changed(v.Query, append([]string{"page", ""}, pairs...)))
}

func changed(query url.Values, pairs []string) url.Values {
	query = maps.Clone(query)
	for pair := range slices.Chunk(pairs, 2) {
		query.Del(pair[0])
	}
	maps.Copy(query, values(pairs))
	return query
}

// owned tells a teammate's session from the user's own.
func owned(id, owner string) string { return strings.TrimSuffix(id+"@"+owner, "@") }

// sessionLink names the agent too, since two may use one id.
func sessionLink(id string, source model.Source, pairs ...string) string {
	return address("/sessions/"+url.PathEscape(id), append(pairs, "source", string(source))...)
}

func messageLink(id string, source model.Source, subagent string, n int, pairs ...string) string {
	return fmt.Sprintf("%s#m%d", sessionLink(id, source, append(pairs, "subagent", subagent, "at", strconv.Itoa(n))...), n)
}

// taskLink leads to the task that a session belongs to.
func taskLink(id string, source model.Source, pairs ...string) string {
	return address("/tasks/"+url.PathEscape(id), append(pairs, "source", string(source))...)
}

// hitLink leads to a message, with the words that matched there highlighted. They are
// not always those of the query, which may have had a typo.
func hitLink(found search.Found, h search.Hit) string {
	var words []string
	for _, mark := range h.Marks {
		if mark[1] <= len(h.Snippet) { // masking may have shortened it
			words = append(words, strings.ToValidUTF8(h.Snippet[mark[0]:mark[1]], ""))
		}
	}
	slices.Sort(words)
	find := strings.Join(slices.Compact(words), " ")
	return messageLink(owned(found.SessionID, found.Owner), found.Source, h.Subagent, h.Message, "find", find)
}
