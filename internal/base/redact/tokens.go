package redact

import "strings"

// A format is a kind of token that its issuer marks with a prefix.
type format struct {
	prefixes string // spaced
	body     class
	minLen   int // of the body; below the real length, for tokens that were cut
}

var formats = [...]format{
	{"AKIA ASIA", upper | digit, 16},                                   // AWS
	{"ghp_ gho_ ghu_ ghs_ ghr_", alnum, 16},                            // GitHub
	{"github_pat_", word, 20},                                          // GitHub
	{"glpat- glrt- gldt- glptt-", base64URL | dot, 16},                 // GitLab
	{"sk-", base64URL, 16},                                             // OpenAI, Anthropic and others
	{"sk_live_ sk_test_ rk_live_ rk_test_", alnum, 10},                 // Stripe
	{"whsec_", base64, 16},                                             // Stripe
	{"xoxa- xoxb- xoxc- xoxe- xoxp- xoxr- xoxs- xapp-", base64URL, 10}, // Slack
	{"hooks.slack.com/", base64, 32},                                   // Slack
	{"AIza GOCSPX-", base64URL, 24},                                    // Google
	{"ya29.", base64URL | dot, 20},                                     // Google
	{"npm_ hf_", alnum, 30},                                            // npm, Hugging Face
	{"pypi-AgE", base64URL, 30},                                        // PyPI
}

// vendor finds a token in one of the formats.
func vendor(s string, keyword span) span {
	i := keyword.start
	if !startsWord(s, i) {
		return span{}
	}
	for _, f := range &formats {
		for prefix := range strings.SplitSeq(f.prefixes, " ") {
			if !strings.HasPrefix(s[i:], prefix) {
				continue
			}
			from := i + len(prefix)
			if body := s[from:peek(s, from, f.body)]; len(body) >= f.minLen && !isPhrase(body) {
				return span{i, back(s, skip(s, from, f.body), dot)}
			}
		}
	}
	return span{}
}

// isPhrase reports whether s is short words joined, as in "sk-your-key-goes-here".
func isPhrase(s string) bool {
	const longestWord = 15
	if !only(s, lower|dash|underscore|dot) {
		return false
	}
	for i := 0; i < len(s); i++ {
		from := i
		if i = skip(s, i, lower); i-from > longestWord {
			return false
		}
	}
	return true
}

// jwt finds a JSON Web Token from the dot after its header. The header and the
// claims are JSON objects in base64, and so start with "ey".
func jwt(s string, keyword span) span {
	const minHeader = 10
	from := back(s, keyword.start, base64URL)
	n := strings.Index(s[from:keyword.start], "eyJ")
	if n < 0 || keyword.start-from-n < minHeader {
		return span{}
	}
	end := skip(s, keyword.end, base64URL)
	if at(s, end) == '.' && is(at(s, end+1), base64URL) {
		end = skip(s, end+1, base64URL)
	}
	return span{from + n, end}
}

// bearer finds the token in "Bearer TOKEN".
func bearer(s string, keyword span) span {
	const chars, minLen = base64 | base64URL | dot, 6
	from := peek(s, keyword.end, blank)
	token := strings.TrimRight(s[from:peek(s, from, chars)], ".")
	if from == keyword.end || len(token) < minLen || isPlaceholder(token) {
		return span{}
	}
	if random(token) || has(token, digit) && len(token) >= 2*minLen ||
		inHeader(s, keyword) && (has(token, digit) || !anyWord(token, containsFold, "token key credential header scheme")) {
		return span{from, back(s, skip(s, from, chars), dot)}
	}
	return span{}
}

// basic finds the credentials in "Authorization: Basic CREDENTIALS".
func basic(s string, keyword span) span {
	if !inHeader(s, keyword) {
		return span{}
	}
	return bearer(s, keyword)
}

func inHeader(s string, scheme span) bool {
	const reach = len(`authorization\"] = \"`)
	return containsFold(s[max(0, scheme.start-reach):scheme.start], "authorization")
}

// urlCredentials finds the user and password in "scheme://user:password@host".
// Both go, since services put tokens in either place.
func urlCredentials(s string, keyword span) span {
	const maxLen = 2048 // passwords of cloud databases are signed requests
	rest := s[keyword.end:min(len(s), keyword.end+maxLen)]
	colon, sign := -1, -1
	for i := 0; i < len(rest) && is(rest[i], unquoted) && !strings.HasPrefix(rest[i:], "://"); i++ {
		c := rest[i]
		// People leave these unescaped in passwords, but after a host or a port they start a path.
		if oneOf(c, "/?#,") && (colon < 0 || sign >= 0 || isPort(rest[colon+1:i])) {
			break
		}
		if c == '@' {
			sign = i
		} else if c == ':' && colon < 0 {
			colon = i
		}
	}
	switch {
	case sign < 0:
	case 0 <= colon && colon < sign && !isPlaceholder(rest[colon+1:sign]), random(rest[:sign]):
		return span{keyword.end, keyword.end + sign}
	}
	return span{}
}

func isPort(s string) bool {
	const maxLen = len("65535")
	return len(s) <= maxLen && only(s, digit) || strings.EqualFold(s, "port") || s[len(s)-1] == ']'
}

// curlCredentials finds the user and password in "curl -u user:password".
func curlCredentials(s string, keyword span) span {
	command := s[keyword.end-1 : min(len(s), keyword.end+2*window)]
	for _, flag := range [...]string{" -u ", " --user "} {
		n := strings.Index(command, flag)
		if n < 0 || strings.ContainsAny(command[:n], "|;") || strings.Count(command[:n], "\n") != strings.Count(command[:n], "\\\n") {
			continue
		}
		from := peek(s, keyword.end-1+n+len(flag), quote)
		if _, password, _ := strings.Cut(s[from:peek(s, from, unquoted)], ":"); !isPlaceholder(password) {
			return span{from, skip(s, from, unquoted)}
		}
	}
	return span{}
}
