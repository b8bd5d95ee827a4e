package redact

import "strings"

// A command is a program that takes a secret in a place whose name tells nothing.
type command struct {
	programs  string // parted by "|"
	flags     string // spaced
	place     place
	afterUser string // the sign in "user:password", if the value has both
}

// A place is where a command takes its secret.
type place int

const (
	nextWord place = iota // after the flag
	attached              // after it without a space, and only so
	lastWord              // at the end, if it has the flag
	piped                 // on standard input
)

var commands = [...]command{
	{programs: "curl ", flags: "-u --user -U --proxy-user", afterUser: ":"},
	{programs: "mysql|mariadb|7z |7za ", flags: "-p", place: attached},
	{programs: "login |sshpass |mongo |mongosh |mongodump |mongorestore |cqlsh |cypher-shell ", flags: "-p"},
	{programs: "redis-cli |valkey-cli ", flags: "-a"},
	{programs: "sqlcmd |bcp |zip |mosquitto_pub |mosquitto_sub |ipmitool ", flags: "-P"},
	{programs: "ldapsearch |ldapadd |ldapmodify |ldapwhoami ", flags: "-w"},
	{programs: "ssh-keygen ", flags: "-N -P"},
	{programs: "gh secret set ", flags: "-b --body"},
	{programs: "smbclient |smbget |rpcclient ", flags: "-U --user", afterUser: "%"},
	{programs: "htpasswd |mosquitto_passwd ", flags: "-b -cb -nb -Bb -cBb -nBb -Bnb", place: lastWord},
	{programs: "rabbitmqctl ", flags: "add_user change_password", place: lastWord},
	{programs: "password-stdin|login --with-token|sudo -S|passwd --stdin", place: piped},
	{programs: "chpasswd", place: piped, afterUser: ":"},
	{programs: "openssl ", flags: "pass:", place: attached},
}

func (c command) find(s string, program span) span {
	if !startsWord(s, program.start) {
		return span{}
	}
	p := c.argument(s, program)
	password := p.value
	if c.afterUser != "" {
		_, password, _ = strings.Cut(password, c.afterUser)
		if password == "" && random(strings.TrimSuffix(p.value, ":")) { // a key as the user
			return p.whole(s)
		}
	}
	isPorts := only(strings.ReplaceAll(password, ":", ""), digit|dot) && (len(password) <= len("65535") || has(password, symbol))
	if isPlaceholder(password) || password[0] == '-' || isPorts && c.afterUser == "" || isLocation(password) {
		return span{}
	}
	return p.whole(s)
}

// argument returns what stands where the command takes its secret, if anything.
func (c command) argument(s string, program span) pair {
	if c.place == piped {
		return echoed(s, program.start)
	}
	switch i := afterFlag(s, program, c.flags); {
	case i == 0:
	case c.place == attached:
		return readValue(s, i, shell, "")
	case c.place == lastWord:
		return lastArgument(s, i)
	case oneOf(at(s, i), " ="):
		return readValue(s, i+1, shell, "")
	}
	return pair{}
}

// afterFlag returns the end of the first of the spaced flags that a program is given, or 0.
func afterFlag(s string, program span, flags string) int {
	for i, limit := program.end-1, min(len(s), program.end+2*window); i < limit && !endsCommand(s, i); i++ {
		if s[i] != ' ' {
			continue
		}
		for flag := range strings.SplitSeq(flags, " ") {
			if strings.HasPrefix(s[i+1:], flag) {
				return i + 1 + len(flag)
			}
		}
	}
	return 0
}

func endsCommand(s string, i int) bool {
	return oneOf(s[i], "|;`") || s[i] == '\n' && at(s, i-1) != '\\' || strings.HasPrefix(s[i:], "&&")
}

// lastArgument returns the last word of the command that s[i] is in. A plain word
// is left out, since it may end a sentence about the command.
func lastArgument(s string, i int) (p pair) {
	limit := i + window
	for i = peek(s, i, letter); i < limit && at(s, i) == ' '; i = p.end + len(p.quote) {
		if i = peek(s, i, blank); oneOf(at(s, peek(s, i, digit)), ">|;&#\r\n") {
			break
		}
		p = readValue(s, i, shell, "")
	}
	if p.quote == "" && !chosen(p.value) {
		return pair{}
	}
	return p
}

// echoed returns what echo or printf pipes into the command that s[i] is in.
func echoed(s string, i int) pair {
	from := max(0, i-2*window)
	bar := from + strings.LastIndexAny(s[from:i], "|;&\n")
	if bar < from || s[bar] != '|' {
		return pair{}
	}
	echo := max(strings.LastIndex(s[from:bar], "echo "), strings.LastIndex(s[from:bar], "printf "))
	if echo < 0 {
		return pair{}
	}
	p := readValue(s, peek(s, from+echo, lower)+1, shell, "|")
	if anyWord(p.value, strings.HasPrefix, "-n -e %s") {
		p = readValue(s, p.end+len(p.quote)+1, shell, "|")
	}
	if peek(s, p.end+len(p.quote), blank) != bar {
		return pair{}
	}
	return p
}

// secureString finds the text that PowerShell's ConvertTo-SecureString is given.
func secureString(s string, keyword span) span {
	i := keyword.end
	for at(s, i) == '-' && i < keyword.end+window {
		i = peek(s, peek(s, i, dash|letter), blank)
	}
	p := readValue(s, i, shell, "")
	if isPlaceholder(p.value) || p.quote == "" && !chosen(p.value) {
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
