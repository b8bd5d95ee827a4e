package project

import (
	"path"
	"strings"

	"github.com/agent-history/agent-history/internal/base/regularfile"
)

// A repository is one worktree and git's folders for it.
//
//	shop/.git/                   common: config, refs, packed-refs
//	shop/.git/worktrees/x/       private to a linked worktree: HEAD, and "commondir"
//	x/.git                       a file: "gitdir: .../shop/.git/worktrees/x"
//
// A submodule's ".git" is such a file too, but its folder has no "commondir".
type repository struct {
	root    string
	private string
	common  string
}

// open returns the repository whose top is dir.
func open(dir string) (repository, bool) {
	private := join(dir, ".git")
	if target, ok := strings.CutPrefix(read(private), "gitdir:"); ok {
		private, _ = resolve(join(dir, strings.TrimSpace(target)))
	} else if read(join(private, "HEAD")) == "" {
		return repository{dir, dir, dir}, isBare(dir)
	}
	common := private
	if target := read(join(private, "commondir")); target != "" {
		common = join(private, target)
	} else if path.Base(parent(private)) == "worktrees" { // pruned since
		common = parent(parent(private))
	}
	return repository{dir, private, common}, true
}

func isBare(dir string) bool {
	return !strings.HasPrefix(path.Base(dir), ".") && read(join(dir, "HEAD")) != "" &&
		setting(read(join(dir, "config")), "core", "bare") == "true"
}

// main returns the top of the main worktree, or the bare repository.
func (r repository) main() string {
	switch {
	case r.private == r.common:
		return r.root
	case strings.HasPrefix(path.Base(r.common), "."): // .git, or .bare
		return parent(r.common)
	}
	if tree := r.setting("core", "worktree"); tree != "" { // a submodule
		return join(r.common, tree)
	}
	return r.common
}

// key returns the project's key. A clone of a local repository has that one's.
func (r repository) key() string {
	const maxClones = 4 // two repositories may name each other
	for range maxClones {
		origin := r.setting(`remote "origin"`, "url")
		if key := Remote(origin); key != "" {
			return key
		}
		if origin == "" {
			break
		}
		source, _ := resolve(strings.TrimSuffix(join(r.main(), strings.TrimPrefix(origin, "file://")), "/.git"))
		next, ok := open(source)
		if !ok {
			return source
		}
		r = next
	}
	return r.main()
}

func (r repository) setting(section, name string) string {
	return setting(read(join(r.common, "config")), section, name)
}

// setting returns the first value of a name in the text of a git config file.
func setting(config, section, name string) string {
	inSection := false
	for line := range strings.Lines(config) {
		if header, ok := strings.CutPrefix(strings.TrimSpace(line), "["); ok {
			header, line, _ = strings.Cut(header, "]")
			inSection = strings.EqualFold(strings.Join(strings.Fields(header), " "), section)
		}
		if key, value, _ := strings.Cut(line, "="); inSection && strings.EqualFold(strings.TrimSpace(key), name) {
			return unquote(value)
		}
	}
	return ""
}

// unquote returns a config value without its quotes, escapes and comment.
func unquote(value string) string {
	var b strings.Builder
	quoted := false
	for i := 0; i < len(value); i++ {
		switch c := value[i]; {
		case !quoted && (c == '#' || c == ';'):
			return strings.TrimSpace(b.String())
		case c == '"':
			quoted = !quoted
		case c == '\\' && i+1 < len(value):
			i++
			b.WriteByte(value[i])
		default:
			b.WriteByte(c)
		}
	}
	return strings.TrimSpace(b.String())
}

// read returns the trimmed text of a regular file, and "" for anything else:
// opening a FIFO would block.
func read(name string) string {
	data, err := regularfile.ReadFile(name)
	if err != nil {
		return ""
	}
	return strings.TrimSpace(strings.TrimPrefix(string(data), "\uFEFF"))
}
