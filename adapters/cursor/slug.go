package cursor

import (
	"crypto/md5"
	"encoding/hex"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/adapters/internal/editorfiles"
)

// maxGuessedParts bounds the readings of a slug that are tried: each dash may be
// a slash or itself, so this many parts have 2,048.
const maxGuessedParts = 12

// knownFolders finds the folder behind a project's slug. A slug has a dash for
// every run of punctuation, so it cannot be decoded, only matched.
type knownFolders struct {
	opened func() map[string]string // in the editor, by slug
	hashed func() map[string]bool   // by the command line
	found  sync.Map                 // a folder or "", by slug
}

// forgetFolders starts afresh. Nothing is looked up until a transcript needs it.
func (a *adapter) forgetFolders() {
	a.folders.Store(&knownFolders{
		opened: sync.OnceValue(func() map[string]string {
			folders := make(map[string]string)
			for _, dir := range children(a.editorDirs, "workspaceStorage") {
				folder := editorfiles.WorkspaceFolder(dir)
				folders[slugOf(folder)] = folder
			}
			return folders
		}),
		hashed: sync.OnceValue(func() map[string]bool {
			hashes := make(map[string]bool)
			for _, dir := range children(a.cliDirs, "chats") {
				hashes[filepath.Base(dir)] = true
			}
			return hashes
		}),
	})
}

func children(roots []string, name string) (paths []string) {
	for _, root := range roots {
		entries, _ := os.ReadDir(filepath.Join(root, name)) // the listing has reported any failure
		for _, entry := range entries {
			paths = append(paths, filepath.Join(root, name, entry.Name()))
		}
	}
	return paths
}

// find returns the folder of a project, given the paths that a chat in it
// mentions, or "" if nothing confirms one.
func (k *knownFolders) find(project string, mentioned []string) string {
	slug := slugOf(filepath.Base(project))
	for _, file := range mentioned {
		for dir := adapters.Resolve("", file); len(dir) >= len(slug) && dir != path.Dir(dir); dir = path.Dir(dir) {
			if slugOf(dir) == slug {
				return dir
			}
		}
	}
	if folder, ok := k.found.Load(slug); ok {
		return folder.(string)
	}
	trusted, _ := adapters.ReadObject(filepath.Join(project, ".workspace-trusted"))
	folder := trusted.Get("workspacePath").Str
	if folder == "" {
		folder = k.opened()[slug]
	}
	if parts := strings.Split(filepath.Base(project), "-"); folder == "" && len(parts) <= maxGuessedParts {
		folder = k.guess("/"+parts[0], parts[1:], true)
	}
	k.found.Store(slug, folder)
	return folder
}

// guess tries the ways to continue a path, for one that the command line has
// hashed or that exists. onDisk says whether the folder above it does.
func (k *knownFolders) guess(start string, parts []string, onDisk bool) string {
	exists := false
	if onDisk {
		info, err := os.Stat(start)
		exists = err == nil && info.IsDir()
	}
	if len(parts) == 0 {
		if sum := md5.Sum([]byte(start)); exists || k.hashed()[hex.EncodeToString(sum[:])] {
			return start
		}
		return ""
	}
	if folder := k.guess(start+"/"+parts[0], parts[1:], exists); folder != "" {
		return folder
	}
	return k.guess(start+"-"+parts[0], parts[1:], onDisk)
}

func slugOf(folder string) string {
	punctuation := func(c rune) bool { return (c < 'a' || c > 'z') && (c < '0' || c > '9') }
	return strings.Join(strings.FieldsFunc(strings.ToLower(folder), punctuation), "-")
}
