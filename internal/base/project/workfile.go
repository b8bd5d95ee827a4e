package project

import "strings"

// WorkFile returns the name under which an edited file is listed, as [Rel] does,
// and whether it is part of the work. An agent's plans are not, and outside the
// project neither are its notes and temporary files.
func WorkFile(root, file string) (string, bool) {
	rel, inside := Rel(root, file)
	if inside {
		return rel, !IsPlan(rel)
	}
	if strings.Contains(rel, "/.") || IsTemporary(rel) {
		return "", false
	}
	return rel, true
}

// IsPlan reports whether a file is where agents keep their plans: in the folder
// "plans" of a hidden one, such as ~/.claude/plans.
func IsPlan(file string) bool {
	dir, _, found := strings.Cut(file, "/plans/")
	return found && strings.HasPrefix(dir[strings.LastIndexByte(dir, '/')+1:], ".")
}

// IsTemporary reports whether a path leads through a folder for temporary files.
func IsTemporary(file string) bool {
	return strings.Contains(file, "/tmp/") || strings.Contains(file, "/var/folders/") || strings.Contains(file, "/Temp/")
}
