package report

import (
	"encoding/csv"
	"strconv"
	"strings"

	"github.com/agent-history/agent-history/analytics"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/terminal"
)

// writeCSV prints a row for each group. An unpriced group has an empty cost.
func writeCSV(p *terminal.Printer, by analytics.Grouping, groups []analytics.Group) {
	rows := [][]string{{
		string(by), "sessions", "active_seconds", "prompts", "tool_calls", "failed_calls",
		"input", "output", "cache_read", "cache_write", "unpriced_tokens", "cost_usd",
	}}
	for _, g := range groups {
		row := []string{inert(g.Key)}
		for _, n := range []int64{
			int64(g.Sessions), g.ActiveSeconds, int64(g.Prompts), int64(g.ToolCalls), int64(g.FailedCalls),
			g.Tokens.Input, g.Tokens.Output, g.Tokens.CacheRead, g.Tokens.CacheWrite, g.UnpricedTokens,
		} {
			row = append(row, strconv.FormatInt(n, 10))
		}
		cost := strconv.FormatFloat(g.Cost.USD, 'f', 6, 64)
		if g.Cost.Unpriced() {
			cost = ""
		}
		rows = append(rows, append(row, cost))
	}
	p.ASCII = false                     // data is not respelt
	_ = csv.NewWriter(p).WriteAll(rows) // a Printer reports its errors from Flush
}

// inert keeps a spreadsheet from taking text for a formula: at the start of the
// cell, and after a semicolon, where many locales start a new one.
func inert(text string) string {
	parts := strings.Split(strings.Join(strings.Fields(plain.Text(text)), " "), ";")
	for i, part := range parts {
		if strings.IndexAny(strings.TrimLeft(part, ` "`), "=+-@＝＋－＠") == 0 {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}
