package project

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Clean returns a path of any system in the form that a Project has: forward
// slashes, none at the end, and a drive letter in upper case.
func Clean(name string) string {
	if rest, ok := strings.CutPrefix(name, `\\?\UNC\`); ok {
		name = `\\` + rest
	}
	name = strings.TrimPrefix(name, `\\?\`)
	switch {
	case name == "":
		return ""
	case HasDrive(name):
		return strings.ToUpper(name[:2]) + path.Clean("/"+slashed(name[2:]))
	case strings.HasPrefix(name, `\\`), strings.HasPrefix(name, "//") && len(name) > 2:
		return "/" + path.Clean(slashed(name))
	}
	return path.Clean(filepath.ToSlash(name))
}

func slashed(name string) string { return strings.ReplaceAll(name, `\`, "/") }

// HasDrive reports whether a path starts with a Windows drive.
func HasDrive(name string) bool {
	if len(name) < 2 || name[1] != ':' {
		return false
	}
	letter := name[0] | ('a' - 'A')
	endsThere := len(name) == 2 || name[2] == '/' || name[2] == '\\'
	return 'a' <= letter && letter <= 'z' && endsThere
}

func isWindows(name string) bool { return HasDrive(name) || strings.HasPrefix(name, "//") }

// Sent returns the key by which other machines know a project of this one. A
// remote means the same everywhere. A path does not, and gets the machine's name.
func Sent(key, machine string) string {
	if isAbs(key) {
		return machine + ":" + key
	}
	return key
}

// Received undoes [Sent] on the machine that sent the key.
func Received(key, machine string) string {
	if local, ok := strings.CutPrefix(key, machine+":"); ok && isAbs(local) {
		return local
	}
	return key
}

func isAbs(name string) bool { return HasDrive(name) || path.IsAbs(name) }

// isLocal reports whether name can be looked up on this system.
func isLocal(name string) bool { return filepath.IsAbs(name) }

// parent returns the folder above dir; that of a root is the root.
func parent(dir string) string { return Clean(dir + "/..") }

// join returns name as an absolute path, taking a relative one from dir.
func join(dir, name string) string {
	if isWindows(dir) {
		name = slashed(name)
	}
	name = Clean(name)
	if isAbs(name) || dir == "" {
		return name
	}
	return Clean(strings.TrimSuffix(dir, "/") + "/" + name)
}

// Holds reports whether name is dir, or lies below it. Both have forward slashes.
func Holds(dir, name string) bool {
	_, ok := within(dir, name)
	return ok
}

// within returns the path of name below dir, or "." for dir itself.
func within(dir, name string) (string, bool) {
	prefix, name := strings.TrimSuffix(dir, "/")+"/", strings.TrimSuffix(name, "/")+"/"
	head := name[:min(len(name), len(prefix))]
	if head != prefix && (!isWindows(dir) || !strings.EqualFold(head, prefix)) {
		return "", false
	}
	return path.Clean(name[len(prefix):]), true
}

// Resolve returns name with the symbolic links followed in as much of it as exists.
func Resolve(name string) string {
	resolved, _ := resolve(Clean(name))
	return resolved
}

// resolve follows the symbolic links in as much of name as exists.
func resolve(name string) (resolved string, exists bool) {
	if !isLocal(name) {
		return name, false
	}
	for head := name; parent(head) != head; head = parent(head) {
		if target, err := filepath.EvalSymlinks(head); err == nil {
			return Clean(target + name[len(head):]), head == name
		}
	}
	return name, parent(name) == name
}

// isHome reports whether dir is someone's home, by its place or by what it holds.
func isHome(dir string) bool {
	above := parent(dir)
	onUnix := dir == "/root" || above == "/home" || above == "/Users"
	onWindows := HasDrive(above) && strings.EqualFold(above[2:], "/Users")
	if onUnix || onWindows {
		return true
	}
	signs := []string{".claude/projects", ".codex/sessions", ".gemini/tmp", ".local/share", ".ssh", ".bashrc", ".zshrc"}
	return isLocal(dir) && slices.ContainsFunc(signs, func(sign string) bool {
		_, err := os.Lstat(join(dir, sign))
		return err == nil
	})
}

// Rel returns the path of file inside the repository whose worktree is at root,
// and whether it lies there. A relative file is taken from root. A file has the
// same path in all worktrees of a known layout, such as ".worktrees/x".
// For a file elsewhere, the result is its clean, absolute path.
func Rel(root, file string) (rel string, inside bool) {
	root = Clean(root)
	file = join(root, file)
	if root == "" {
		return file, false
	}
	if rel, ok := relInWorktrees(root, file); ok {
		return rel, true
	}
	realRoot, _ := resolve(root)
	realFile, _ := resolve(file)
	if rel, ok := relInWorktrees(realRoot, realFile); ok {
		return rel, true
	}
	return file, false
}

func relInWorktrees(root, file string) (string, bool) {
	main := root
	if tree, ok := worktreeOf(root); ok && tree.root == root {
		main = tree.main
	}
	if tree, ok := worktreeOf(file); ok && (tree.main == main || tree.main == root) {
		return within(tree.root, file)
	}
	if rel, ok := within(root, file); ok {
		return rel, true
	}
	return within(main, file)
}
