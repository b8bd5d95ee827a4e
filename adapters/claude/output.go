package claude

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/agent-history/agent-history/adapters/internal/markup"
	"github.com/agent-history/agent-history/internal/base/jsonl"
)

// maxSaved is how much of a saved output is read: half of it from each end.
// The longest result seen in a transcript's own lines is 22 MB.
const maxSaved = 32 << 20

// output returns all that a tool gave, without what the harness added.
func (e *entry) output(content jsonl.Value) string {
	text := contentText(content)
	if preview, _, ok := markup.CutElement(text, "persisted-output"); ok {
		return e.wholeOutput(preview)
	}
	for {
		rest, ok := cutLastReminder(text)
		if !ok {
			return text
		}
		text = rest
	}
}

// cutLastReminder takes off a reminder that ends an output, on lines of its own.
// An output may quote others, which stay.
func cutLastReminder(text string) (rest string, ok bool) {
	const opening, closing = "\n<" + reminderTag + ">", "</" + reminderTag + ">"
	open, ok := strings.CutSuffix(strings.TrimRight(text, "\n"), closing)
	if !ok {
		return text, false
	}
	i := strings.LastIndex(open, opening)
	if i < 0 || strings.Contains(open[i:], closing) {
		return text, false
	}
	return strings.TrimRight(open[:i], "\n"), true
}

// wholeOutput looks for the output of which the model saw only a preview.
func (e *entry) wholeOutput(preview string) string {
	details := e.Get("toolUseResult")
	_, named, _ := strings.Cut(preview, "saved to: ")
	named, _, _ = strings.Cut(named, "\n")
	if text, ok := e.file.saved(cmp.Or(details.Get("persistedOutputPath").Str(), named)); ok {
		return text
	}
	// Some releases keep it in the line as well.
	logged := cmp.Or(streams(details), contentText(details.Get("content")))
	if len(logged) > len(preview) {
		return logged
	}
	return strings.TrimSpace(preview)
}

// streams joins what a command printed.
func streams(details jsonl.Value) string {
	return strings.Trim(details.Get("stdout").Str()+"\n"+details.Get("stderr").Str(), "\n")
}

// saved reads a long output. Only the last part of its path is used: homes
// move, and a transcript must not be able to name any other file.
func (r *reader) saved(path string) (string, bool) {
	name := filepath.Join("tool-results", path[strings.LastIndexAny(path, `/\`)+1:])
	if !filepath.IsLocal(r.id.Session) {
		return "", false
	}
	session, err := os.OpenRoot(filepath.Join(r.folder, r.id.Session))
	if err != nil {
		return "", false
	}
	defer session.Close()
	info, err := session.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		return "", false
	}
	f, err := session.Open(name)
	if err != nil {
		return "", false
	}
	defer f.Close()

	text, err := readEnds(f, info.Size())
	if strings.HasSuffix(name, ".json") { // the blocks of an MCP result
		if blocks, err := jsonl.Parse(text); err == nil && blocks.IsArray() {
			text = contentText(blocks)
		}
	}
	return text, err == nil
}

func readEnds(f *os.File, size int64) (string, error) {
	var from io.Reader = io.NewSectionReader(f, 0, size)
	if half := int64(maxSaved / 2); size > maxSaved {
		from = io.MultiReader(io.NewSectionReader(f, 0, half), strings.NewReader("\n…\n"), io.NewSectionReader(f, size-half, half))
	}
	var text strings.Builder
	text.Grow(int(min(size, maxSaved)))
	_, err := io.Copy(&text, from)
	return text.String(), err
}
