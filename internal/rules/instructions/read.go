package instructions

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/model"
)

const (
	maxBytes   = 1 << 20 // more than fits in any agent's context
	maxImports = 5       // hops, in Claude Code and in Gemini CLI
)

// A File is an instruction file that an agent reads.
type File struct {
	Path   string `json:"path"`
	Target string `json:"-"` // Path with its links followed
	Scope  Scope  `json:"scope"`

	ImportedBy string `json:"imported_by,omitempty"`
	// Private marks what is not the project's to share: CLAUDE.local.md, the
	// agent's own memory, and a project's file that lies outside it.
	Private bool `json:"private,omitempty"`
	// Conditional marks a file that is loaded only for some paths, or on request.
	Conditional bool `json:"conditional,omitempty"`
	// Problem says why the file was not read, or why the agent may not get it all.
	Problem string `json:"problem,omitempty"`

	Text string `json:"-"` // with "\n" for each line ending; front matter is blanked
}

// Files returns what an agent is told, each file once, with its imports after it.
func (l Layout) Files(source model.Source) []File {
	r := reader{view: l.viewOf(source), title: agent.Of(source).Title}
	for _, p := range r.places() {
		read, _, _ := l.choose(p)
		for _, path := range read {
			r.read(File{Path: path, Scope: p.scope, Private: p.outer || filepath.Base(path) == r.Private, Conditional: p.nested})
		}
	}
	if l.root() != "" && isFile(r.Notes) {
		r.read(File{Path: r.Notes, Scope: Project, Private: true})
	}
	return r.files
}

// A reader gathers the files of one agent.
type reader struct {
	view
	title string // the agent's
	files []File
	depth int
}

func (r *reader) read(f File) {
	f.Target = resolve(f.Path)
	if slices.ContainsFunc(r.files, func(have File) bool { return have.Target == f.Target }) {
		return
	}
	if _, inside := project.Rel(resolve(r.root()), f.Target); f.Scope == Project && !inside {
		f.Private = true
	}
	r.load(&f)
	r.files = append(r.files, f)
	if r.depth == maxImports || !r.Imports {
		return
	}
	r.depth++
	for _, name := range imports(f.Text) {
		path := filepath.Join(filepath.Dir(f.Path), name)
		if strings.HasPrefix(name, "~/") || filepath.IsAbs(name) {
			path = r.Env.Abs(name)
		}
		if isFile(path) {
			r.read(File{Path: path, Scope: f.Scope, ImportedBy: f.Path, Private: f.Private, Conditional: f.Conditional})
		}
	}
	r.depth--
}

func (r *reader) load(f *File) {
	if !agent.IsDocument(f.Target) { // an import or a link can name a file of credentials
		f.Problem = "not opened, as it is no Markdown or text file"
		return
	}
	text, err := readText(f.Path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		f.Problem = "cannot be read: " + pathErr.Err.Error()
		return
	}
	if set := r.Instructions.Project; f.Scope == Project && set.Limit > 0 && len(text) > set.Limit {
		f.Problem = "longer than " + set.LimitSetting + ", so " + r.title + " does not read its end"
	}
	matter, body := frontMatter(text)
	f.Text = body
	f.Conditional = f.Conditional || isConditional(f.Path, matter)
}

// readText returns a regular file as UTF-8, also if Windows saved it otherwise.
func readText(path string) (string, error) {
	if !isFile(path) { // opening a pipe would block
		return "", fs.ErrNotExist
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(transform.NewReader(io.LimitReader(file, maxBytes), unicode.BOMOverride(transform.Nop)))
	return plain.Text(decode(data)), err
}

// decode reads as Windows-1252 each byte that is no UTF-8. An old file has both
// once a newer editor, or a sync, has added to it.
func decode(data []byte) string {
	var text strings.Builder
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(data[0])
		}
		text.WriteRune(r)
		data = data[size:]
	}
	return text.String()
}

// frontMatter splits off a leading YAML header. Blank lines take its place, so
// that the others keep their numbers.
func frontMatter(text string) (matter []string, body string) {
	lines := strings.Split(text, "\n")
	isFence := func(line string) bool { return strings.TrimSpace(line) == "---" }
	end := slices.IndexFunc(lines[1:], isFence) + 1
	if !isFence(lines[0]) || end == 0 {
		return nil, text
	}
	return lines[1:end], strings.Repeat("\n", end+1) + strings.Join(lines[end+1:], "\n")
}

// isConditional reads Cursor's "alwaysApply" and Claude Code's "paths".
func isConditional(path string, matter []string) bool {
	for _, line := range matter {
		switch key, value, _ := strings.Cut(line, ":"); key {
		case "alwaysApply":
			return !strings.EqualFold(strings.Trim(value, ` "'`), "true")
		case "paths":
			return true
		}
	}
	return filepath.Ext(path) == ".mdc" && len(matter) > 0
}

// imports returns the paths that text names after "@", outside code.
func imports(text string) []string {
	var names []string
	for _, line := range Prose(text) {
		for i, part := range strings.Split(line, "`") {
			for word := range strings.FieldsSeq(part) {
				if name, found := strings.CutPrefix(word, "@"); found && i%2 == 0 {
					names = append(names, strings.TrimRight(name, ".,;:)"))
				}
			}
		}
	}
	return names
}
