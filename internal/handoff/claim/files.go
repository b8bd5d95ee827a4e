package claim

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/agent-history/agent-history/internal/base/gitstate"
	"github.com/agent-history/agent-history/internal/base/project"
)

// extensions tell a file's bare name from "fmt.Println" and "example.com".
const extensions = "c cc cfg cjs cpp cs css csv dart ex exs go gradle h hpp hs html ini java js json jsonl jsx kt lock lua md mjs mod " +
	"php proto py rb rs rst scala scss sh sql svelte swift tf toml ts tsx txt vue xml yaml yml zig"

// maxCounted is how much of a file is read to count its lines.
const maxCounted = 16 << 20

func (c *Checker) checkFiles(ctx context.Context, words []string) []finding {
	var findings []finding
	for _, word := range words {
		name, line := cutLine(word)
		name, inside := project.Rel(c.Project.Root, name)
		if !inside || strings.Contains(word, "://") || strings.ContainsAny(word, "*{<$~") || !namesFile(name) {
			continue
		}
		found := c.find(ctx, name)
		switch {
		case len(found) > 0:
			findings = append(findings, c.checkLine(found, line))
		case isProductName(name):
		case mentions(words, "removed deleted dropped renamed moved replaced merged split remove delete") && c.wasDeleted(ctx, name):
			findings = append(findings, finding{true, name + " was deleted"})
		default:
			findings = append(findings, finding{false, name + " does not exist"})
		}
	}
	return findings
}

// cutLine splits "a.go:12", "a.go:12:5", "a.go:12-30" and "a.go#L12" into the name
// and the last line that is cited.
func cutLine(word string) (name string, line int) {
	word = strings.Replace(word, "#L", ":", 1)
	base := strings.LastIndexAny(word, `/\`) + 1
	file, place, _ := strings.Cut(word[base:], ":")
	place, _, _ = strings.Cut(place, ":")
	line, _ = strconv.Atoi(strings.TrimPrefix(place[strings.LastIndexByte(place, '-')+1:], "L"))
	return strings.TrimSuffix(word[:base]+file, "'s"), line
}

func namesFile(name string) bool {
	base := path.Base(name)
	host, _, nested := strings.Cut(name, "/")
	if nested && strings.LastIndexByte(host, '.') > 0 { // "example.com/a.js", or "a.go/b.go"
		return false
	}
	ext := path.Ext(base)
	return base == "Makefile" || base == "Dockerfile" || ext != base && ext == strings.ToLower(ext) && mentions([]string{strings.TrimPrefix(ext, ".")}, extensions)
}

// isProductName recognises "Node.js" and the like.
func isProductName(name string) bool {
	stem, isJS := strings.CutSuffix(name, ".js")
	return isJS && mentions([]string{stem}, "node next nuxt vue react express nest three d3 chart ember angular alpine solid")
}

// find returns the files that a name can stand for: people leave out folders.
func (c *Checker) find(ctx context.Context, name string) []string {
	root, err := os.OpenRoot(c.Project.Root) // a link must not tell what exists elsewhere
	if err != nil {
		return nil
	}
	defer root.Close()
	exists := func(file string) bool {
		info, err := root.Stat(file)
		return err == nil && info.Mode().IsRegular()
	}
	if exists(name) {
		return []string{name}
	}
	if repo := c.git(); repo != nil && c.files == nil {
		c.files, _ = repo.Files(ctx) // without an answer the claim stays in doubt
	}
	var found []string
	for _, file := range c.files {
		if strings.HasSuffix(file, "/"+name) && exists(file) {
			found = append(found, file)
		}
	}
	return found
}

func (c *Checker) checkLine(files []string, line int) finding {
	if line <= 0 {
		return finding{true, files[0] + " exists"}
	}
	for _, file := range files {
		if c.lines(file) >= line {
			return finding{true, fmt.Sprintf("%s has line %d", file, line)}
		}
	}
	return finding{false, fmt.Sprintf("%s has no line %d", files[0], line)}
}

func (c *Checker) lines(file string) int {
	f, err := os.OpenInRoot(c.Project.Root, file)
	if err != nil {
		return 0
	}
	defer f.Close()
	data, _ := io.ReadAll(io.LimitReader(f, maxCounted))
	if len(data) == 0 {
		return 0
	}
	return bytes.Count(data[:len(data)-1], []byte("\n")) + 1
}

// wasDeleted reports whether git once had a file that is now missing.
func (c *Checker) wasDeleted(ctx context.Context, name string) bool {
	const recent = 50 // commits
	repo := c.git()
	if repo == nil {
		return false
	}
	status, _ := repo.Status(ctx)
	commits, _ := repo.Commits(ctx, gitstate.Query{Max: recent})
	changes := status.Changes
	for _, commit := range commits {
		changes = append(changes, commit.Changes...)
	}
	return slices.ContainsFunc(changes, func(change gitstate.Change) bool {
		return change.Kind == gitstate.Deleted && strings.HasSuffix("/"+change.Path, "/"+name) || strings.HasSuffix("/"+change.From, "/"+name)
	})
}

// checkCommits looks up every word that could be a commit. One that git lacks
// counts against the claim only if it was meant as one: many ids are hexadecimal.
func (c *Checker) checkCommits(ctx context.Context, words []string) []finding {
	const short, full = 7, 40
	var findings []finding
	for i, id := range words {
		if len(id) < short || len(id) > full || strings.Trim(id, "0123456789abcdef") != "" {
			continue
		}
		named := mentions(words[max(i-1, 0):i], "commit commits sha")
		if !named && (!strings.ContainsAny(id, "0123456789") || !strings.ContainsAny(id, "abcdef")) {
			continue
		}
		has := false
		if repo := c.git(); repo != nil {
			has, _ = repo.HasCommit(ctx, id)
		}
		if has {
			findings = append(findings, finding{true, "commit " + id[:short] + " is in the repository"})
		} else if named || len(id) == short || len(id) == full || mentions(words, "commit commits committed merged pushed reverted landed") {
			findings = append(findings, finding{false, "commit " + id[:short] + " is not in the repository"})
		}
	}
	return findings
}
