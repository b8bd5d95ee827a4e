package adapters

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agent-history/agent-history/internal/base/jsonl"
)

// TimeOf is [Time] for a value of a log.
func TimeOf(v jsonl.Value) time.Time {
	if v.IsString() {
		return Time(gjson.Result{Type: gjson.String, Str: v.Str()})
	}
	return Time(gjson.Parse(v.Raw()))
}

// ArgumentsOf is [Arguments] for a value of a log, without the arguments that the
// call shows elsewhere.
func ArgumentsOf(args jsonl.Value, shown ...string) string {
	if !args.IsObject() {
		return args.Text()
	}
	var lines []string
	for name, value := range args.Members() {
		if !slices.Contains(shown, name) {
			lines = append(lines, name+": "+value.Text())
		}
	}
	return strings.Join(lines, "\n")
}
