package skills

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/internal/base/redact"
	"github.com/agent-history/agent-history/model"
)

// A pattern is what the samples of one move have in common.
type pattern struct {
	*move
	samples   []sample
	commands  [][]argument
	sessions  int
	selective bool               // most commands have an operand that varies
	named     []string           // the words of the job's name
	shared    map[string]int     // the sessions that have each piece
	weight    map[string]float64 // the share of samples that have it, each session counting the same
}

func newPattern(m *move, samples []sample) *pattern {
	p := &pattern{move: m, samples: samples, shared: map[string]int{}, weight: map[string]float64{}}
	perSession, last := map[*model.Session]int{}, map[string]*model.Session{}
	for _, s := range samples {
		perSession[s.session]++
	}
	p.sessions = len(perSession)
	for _, s := range samples {
		text := portable(s.text, s.session)
		if strings.HasPrefix(m.name, "gh api") { // gh fills these in
			text = repositories().ReplaceAllString(text, "repos/{owner}/{repo}/")
		}
		if strings.HasPrefix(m.name, graphQL) {
			text = queryValues().ReplaceAllStringFunc(strings.Join(strings.Fields(text), " "), queryPlaceholder)
		}
		args := split(text)
		if len(args) > 3 && args[0].String() == "git" && args[1].String() == "-C" {
			args = slices.Delete(args, 1, 3)
		}
		p.commands = append(p.commands, args)
		for _, piece := range distinct(args) {
			p.weight[piece] += ratio(1, perSession[s.session]*p.sessions)
			if last[piece] != s.session {
				p.shared[piece], last[piece] = p.shared[piece]+1, s.session
			}
		}
	}
	p.selective = 2*countFunc(p.commands, p.selects) > len(p.commands)
	return p
}

// queryPlaceholder replaces the value in "number: 12".
func queryPlaceholder(field string) string {
	name, value, _ := strings.Cut(field, ":")
	if strings.Contains(value, `"`) {
		return name + `: "<` + name + `>"`
	}
	return name + ": <" + name + ">"
}

func distinct(args []argument) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(args...))))
}

// constant reports whether a piece belongs to the task, and not to one run.
func (p *pattern) constant(piece string) bool {
	n := p.shared[piece]
	switch {
	case strings.Contains(piece, "\n"), strings.Contains(piece, redact.Marker):
		return false
	case strings.HasPrefix(p.name, graphQL) && queries().MatchString(piece):
		return true // the query is the step
	case among("main master develop", piece) && among("fetch rebase merge pull", strings.TrimPrefix(p.name, "git ")):
		return slices.Contains(p.named, piece) // a branch may be based on another
	case p.name == "git add" && among("-A . --all -u", piece):
		return false
	case strings.Contains(separators, piece), slices.Contains(strings.FieldsFunc(p.name, isBoundary), piece):
		return true
	case kindOf(piece) != "", strings.Contains(piece, " "):
		return n >= 2 && n == p.sessions
	}
	return n >= min(2, p.sessions) && ratio(n, p.sessions) > most
}

func isBoundary(r rune) bool { return r == ' ' || strings.ContainsRune(separators, r) }

// templates returns the most typical sample, with placeholders for what varies.
// Where most sessions run the same several commands word for word, it returns all.
func (p *pattern) templates() []string {
	best, top := 0, 0.0
	sessions := map[string][]*model.Session{}
	for i, s := range p.samples {
		sessions[s.text] = appendNew(sessions[s.text], s.session)
		if score := p.typical(p.commands[i]); i == 0 || score >= top {
			best, top = i, score
		}
	}
	var lines []string
	for i, s := range p.samples {
		if n := len(sessions[s.text]); s.session == p.samples[best].session && n >= 2 && ratio(n, p.sessions) > most && p.check == "" {
			lines = appendNew(lines, p.fill(p.commands[i], s.session))
		}
	}
	if len(lines) < 2 {
		return []string{p.fill(p.commands[best], p.samples[best].session)}
	}
	return lines
}

// typical rewards the flags that half the samples have and punishes the others.
// Operands count for little, since they become placeholders.
func (p *pattern) typical(args []argument) (score float64) {
	const half, operand = 0.49, 0.1
	if p.check == model.Test && p.selects(args) == p.selective {
		score += half // it runs some tests or all, as most do
	}
	seen := map[string]bool{}
	for _, arg := range args {
		switch first := arg[0]; {
		case first == "--paginate": // without it, an answer is silently cut short
			score++
		case slices.Contains(arg, ","): // a list of fields is better for each that other runs wanted too
			for _, field := range arg {
				score += operand * p.weight[field]
			}
		case seen[first]:
			score -= operand
		case arg.isFlag(), p.constant(first):
			score += p.weight[first] - half
		default:
			score -= operand / 10
		}
		seen[arg[0]] = true
	}
	return score
}

// selects reports whether a command has an operand that varies.
func (p *pattern) selects(args []argument) bool {
	return slices.ContainsFunc(args, func(arg argument) bool { return !arg.isFlag() && !p.constant(arg[len(arg)-1]) })
}

