package redact

import "strings"

// bearer finds the token in "Bearer TOKEN".
func bearer(s string, keyword span) span {
	from := peek(s, keyword.end, blank)
	token := s[from:peek(s, from, tokenChars)]
	isToken := random(token) || len(token) >= minGenerated && chosen(token)
	if from == keyword.end || !isToken {
		return span{}
	}
	return span{from, back(s, skip(s, from, tokenChars), dot)}
}

// authorization finds the credentials in "Authorization: SCHEME CREDENTIALS",
// where the scheme may be missing.
func authorization(s string, keyword span) span {
	const minLen = 6
	how, from := operator(s, keyword)
	if how == none {
		return span{}
	}
	from += len(quoteAt(s, from))
	scheme := s[from:peek(s, from, letter|dash)]
	known := listed(scheme, "bearer basic token apikey api-key key bot negotiate ntlm ssws splunk")
	if known {
		from = peek(s, from+len(scheme), blank)
	}
	const chars = tokenChars | symbol
	token := strings.TrimRight(s[from:peek(s, from, chars)], closers)
	if len(token) < minLen || isPlaceholder(token) || isExpression(token) {
		return span{}
	}
	standsIn := !has(token, digit) && anyWord(token, containsFold, "token key credential header scheme auth base")
	isCredential := known && how != adjacent && !standsIn && is(token[0], alnum)
	if !isCredential && !random(token) {
		return span{}
	}
	return span{from, from + len(strings.TrimRight(s[from:skip(s, from, chars)], closers))}
}

// cookies finds the values in "Cookie: a=VALUE; b=VALUE" that could be a login.
func cookies(s string, keyword span) []span {
	how, i := operator(s, keyword)
	if how == none {
		return nil
	}
	return cookiesAt(s, i)
}

// curlCookies finds them in `curl -b "a=VALUE"`.
func curlCookies(s string, program span) []span {
	if i := afterFlag(s, program, "-b"); i > 0 {
		return cookiesAt(s, peek(s, i, blank))
	}
	return nil
}

func cookiesAt(s string, i int) (secrets []span) {
	i += len(quoteAt(s, i))
	for {
		end := peek(s, i, dotted)
		if end == i || at(s, end) != '=' || containsFold(s[i:end], "cookie") {
			return secrets
		}
		value := span{end + 1, end + 1}
		for is(at(s, value.end), unquoted) && s[value.end] != ';' && !hasPrefixFold(s[value.end:], "cookie") {
			value.end++
		}
		if isLogin(s[i:end], value.in(s)) {
			secrets = append(secrets, value)
		}
		if at(s, value.end) != ';' {
			return secrets
		}
		i = peek(s, value.end+1, blank)
	}
}

func isLogin(cookie, value string) bool {
	if len(value) < minToken || isPlaceholder(value) || listed(cookie, "path domain expires") {
		return false
	}
	telling := anyWord(cookie, containsFold, "sess sid auth token jwt remember login")
	return len(value) >= minKey && hasNoise(value) || telling && has(value, digit)
}

// signature finds what makes a signed address work: "?sig=VALUE".
func signature(s string, keyword span) span {
	start := peekBack(s, keyword.start, word|dash)
	inQuery := oneOf(at(s, start-1), "?&;") || strings.HasSuffix(s[:start], ", ") && s[start] == 'S'
	if !inQuery && !hasSuffixFold(keyword.in(s), "id=") {
		return span{}
	}
	value := span{keyword.end, valueEnd(s[:min(len(s), keyword.end+window)], keyword.end, "&;")}
	if v := value.in(s); len(v) < minKey || !hasNoise(v) || isPlaceholder(v) {
		return span{}
	}
	return span{value.start, valueEnd(s, value.start, "&;")}
}

// urlCredentials finds the user and password in "scheme://user:password@host".
// Both go, since services put tokens in either place.
func urlCredentials(s string, keyword span) span {
	const maxLen = 2048 // passwords of cloud databases are signed requests
	rest := s[keyword.end:min(len(s), keyword.end+maxLen)]
	colon, sign := userInfo(rest)
	if sign < 0 || strings.HasPrefix(rest[sign:], "@sha256:") { // an image and its digest
		return span{}
	}
	hasPassword := 0 <= colon && colon < sign && !isPlaceholder(rest[colon+1:sign])
	if hasPassword || random(rest[:sign]) {
		return span{keyword.end, keyword.end + sign}
	}
	return span{}
}

