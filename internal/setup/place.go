package setup

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/agent-history/agent-history/internal/agent"
)

// pick returns the first of the files that exists, else the first whose folder
// does, else the first.
func (in *Installer) pick(c Client, files []agent.Place) string {
	var paths []string
	for _, p := range files {
		paths = append(paths, c.Path(in.env, p))
	}
	if len(paths) == 0 {
		return ""
	}
	i := slices.IndexFunc(paths, exists)
	if i < 0 {
		i = slices.IndexFunc(paths, func(path string) bool { return exists(filepath.Dir(path)) })
	}
	return paths[max(i, 0)]
}

// Found returns the clients that are installed, and the user's shell.
func (in *Installer) Found() []Client {
	return slices.DeleteFunc(Clients(), func(c Client) bool { return !in.found(c) })
}

func (in *Installer) found(c Client) bool {
	if shell := in.env.Get("SHELL"); c.IsShell() && shell != "" && !in.state.installed(c) {
		return filepath.Base(shell) == c.Name
	}
	// A folder that we made for another client shows nothing.
	settled := c.Marked(in.env) || c.Installed(in.env) && !in.state.folders[c.Path(in.env, c.Home)]
	return in.state.installed(c) || settled || c.Program != "" && len(in.onPath(c.Program)) > 0
}

// onPath returns the files of a program in the folders of the PATH.
func (in *Installer) onPath(program string) (files []string) {
	endings := []string{""}
	if in.env.OS == "windows" {
		endings = []string{".exe", ".cmd"}
	}
	for _, dir := range filepath.SplitList(in.env.Get("PATH")) {
		for _, ending := range endings {
			file := filepath.Join(dir, program+ending)
			if info, err := os.Stat(file); err == nil && filepath.IsAbs(file) && !info.IsDir() {
				files = append(files, file)
			}
		}
	}
	return files
}

// stableName returns the path by which clients are to start us. A link on the
// PATH is better than its target, which a package manager moves at each upgrade.
func (in *Installer) stableName() string {
	for _, path := range append([]string{in.state.choices[programChoice]}, in.onPath(ourName)...) {
		if sameFile(path, in.env.Executable) {
			return path
		}
	}
	return in.env.Executable
}

func sameFile(a, b string) bool {
	x, errX := os.Stat(a)
	y, errY := os.Stat(b)
	return errX == nil && errY == nil && os.SameFile(x, y)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
