package terminal

import (
	"cmp"
	"io"
	"strconv"
	"strings"

	xterm "golang.org/x/term"

	"github.com/agent-history/agent-history/internal/base/config"
	"github.com/agent-history/agent-history/internal/base/redact"
)

// Plain returns the options for text that goes to no terminal.
func Plain(env config.Env) Options {
	o := Options{Now: env.Now(), Zone: env.Zone, Home: env.Home}
	if env.Redact() {
		o.Mask = redact.Mask
	}
	return o
}

// Detect returns the options for a person who reads w.
func Detect(env config.Env, w io.Writer) Options {
	o := Plain(env)
	o.Lang = env.Lang
	fd, terminal := descriptor(w)
	if terminal {
		o.Width, _, _ = xterm.GetSize(fd) // unknown is 0
	}
	if columns, err := strconv.Atoi(env.Get("COLUMNS")); err == nil && columns > 0 && terminal {
		o.Width = columns
	}

	switch force := env.Get("FORCE_COLOR"); {
	case env.Get("NO_COLOR") != "":
	case force != "":
		o.Color = force != "0" && force != "false"
	default:
		o.Color = terminal && understandsEscapes(env)
	}

	// Go writes Unicode to a Windows console whatever its code page, and a pipe
	// with no locale is most likely read by a program.
	locale := strings.ToLower(cmp.Or(env.Get("LC_ALL"), env.Get("LC_CTYPE"), env.Get("LANG")))
	if locale != "" || terminal && env.OS != "windows" {
		o.ASCII = !strings.Contains(locale, "utf-8") && !strings.Contains(locale, "utf8")
	}
	return o
}

func understandsEscapes(env config.Env) bool {
	if env.OS == "windows" && env.Get("TERM") == "" {
		return env.Get("WT_SESSION") != "" || env.Get("TERM_PROGRAM") != "" // not the old console
	}
	return env.Get("TERM") != "dumb"
}

// IsTerminal reports whether a standard stream is connected to a terminal.
func IsTerminal(stream any) bool {
	_, terminal := descriptor(stream)
	return terminal
}

func descriptor(stream any) (fd int, terminal bool) {
	file, ok := stream.(interface{ Fd() uintptr })
	if !ok {
		return 0, false
	}
	fd = int(file.Fd())
	return fd, xterm.IsTerminal(fd)
}
