// Package editorfiles reads what VS Code and its forks store in the same way.
package editorfiles

import (
	"cmp"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/internal/base/project"
)

// WorkspaceFolder returns the folder that a workspace had open, if it had one.
// dir is the workspace's own, in workspaceStorage.
func WorkspaceFolder(dir string) string {
	described, _ := adapters.ReadObject(filepath.Join(dir, "workspace.json")) // an empty window has none
	if file := Path(described.Get("workspace")); strings.HasSuffix(file, ".code-workspace") {
		return file[:max(strings.LastIndexByte(file, '/'), 0)]
	}
	return Path(described.Get("folder"))
}

// Path returns the path of a URI, which is stored as a string or in its parts.
func Path(v gjson.Result) string {
	uri := cmp.Or(v.Get("fsPath").Str, v.Get("external").Str, v.Get("path").Str, v.Str)
	if remote, ok := strings.CutPrefix(uri, "vscode-remote://"); ok {
		_, path, _ := strings.Cut(remote, "/") // its host is escaped in a way that net/url refuses
		path, _ = url.PathUnescape(path)
		return "/" + path
	}
	if rest := strings.TrimPrefix(uri, "/"); project.HasDrive(rest) {
		return rest
	}
	return adapters.FilePath(uri)
}
