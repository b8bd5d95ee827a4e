package shell

import "strings"

// Message returns what an error line says, as it is written, and the file that it
// begins with, if any. It leaves out the prefixes of the runner and the shell, the
// position and the severity.
func Message(line string) (file, message string) {
	message = withoutPrefix(strings.TrimSpace(line))
	if _, rest := cutLocation(message); rest != "" {
		place := strings.Fields(strings.TrimSuffix(message, rest))
		file = strings.TrimRight(place[len(place)-1], "0123456789:,()[]")
		file, message = strings.TrimPrefix(strings.ReplaceAll(file, `\`, "/"), "./"), rest
	}
	if speaker, _, _ := strings.Cut(message, ":"); isShell(speaker) { // "bash: line 1: ", "zsh:1: "
		message = strings.TrimLeft(strings.TrimPrefix(message[len(speaker):], ": line"), ": 0123456789")
	}
	if severity, rest, _ := strings.Cut(message, " "); rest != "" && set("error: error fatal: warning:").has(strings.ToLower(severity)) {
		if strings.HasSuffix(severity, ":") || severity == "error" && leadingCode(rest) != "" {
			message = rest
		}
	}
	return file, message
}
