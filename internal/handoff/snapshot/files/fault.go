package files

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
)

// A Fault says why a file is not imported. Such a file is not replaced either.
type Fault struct{ File, Reason, Fix string }

// Faults returns the files that [Worktree.Import] passes over. It saves nothing.
func (w Worktree) Faults(ctx context.Context) ([]Fault, error) {
	found, faults := w.importable()
	if len(found) == 0 {
		return faults, nil
	}
	k, err := sealerOf(ctx, w.Store, false)
	if err != nil {
		return faults, err
	}
	for _, f := range found {
		text := decode(f.data)
		if k.originOf(f.name, f.data) == ours || strings.TrimSpace(text) == "" {
			continue
		}
		switch _, ok := Read(f.name, f.data); {
		case ok:
		case f.name == jsonFile:
			faults = append(faults, Fault{f.name, "it is no snapshot in JSON", "move it aside"})
		case len(text) > maxMarkdown:
			faults = append(faults, Fault{f.name, fmt.Sprintf("it is over %d KiB", maxMarkdown>>10), "shorten it, or move it aside"})
		default:
			faults = append(faults, Fault{f.name, "it has none of its format's sections", "restore its headings, or move it aside"})
		}
	}
	return faults, nil
}

func openFault(name string, err error) Fault {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return Fault{name, cause.Err.Error(), "make it and its folder readable, and no links out of the worktree"}
	}
	return Fault{name, err.Error(), "move it aside"}
}
