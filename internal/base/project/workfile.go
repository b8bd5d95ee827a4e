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
	for _, mark := range []string{"/.", "/tmp/", "/var/folders/", "/Temp/"} {
		if strings.Contains(rel, mark) {
			return "", false
		}
	}
	return rel, true
}

// IsPlan reports whether a file is where agents keep their plans: in the folder
// "plans" of a hidden one, such as ~/.claude/plans.
func IsPlan(file string) bool {
	dir, _, found := strings.Cut(file, "/plans/")
	return found && strings.HasPrefix(dir[strings.LastIndexByte(dir, '/')+1:], ".")
}
