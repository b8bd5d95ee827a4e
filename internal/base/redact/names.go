package redact

import "strings"

// nameKeywords are the words that make a name telling.
const nameKeywords = "password|passwd|passphrase|passcode|pass|pwd|psk|_pw|-pw|.pw|secret|token|key|auth|credentials|credential|" +
	translations

// translations of "password" are mostly labels, so they say less than the English.
const translations = "passwort|kennwort|wachtwoord|senha|contraseña|contrasena|parola|hasło|haslo|heslo|jelszó|jelszo|" +
	"mot de passe|mot_de_passe|mot-de-passe|motdepasse|lösenord|losenord|passord|adgangskode|salasana|şifre|sifre|" +
	"kata sandi|kata_sandi|mật khẩu|пароль|Пароль|密码|密碼|密钥|口令|パスワード|비밀번호"

// A rank says how surely a name stands for a secret.
type rank int

const (
	harmless rank = iota // cache_key, password_file
	doubtful             // key: most are keys of maps
	possible             // pass, forgotPassword: may hold a password, or anything else
	likely               // token, api_key: generated, so they have a look
	certain              // password, secret: people choose them, so any word may be one
)

// A name is an identifier with a keyword in it.
type name struct {
	span
	text      string
	qualifier string // what comes before the keyword: in the name, or else the word before it
	keyword   string
	suffix    string
}

// nameAround returns the name that a keyword is a word of, if it is one: the
// "token" in "tokens" is not.
func nameAround(s string, keyword span) (name, bool) {
	next := at(s, keyword.end)
	if is(next, lower) || is(next, upper) && is(s[keyword.end-1], upper) {
		return name{}, false
	}
	n := name{span: span{peekBack(s, keyword.start, word|dash), peek(s, keyword.end, word|dash)}}
	if s[keyword.start] > '~' { // these scripts put no space before a value
		n.end = keyword.end
	}
	if at(s, n.start-1) == '\\' && n.start < keyword.start {
		n.start++ // the letter of `\n`
	}
	n.text, n.keyword, n.suffix = n.in(s), keyword.in(s), s[keyword.end:n.end]
	n.qualifier = s[n.start:keyword.start]
	if n.qualifier == "" && oneOf(at(s, n.start-1), " .") {
		n.qualifier = s[peekBack(s, n.start-1, word) : n.start-1]
	}
	return n, true
}

func (n name) after(list string) bool {
	qualifier := strings.TrimRight(n.qualifier, "_-")
	return qualifier != "" && anyWord(qualifier, hasSuffixFold, list)
}

// isVariable reports whether the name is written as those of the environment are.
func (n name) isVariable() bool { return !has(n.text, lower) }

func (n name) rank() rank {
	const (
		same = "base value string str prod production live staging dev test old new hex raw plain plaintext data confirmation"
		// These say that the value is about a secret.
		about = "file path dir url uri endpoint name names id ids arn ref count length len size min max type kind hash sha digest " +
			"fingerprint header field prefix suffix env var ttl expiry expires at limit usage budget regex pattern policy label " +
			"key error message mode method version format provider class cmd command algorithm host user username email domain"
	)
	r, suffix := n.keywordRank(), strings.Trim(n.suffix, "_-0123456789")
	switch {
	case suffix == "" || listed(suffix, same):
		return r
	case r <= doubtful || anyWord(suffix, endsInWord, about):
		return harmless
	case n.isVariable() || r == certain:
		return possible
	}
	return doubtful
}

func (n name) keywordRank() rank {
	const aboutPasswords = "forgot reset show hide enter invalid wrong incorrect weak min max has is use require required missing no change"
	switch {
	case endsInWord(strings.TrimRight(n.qualifier, "_-"), "non"):
		return harmless
	case listed(n.keyword, "password passwd passphrase passcode secret"):
		if n.qualifier == "1" || anyWord(strings.TrimRight(n.qualifier, "_-"), endsInWord, aboutPasswords) { // or 1Password
			return possible
		}
		return certain
	case listed(n.keyword, "pass pwd _pw -pw .pw"):
		return n.shortPasswordRank()
	case strings.EqualFold(n.keyword, "token"):
		if n.after("page next continuation cancel cancellation sync unexpected") {
			return harmless
		}
		return likely
	case strings.EqualFold(n.keyword, "key"):
		return n.keyRank()
	case strings.EqualFold(n.keyword, "psk") && n.suffix == "":
		return certain
	case listed(n.keyword, "auth credential credentials psk"):
		return doubtful
	}
	return possible
}

func (n name) shortPasswordRank() rank {
	switch {
	case n.after("db database pg sql redis mongo rabbit mq ldap smtp mail ftp ssh admin root user auth proxy require store key"):
		return certain
	case n.text == "PWD", n.text == "OLDPWD", n.after("by com sur"): // a folder, an English word
		return doubtful
	}
	return possible
}

func (n name) keyRank() rank {
	switch {
	case n.after("secret"):
		return certain
	case n.after("api access private auth signing encryption master license account app client subscription service admin shared"):
		return likely
	case n.after("pub public publishable cache idempotency primary foreign partition sort host mon hot"):
		return harmless
	}
	return doubtful
}

// endsInWord reports whether w is the last word of an identifier.
func endsInWord(s, w string) bool {
	if !hasSuffixFold(s, w) {
		return false
	}
	i := len(s) - len(w)
	return !is(at(s, i-1), letter) || is(s[i], upper) && is(s[i-1], lower)
}
