package price

import (
	"regexp"
	"strings"
	"sync"
)

// spelling makes "Claude-Sonnet-4.5" and "claude-sonnet-4-5" one name.
func spelling(id string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(id)), ".", "-")
}

// decorations matches what can surround a model's name without making it another
// model. Only providers that serve the makers' own models are listed: behind any
// other prefix, the name may be anyone's.
var decorations = sync.OnceValue(func() *regexp.Regexp {
	const (
		provider = `(?:anthropic|openai|chatgpt|azure|google|gemini|models|google-vertex|google-vertex-anthropic|vertex_ai|` +
			`bedrock|amazon-bedrock|openrouter|github-copilot|opencode)/`
		bedrock  = `(?:(?:us|eu|jp|au|apac|global)-)?anthropic-`
		snapshot = `[-@]20\d{6}|-20\d\d-\d\d-\d\d|-latest`
		revision = `-v\d(?::\d)?`
		window   = `\[1m\]`
	)
	return regexp.MustCompile(`^(?:` + provider + `)*(?:` + bedrock + `(.+?)(?:` + snapshot + `)?(?:` + revision + `)?|((.+?)(?:` + snapshot + `)?))(?:` + window + `)?$`)
})

// names returns the names under which a model may be listed, the most exact first.
func names(id string) []string {
	id = spelling(id)
	names := []string{id}
	for i, name := range decorations().FindStringSubmatch(id) {
		if i > 0 && name != "" {
			names = append(names, name)
		}
	}
	return names
}
