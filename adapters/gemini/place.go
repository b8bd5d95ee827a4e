package gemini

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agent-history/agent-history/internal/base/jsonl"
)

// maxNesting only ends a circle of subagents.
const maxNesting = 16

// chatsFolder splits a transcript's path after "chats".
func chatsFolder(path string) (chats string, below []string) {
	const separator = string(filepath.Separator)
	const folder = separator + "chats" + separator
	i := strings.LastIndex(path, folder)
	if i < 0 {
		return filepath.Dir(path), nil
	}
	return path[:i+len(folder)-1], strings.Split(path[i+len(folder):], separator)
}

// topSession returns the session of a parent, which may be a subagent too.
func topSession(chats, parent string) string {
	entries, _ := os.ReadDir(chats) // without them, the parent is the top
	for range maxNesting {
		i := slices.IndexFunc(entries, func(e fs.DirEntry) bool {
			if !e.IsDir() {
				return false
			}
			_, err := os.Stat(filepath.Join(chats, e.Name(), parent+".jsonl"))
			return err == nil
		})
		if i < 0 {
			break
		}
		parent = entries[i].Name()
	}
	return parent
}

// A locator finds a session's folder. Where no file names it, the transcript's
// paths are candidates, and the project's hash says which one is right.
type locator struct {
	hash    string
	dir     string
	implied string // by a tool that took a relative path and named it in full
}

func (l *locator) best() string { return cmp.Or(l.dir, l.implied) }

// lookAround asks the files beside a transcript.
func (l *locator) lookAround(path string) {
	if l.dir != "" {
		return
	}
	chats, _ := chatsFolder(path)
	folder := filepath.Dir(chats)
	// Either file may be missing; that is what the hash is for.
	if l.dir, _ = jsonl.ReadWhole(filepath.Join(folder, ".project_root")); l.dir != "" {
		return
	}
	text, _ := jsonl.ReadWhole(filepath.Join(filepath.Dir(filepath.Dir(folder)), "projects.json"))
	registry, _ := jsonl.Parse(text)
	name := filepath.Base(folder)
	for dir, slug := range registry.Get("projects").Members() {
		if slug.Str() == name || hashOf(dir) == name {
			l.dir = dir
			return
		}
	}
	if len(name) == 2*sha256.Size {
		l.hash = name
	}
}

// absolutePath matches from the start of a path to the end of its line, since
// a path may hold spaces.
var absolutePath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[\s"'(=\x60])((?:/|[A-Za-z]:[\\/])[^\n"'\x60]{1,300})`)
})

// search tries each path in a value, and each folder above it.
func (l *locator) search(v jsonl.Value) {
	if l.dir != "" || l.hash == "" {
		return
	}
	for item := range v.Items() {
		l.search(item)
	}
	for name, member := range v.Members() {
		if name != "resultDisplay" {
			l.search(member)
		}
	}
	const head, most = 2048, 8 // paths are named early; the rest is files' content
	text := v.Str()
	if text = text[:min(len(text), head)]; !strings.ContainsAny(text, `/\`) {
		return
	}
	for _, match := range absolutePath().FindAllStringSubmatch(text, most) {
		path := match[1]
		for end := 1; end <= len(path); end++ {
			if (end == len(path) || strings.IndexByte(`/\ .,:;)`, path[end]) >= 0) && hashOf(path[:end]) == l.hash {
				l.dir = path[:end]
				return
			}
		}
	}
}

// imply learns from a call such as write_file("a.txt"): "wrote to /src/a.txt".
func (l *locator) imply(relative, output string) {
	if l.best() != "" || relative == "" {
		return
	}
	line, _, _ := strings.Cut(output, "\n")
	if _, named, ok := strings.Cut(line, " file: /"); ok {
		if dir, _, ok := strings.Cut(named, "/"+relative); ok {
			l.implied = "/" + dir
		}
	}
}

func hashOf(dir string) string {
	sum := sha256.Sum256([]byte(dir))
	return hex.EncodeToString(sum[:])
}
