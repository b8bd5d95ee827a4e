package snapshot

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agent-history/agent-history/internal/base/gitstate"
)

// The bounds on new files in a diff: their number, and the bytes of each.
const (
	maxUntracked     = 100
	maxUntrackedSize = 256 << 10
)

// untrackedPatch returns the patch that creates the untracked files, which git
// would give only after a change to its index. It counts those that it leaves out.
func untrackedPatch(root string, changes []gitstate.Change) string {
	var patch strings.Builder
	tried, omitted := 0, 0
	for _, c := range changes {
		if c.Kind != gitstate.Untracked {
			continue
		}
		text, ok := "", false
		tried++
		if tried <= maxUntracked {
			text, ok = creation(root, c.Path)
		}
		if !ok || patch.Len()+len(text) > maxDiff {
			omitted++
			continue
		}
		patch.WriteString(text)
	}
	if omitted > 0 {
		fmt.Fprintf(&patch, "# New files left out, being too many, too large or not plain text: %d\n", omitted)
	}
	return patch.String()
}

// creation returns the patch that creates one file, if that is a small text file.
func creation(root, path string) (string, bool) {
	info, err := os.Lstat(filepath.Join(root, path))
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxUntrackedSize || strings.ContainsFunc(path, unicode.IsControl) {
		return "", false
	}
	f, err := os.OpenInRoot(root, path)
	if err != nil {
		return "", false
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxUntrackedSize))
	text := string(data)
	if err != nil || !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		return "", false
	}
	mode := "100644"
	if info.Mode()&0o100 != 0 {
		mode = "100755"
	}
	header := fmt.Sprintf("diff --git a/%s b/%[1]s\nnew file mode %s\n", path, mode)
	if text == "" {
		return header, true
	}
	body, ended := strings.CutSuffix(text, "\n")
	hunk := fmt.Sprintf("@@ -0,0 +1,%d @@\n+%s\n", strings.Count(body, "\n")+1, strings.ReplaceAll(body, "\n", "\n+"))
	if !ended {
		hunk += "\\ No newline at end of file\n"
	}
	return header + "--- /dev/null\n+++ b/" + path + "\n" + hunk, true
}
