package redact

import "strings"

// A command is a program that takes a secret after a flag whose name tells nothing.
type command struct {
	programs string // parted by "|"
	flags    string // spaced
	attached bool   // the value follows without a space, and only so
	withUser bool   // it is "user:password"
}

var commands = [...]command{
	{programs: "curl ", flags: "-u --user -U --proxy-user", withUser: true},
	{programs: "mysql|mariadb|7z |7za ", flags: "-p", attached: true},
	{programs: "login |sshpass |mongo |mongosh |mongodump |mongorestore |cqlsh |cypher-shell ", flags: "-p"},
	{programs: "redis-cli |valkey-cli ", flags: "-a"},
	{programs: "sqlcmd |bcp |zip |mosquitto_pub |mosquitto_sub |ipmitool ", flags: "-P"},
	{programs: "ldapsearch |ldapadd |ldapmodify |ldapwhoami ", flags: "-w"},
	{programs: "ssh-keygen ", flags: "-N -P"},
	{programs: "gh secret set ", flags: "-b --body"},
	{programs: "openssl ", flags: "pass:", attached: true},
}

func (c command) find(s string, program span) span {
	if !startsWord(s, program.start) {
		return span{}
	}
	for i, limit := program.end-1, min(len(s), program.end+2*window); i < limit; i++ {
		if endsCommand(s, i) {
			break
		}
		if s[i] != ' ' {
			continue
		}
		for flag := range strings.SplitSeq(c.flags, " ") {
			if strings.HasPrefix(s[i+1:], flag) {
				return c.value(s, i+1+len(flag))
			}
		}
	}
	return span{}
}

func endsCommand(s string, i int) bool {
	return oneOf(s[i], "|;`") || s[i] == '\n' && at(s, i-1) != '\\' || strings.HasPrefix(s[i:], "&&")
}

// value returns the secret that follows a flag which ends before s[i].
func (c command) value(s string, i int) span {
	if !c.attached {
		if !oneOf(at(s, i), " =") {
			return span{}
		}
		i++
	}
	p := readValue(s, i, shell, "")
	password := p.value
	if c.withUser {
		_, password, _ = strings.Cut(password, ":")
		if password == "" && random(strings.TrimSuffix(p.value, ":")) { // a key as the user
			return p.whole(s)
		}
	}
	isPorts := only(strings.ReplaceAll(password, ":", ""), digit|dot) && (len(password) <= len("65535") || has(password, symbol))
	if isPlaceholder(password) || password[0] == '-' || isPorts && !c.withUser || isLocation(password) {
		return span{}
	}
	return p.whole(s)
}

// identifiedBy finds the password in SQL's "IDENTIFIED [WITH plugin] BY 'password'".
func identifiedBy(s string, keyword span) span {
	i := keyword.end
	if hasPrefixFold(s[i:], "with ") {
		i = peek(s, peek(s, i+len("with "), word|quote), blank)
	}
	if !hasPrefixFold(s[i:], "by ") {
		return span{}
	}
	p := readValue(s, i+len("by "), shell, ";")
	isSQL := keyword.in(s) == "IDENTIFIED " || at(s, keyword.start-2) == '\'' || at(s, p.end+len(p.quote)) == ';' && p.value != "" && chosen(p.value)
	if !isSQL || isPlaceholder(p.value) || p.quote == "" && listed(p.value, "password random values") {
		return span{}
	}
	return p.whole(s)
}