// fill writes a command with placeholders.
func (p *pattern) fill(args []argument, s *model.Session) string {
	if p.name == "git add" {
		args = slices.Concat(slices.DeleteFunc(slices.Clone(args), argument.isFlag), []argument{{"changed"}})
	}
	var words []string
	flag := ""
	for _, arg := range args {
		text := arg.String()
		varies := !arg.isFlag() && slices.ContainsFunc(arg, func(piece string) bool { return !p.constant(piece) })
		switch {
		case varies && (among(filterFlags, flag) || among(defaultFlags, flag) || flag == "q" && strings.HasPrefix(p.name, "gh ")):
			words, flag = words[:len(words)-1], ""
			continue
		case among(fieldFlags, flag) && strings.HasPrefix(p.name, "gh "):
		case among(tuningFlags, flag), arg.isFlag() && among(tuningFlags, strings.TrimLeft(arg[0], "-")):
		case varies && !p.framed(arg):
			text = p.placeholder(text, flag, s)
		default:
			text = p.fillPieces(arg, flag, s)
		}
		repeated := len(words) > 0 && text == words[len(words)-1] || text == "<files>" && slices.Contains(words, text)
		if !repeated || !strings.Contains(text, "<") {
			words = append(words, text)
		}
		if flag = ""; len(arg) == 1 && arg.isFlag() {
			flag = strings.TrimLeft(text, "-")
		}
	}
	return skillPlaceholders().ReplaceAllString(strings.Join(words, " "), "<folder of the skill $1>/")
}

var skillPlaceholders = lazy(skillFolder + `([\w-]+)/`)

// framed reports whether an argument has a fixed start: "tag=…", "shop:…", "team/…".
func (p *pattern) framed(arg argument) bool {
	matters := p.telling() || slices.Contains(arg, ":") || p.name == "git switch" || p.name == "git checkout"
	fixed := len(arg) > 1 && arg[0] != "/" && p.constant(arg[0]) && p.weight[arg[0]] > most
	return slices.Contains(arg, "=") || matters && fixed
}

// fillPieces keeps the pieces of an argument that are constant. Neighbours that
// vary become one placeholder.
func (p *pattern) fillPieces(arg argument, flag string, s *model.Session) string {
	var b strings.Builder
	for i := 0; i < len(arg); i++ {
		if p.constant(arg[i]) || i == 0 && (arg.isFlag() || len(arg) > 1 && arg[1] == "=") {
			b.WriteString(arg[i])
			continue
		}
		from := i
		for i+2 < len(arg) && arg[i+1] == "/" && !p.constant(arg[i+2]) {
			i += 2
		}
		if from >= 2 && (arg[from-1] == "=" || kindOf(arg[from]) == "number") {
			flag = strings.TrimLeft(arg[from-2], "-")
		}
		if from >= 2 && arg[from-1] == ":" && p.tagsImages() {
			flag = "tag"
		}
		b.WriteString(p.placeholder(arg[from:i+1].String(), flag, s))
	}
	return b.String()
}

// tagsImages reports whether what follows a colon is the tag of a container image.
func (p *pattern) tagsImages() bool {
	program, verb, _ := strings.Cut(p.name, " ")
	return among("docker podman", program) && among("build buildx push pull tag", verb)
}

// placeholder names a value by its looks, or by the word that it follows.
func (p *pattern) placeholder(value, after string, s *model.Session) string {
	kind := kindOf(value)
	after = strings.Join(nameWords(after), "-")
	verb, isGit := strings.CutPrefix(p.name, "git ")
	switch {
	case kind == "number" && (after == "pulls" || after == "pr" || after == "" && strings.HasPrefix(p.name, "gh pr ")):
		kind = "pr"
	case kind == "number" && after == "" && strings.HasPrefix(p.name, "gh "):
		kind = strings.Fields(p.name)[1]
	case verb == "add":
		kind = "files"
	case verb == "log":
		kind = "range"
	case p.check == model.Test && !strings.HasPrefix(after, "tag"):
		kind = "affected-tests"
	case p.check != "" && after == "":
		kind = "affected-paths"
	case kind == "number" && strings.HasSuffix(after, "s"):
		kind = strings.TrimSuffix(after, "s") + "-id"
	case kind == "version", kind == "sha":
	case strings.Contains(value, redact.Marker):
		kind = "secret"
	case among("m am title", after) && 2*countFunc(p.samples, func(s sample) bool { return commitTypes().MatchString(s.text) }) > len(p.samples):
		return `"<type>(<scope>): <summary>"`
	case among("m am", after):
		kind = "message"
	case isGit && among("fetch rebase merge pull", verb):
		kind = "base"
	case verb == "push":
		return "HEAD"
	case value == s.Branch, branches().MatchString(value), isGit && among("checkout switch", verb):
		kind = "branch"
	case len(after) > 2 && strings.HasSuffix(after, "id"):
		kind = strings.TrimSuffix(strings.TrimSuffix(after, "id"), "-") + "-id"
	case len(after) > 2 && !strings.Contains(after, "-"):
		kind = after
	case strings.Contains(value, "://"):
		kind = "url"
	case !strings.Contains(value, " ") && (strings.Contains(value, ".") || strings.Count(value, "/") > 1):
		kind = "path"
	}
	if kind == "" && hasDigit(value) && strings.Contains(value, "-") {
		kind = "id"
	}
	text := "<" + cmp.Or(kind, "name") + ">"
	if strings.ContainsAny(value[:1], `"'`) || among(proseFlags, after) && kind != "version" {
		return `"` + text + `"`
	}
	return text
}

// kindOf recognises the values that identify one occasion.
func kindOf(value string) string {
	switch {
	case strings.Trim(value, "0123456789") == "":
		return "number"
	case isVersion(value):
		return "version"
	case len(value) >= 7 && strings.Trim(value, "0123456789abcdef") == "" && strings.ContainsAny(value, "0123456789"):
		return "sha"
	}
	return ""
}
