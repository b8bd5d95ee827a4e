package gitstate

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// An Origin is where a line of the worktree came into the history.
type Origin struct {
	Commit *Commit // without its Changes; nil for a line that is not committed
	Path   string  // the file's name in that commit
}

// Blame returns the origins of a file's lines from first to last, by number.
func (r *Repo) Blame(ctx context.Context, path string, first, last int) (map[int]Origin, error) {
	if err := r.disableFilters(ctx); err != nil {
		return nil, err
	}
	out, err := r.run(ctx, "blame", "--line-porcelain", "--no-textconv", "--encoding=UTF-8", fmt.Sprintf("-L%d,%d", first, last), "--", path)
	if err != nil {
		return nil, err
	}
	origins, commits := map[int]Origin{}, map[string]*Commit{}
	var commit *Commit
	var number int
	for line := range strings.Lines(out) {
		key, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		switch {
		case line[0] == '\t': // the line itself ends its entry
			commit = nil
		case commit == nil: // "ID OLD-NUMBER NUMBER"
			if commits[key] == nil {
				commits[key] = &Commit{ID: key}
			}
			commit = commits[key]
			_, _ = fmt.Sscan(value, new(int), &number) // without a number, the line has no origin
		case key == "committer-time":
			seconds, _ := strconv.ParseInt(value, 10, 64) // a damaged date is the epoch, as in git
			commit.Time = time.Unix(seconds, 0).UTC()
		case key == "author":
			commit.Author = value
		case key == "summary":
			commit.Subject = value
		case key == "filename" && strings.Trim(commit.ID, "0") != "":
			origins[number] = Origin{commit, unquote(value)}
		}
	}
	return origins, nil
}

// FormerNames returns the names from which a file was renamed since a time.
func (r *Repo) FormerNames(ctx context.Context, path string, since time.Time) ([]string, error) {
	out, err := r.run(ctx, "log", "-z", "--format=", "--raw", "--follow", "--diff-filter=R", "--no-ext-diff", "--no-textconv",
		fmt.Sprintf("--max-age=%d", max(since.Unix(), 0)), "HEAD", "--", path)
	entries, _ := parseRaw(fields(out))
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = e.From
	}
	return names, err
}

// A PatchLine is a line of a patch.
type PatchLine struct {
	Sign   byte // '+', '-', or ' ' for context
	Number int  // in the new file; for a removed line, that of the next one
	Text   string
}

// A FilePatch is what a commit did to a file's text.
type FilePatch struct {
	Path  string
	From  string // its name before the commit; empty for a new file
	Lines []PatchLine
}

// Show returns a commit and its patch against its first parent. With a path, the
// patch has only that file or folder.
func (r *Repo) Show(ctx context.Context, name, path string) (Commit, []FilePatch, error) {
	if err := r.checkCommit(name); err != nil {
		return Commit{}, nil, err
	}
	args := []string{"log", "-1", "--format=%H%n%ct%n%an%n%s", "--encoding=UTF-8", name + "^{commit}", "--"}
	header, err := r.run(ctx, args...)
	commits := parseLog([]string{strings.TrimSuffix(header, "\n")})
	if err != nil || len(commits) == 0 {
		return Commit{}, nil, cmp.Or(err, r.noCommit())
	}
	args = []string{
		"diff-tree", "--patch", "--root", "--no-commit-id", "--diff-merges=first-parent", "--find-renames",
		"--no-ext-diff", "--no-textconv", commits[0].ID, "--",
	}
	if path != "" {
		args = append(args, path)
	}
	patch, err := r.run(ctx, args...)
	return commits[0], parsePatch(patch), err
}

func parsePatch(patch string) []FilePatch {
	var files []FilePatch
	var from string
	number := 0 // of the next line in the new file; 0 outside a hunk
	for line := range strings.Lines(patch) {
		line = strings.TrimSuffix(line, "\n")
		switch last := len(files) - 1; {
		case strings.HasPrefix(line, "diff "):
			number = 0
		case number == 0 && strings.HasPrefix(line, "--- "):
			from = patchPath(line)
		case number == 0 && strings.HasPrefix(line, "+++ "):
			files = append(files, FilePatch{Path: cmp.Or(patchPath(line), from), From: from})
		case strings.HasPrefix(line, "@@ "):
			_, start, _ := strings.Cut(line, " +")
			_, _ = fmt.Sscanf(start, "%d", &number) // an emptied file starts at 0
			number = max(number, 1)
		case number > 0 && last >= 0 && line != "" && line[0] != '\\':
			files[last].Lines = append(files[last].Lines, PatchLine{line[0], number, line[1:]})
			if line[0] != '-' {
				number++
			}
		}
	}
	return files
}

// patchPath returns the name in "+++ b/name", or "" for no file.
func patchPath(line string) string {
	name := unquote(strings.TrimSuffix(line[len("+++ "):], "\t"))
	if name == "/dev/null" || len(name) < len("a/") {
		return ""
	}
	return name[len("a/"):]
}

// unquote undoes the quoting of a name that has unusual characters.
func unquote(name string) string {
	if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return plain
	}
	return name
}