// userInfo returns the places of the first colon and of the "@" before the host,
// or -1, in an address without its scheme.
func userInfo(s string) (colon, sign int) {
	colon, sign = -1, -1
	if strings.HasPrefix(s, Marker+"@") { // perhaps only the start of the password
		colon = 0
	}
	pastHost := false // unless the password goes on
	for i := 0; i < len(s) && is(s[i], unquoted|foreign) && !strings.HasPrefix(s[i:], "://"); i++ {
		switch c := s[i]; {
		case c == '@' && (!pastHost || isHost(s[i+1:peek(s, i+1, dotted)])):
			sign, pastHost = i, false
		case c == ':' && colon < 0:
			colon = i
		case !oneOf(c, "/?#,"):
		// People leave these unescaped in passwords, but after a host or a port they start a path.
		case colon < 0, sign < 0 && isPort(s[colon+1:i]):
			return colon, sign
		case sign >= 0 && !pastHost:
			if host, _, hasPort := strings.Cut(s[sign+1:i], ":"); hasPort || isHost(host) {
				return colon, sign
			}
			pastHost = true
		}
	}
	return colon, sign
}

func isHost(s string) bool {
	return s == "localhost" || only(s, dotted) && has(strings.Trim(s, "."), dot)
}

func isPort(s string) bool {
	const maxLen = len("65535")
	return len(s) <= maxLen && only(s, digit) || strings.EqualFold(s, "port") || oneOf(s[len(s)-1], "]}>") || isPlaceholder(s)
}

// driverCredentials finds the user and password in "user:password@tcp(host)/db".
func driverCredentials(s string, keyword span) span {
	start := peekBack(s, keyword.start, unquoted|foreign)
	user, password, _ := strings.Cut(s[start:keyword.start], ":")
	if isPlaceholder(password) {
		return span{}
	}
	return span{start + strings.LastIndexAny(user, "=(") + 1, keyword.start}
}

// oracleCredentials finds the password in "user/password@host".
func oracleCredentials(s string, keyword span) span {
	slash := peek(s, keyword.end, word)
	if slash == keyword.end || at(s, slash) != '/' {
		return span{}
	}
	password := s[slash+1 : peek(s, slash+1, unquoted|foreign)]
	if i := strings.LastIndexByte(password, '@'); i >= 0 {
		password = password[:i]
	}
	if isPlaceholder(password) {
		return span{}
	}
	return span{slash + 1, slash + 1 + len(password)}
}

// passwordFileLine finds the password in a line of PostgreSQL's .pgpass,
// "host:port:database:user:password". The keyword is the port with its colons.
func passwordFileLine(s string, port span) span {
	start := max(port.start-len("*"), 0)
	if at(s, start) != '*' {
		start = peekBack(s, port.start, dotted)
	}
	host := s[start:port.start]
	// Names of resources and patterns of keys have stars between colons too.
	isHost := host == "*" || host == "localhost" || has(host, dot) || host != "" && port.in(s) != ":*:"
	startsLine := is(at(s, start-1), blank|quote|stop|foreign|plusOrEquals) || at(s, start-2) == '\\'
	if !isHost || !startsLine {
		return span{}
	}
	database, rest, _ := strings.Cut(s[port.end:peek(s, port.end, dotted|sign)], ":")
	user, _, found := strings.Cut(rest, ":")
	if !found || !isAccountName(database) || !isAccountName(user) {
		return span{}
	}
	from := port.end + len(database) + len(user) + len("::")
	password := span{from, skip(s, from, unquoted|foreign)}
	if v := password.in(s); len(v) < minPassword || isPlaceholder(v) || v == "password" {
		return span{}
	}
	return password
}

// isAccountName reports whether s could name a database or its user, or stands for any.
func isAccountName(s string) bool { return s == "*" || has(s, letter) }
