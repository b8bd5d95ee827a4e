package price

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// spelling makes "Claude-Sonnet-4.5" and "claude-sonnet-4-5" one name.
func spelling(id string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(id)), ".", "-")
}

// A decoration can stand in a model's id without making it another model.
type decoration struct {
	pattern *regexp.Regexp
	without string // what takes its place
}

// decorations lists them from the outside in. Only providers that serve the makers'
// own models are among them: behind any other prefix, the name may be anyone's.
var decorations = sync.OnceValue(func() []decoration {
	const (
		provider = `anthropic|openai|chatgpt|azure|google|gemini|models|google-vertex|google-vertex-anthropic|vertex_ai|` +
			`moonshotai|z-?ai|minimax|x-?ai|deepseek|mistral(?:ai)?|bedrock|amazon-bedrock|openrouter|github-copilot|opencode`
		bedrock = `(?:(?:us-gov|us|eu|jp|au|ca|apac|global)-)?(?:anthropic|openai)-`
	)
	return []decoration{
		{regexp.MustCompile(`^(?:(?:` + provider + `)/)+|\[1m\]$`), ""},
		{regexp.MustCompile(`^` + bedrock + `(.+?)(?:-v\d(?::\d)?)?$`), "$1"},
		{regexp.MustCompile(`(?:[-@]20\d{6}|-20\d\d-\d\d-\d\d|-latest|-customtools)$`), ""},
		// Cursor names the effort, and puts the version first.
		{regexp.MustCompile(`^(claude-.+?)(?:-(?:thinking|low|medium|x?high|max))+$`), "$1"},
		{regexp.MustCompile(`^(gpt-.+)-(?:low|medium|x?high)$`), "$1"},
		{regexp.MustCompile(`^claude-(\d+(?:-\d)?)-([a-z]+)$`), "claude-$2-$1"},
	}
})

// names returns the names under which a model may be listed, the most exact first.
func names(id string) []string {
	names := []string{spelling(id)}
	for _, d := range decorations() {
		names = append(names, d.pattern.ReplaceAllString(names[len(names)-1], d.without))
	}
	return slices.Compact(names)
}
