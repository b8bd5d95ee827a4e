package mcpserver

import (
	"context"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agent-history/agent-history/internal/app"
)

// rootsPatience is how long a client may take to name its folders.
const rootsPatience = 2 * time.Second

// inWorkspace returns the App for one request. Editors start a server in the home
// folder or in "/". It then works in the client's open folder, if there is just one.
func (s *server) inWorkspace(ctx context.Context, session *mcp.ServerSession) *app.App {
	a := *s.app
	client := session.InitializeParams()
	//nolint:staticcheck // roots are deprecated in 2026-07-28, and editors speak earlier versions
	if client == nil || client.Capabilities == nil || client.Capabilities.RootsV2 == nil || a.StartedInProject() {
		return &a
	}
	ctx, cancel := context.WithTimeout(ctx, rootsPatience)
	defer cancel()
	if answer, err := session.ListRoots(ctx, nil); err == nil && len(answer.Roots) == 1 { //nolint:staticcheck // as above
		if dir := folderOf(answer.Roots[0].URI); filepath.IsAbs(dir) {
			a.Env.Dir = dir
		}
	}
	return &a
}

// folderOf returns the path in a file URI, or "".
func folderOf(uri string) string {
	u, err := url.Parse(uri)
	if err != nil || u.Scheme != "file" || u.Host != "" && u.Host != "localhost" {
		return ""
	}
	if path := strings.TrimPrefix(u.Path, "/"); filepath.VolumeName(path) != "" { // "/c:/src" on Windows
		return filepath.Clean(path)
	}
	return filepath.Clean(u.Path)
}
