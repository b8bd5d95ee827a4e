package skills

import (
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/agent-history/agent-history/index"
	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/shell"
	"github.com/agent-history/agent-history/internal/text/markdown"
	"github.com/agent-history/agent-history/model"
)

const (
	skillFile = "SKILL.md"
	// The limits of the Agent Skills format.
	longestName        = 64
	longestDescription = 1024
	largestFile        = 1 << 20
	// candidateKey is where a draft's metadata names its candidate.
	candidateKey = "agent-history-id"
	// setupCommand stands there for a command that setup installs as a skill.
	// The user starts those by name, so they are not ours to judge.
	setupCommand = "setup"
)

// A header is the front matter of a SKILL.md.
type header struct {
	Name        string    `yaml:"name"`
	Description string    `yaml:"description"`
	Metadata    yaml.Node `yaml:"metadata"` // free-form
}

func (h *header) candidate() string {
	var ours map[string]string
	_ = h.Metadata.Decode(&ours) // metadata of another shape is not ours
	return ours[candidateKey]
}

// parse splits a SKILL.md into its front matter and its body.
func parse(text string) (h header, body string, err error) {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	rest, opened := strings.CutPrefix(text, "---\n")
	front, body, closed := strings.Cut(rest+"\n", "\n---\n")
	if !opened || !closed {
		return h, text, fail.New(fail.Usage, "the skill has no front matter").
			Try("start it with a name and a description between two lines of ---")
	}
	if err := yaml.Unmarshal([]byte(front), &h); err != nil {
		return h, text, fail.New(fail.Usage, "the skill's front matter is not valid: %w", err).
			Try("put a description that holds a colon in double quotes")
	}
	return h, body, nil
}

// validName reports whether name is words of a-z and 0-9, joined by hyphens.
func validName(name string) bool {
	return len(name) <= longestName && !slices.Contains(strings.Split(name, "-"), "") &&
		strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
}

// A skill is an installed skill, with all its copies.
type skill struct {
	header
	paths    []string
	projects []string // keys; none for a skill of the user's
	about    []word   // of its name and description
	commands []string // the signatures in its code
	phrases  string   // the words of its body, each between spaces
}

func (s *skill) serves(at *model.Session) bool {
	return len(s.projects) == 0 || slices.Contains(s.projects, at.ProjectKey)
}

// mentions reports whether the skill tells its reader to make a move.
func (s *skill) mentions(m *move) bool {
	words := nameWords(m.name)
	if !m.isCommand() { // a tool, a file or a skill is known by its own name
		words = nameWords(m.name[max(strings.LastIndex(m.name, "__"), strings.Index(m.name, " "))+1:])
	}
	return slices.Contains(s.commands, m.name) || (len(words) > 1 || !m.isCommand()) && strings.Contains(s.phrases, " "+strings.Join(words, " ")+" ")
}

// rootsOf maps the worktrees of sessions on this machine to their projects' keys.
func rootsOf(sessions []index.Version) map[string]string {
	roots := map[string]string{}
	for _, s := range sessions {
		if s.Owner == "" && filepath.IsAbs(s.Root) {
			roots[s.Root] = s.ProjectKey
		}
	}
	return roots
}

// discover reads the skills in the user's folders and in those of some
// worktrees, and sorts them by name. Skills of one name are one skill.
func discover(folders []string, roots map[string]string) []*skill {
	found := map[string]*skill{}
	add := func(folder, project string) {
		entries, _ := os.ReadDir(folder) // most of these folders do not exist
		for _, entry := range entries {
			path := filepath.Join(folder, entry.Name(), skillFile)
			s := readSkill(path)
			if s == nil || s.candidate() == setupCommand {
				continue
			}
			if first := found[s.Name]; first != nil {
				s = first
			}
			if project != "" && (len(s.paths) == 0 || len(s.projects) > 0) {
				s.projects = appendNew(s.projects, project)
			}
			s.paths, found[s.Name] = appendNew(s.paths, path), s
		}
	}
	for _, folder := range folders {
		add(folder, "")
	}
	for _, root := range slices.Sorted(maps.Keys(roots)) {
		for _, owner := range agent.SkillOwners() {
			add(filepath.Join(root, owner.Skills.Project), roots[root])
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b *skill) int { return strings.Compare(a.Name, b.Name) })
}

// readSkill returns nil where there is no skill. Agents forgive a faulty front
// matter, and so does this.
func readSkill(path string) *skill {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > largestFile {
		return nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	h, body, err := parse(string(data))
	if _, rest, found := strings.Cut(body, "\ndescription:"); err != nil && found {
		h.Description, _, _ = strings.Cut(strings.TrimSpace(rest), "\n")
	}
	if h.Name == "" {
		h.Name = filepath.Base(filepath.Dir(path))
	}
	var commands []string
	for c := range commandsIn(body) {
		commands = appendNew(commands, nameOf(c))
	}
	return &skill{
		header:   h,
		about:    wordsOf(h.Name + " " + plain.Line(h.Description, longestDescription)),
		commands: commands,
		phrases:  " " + strings.Join(nameWords(body), " ") + " ",
	}
}

var placeholders = lazy(`<[\w -]+>`)

// commandsIn yields the shell commands in Markdown's code.
func commandsIn(text string) iter.Seq[shell.Command] {
	return func(yield func(shell.Command) bool) {
		for language, code := range markdown.CodeIn(text) {
			if language != "" && !among("sh bash shell zsh console", language) {
				continue
			}
			for _, c := range shell.Parse(placeholders().ReplaceAllString(code, "X")).Commands() {
				if !yield(c) {
					return
				}
			}
		}
	}
}
