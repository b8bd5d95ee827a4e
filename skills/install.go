package skills

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agent-history/agent-history/internal/base/fail"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/safefile"
)

// InstallOptions say where a skill goes, and whether it really does.
type InstallOptions struct {
	// Folders are the skills folders, such as ~/.claude/skills.
	Folders []string
	// Root is the project that holds the folders, if one does. No link may lead
	// out of it. Without one, no link may lead out of a skills folder.
	Root      string
	Apply     bool   // write; the default is a dry run
	Overwrite bool   // replace a different skill of the same name
	Backups   string // the folder that keeps what was replaced
}

// A State says what installing does to one file.
type State string

// The states.
const (
	New       State = "new"
	Replaced  State = "replaced"
	Unchanged State = "unchanged"
	Conflict  State = "conflict" // another text is there, and may not be overwritten
)

// An Installation is what [Install] did, or would do.
type Installation struct {
	Name      string `json:"name"`
	Candidate string `json:"candidate_id,omitempty"`
	Applied   bool   `json:"applied"`
	Files     []File `json:"files"`
	// Warnings say what should be improved in a skill that is valid.
	Warnings []string `json:"warnings"`
}

// A File is one copy of an installed skill.
type File struct {
	Path   string `json:"path"`
	State  State  `json:"state"`
	Diff   string `json:"diff,omitempty"`
	Backup string `json:"backup,omitempty"`
}

// Install checks the text of a SKILL.md and puts it in each folder, under its
// name. If one copy is refused, none is written.
func Install(text string, o InstallOptions) (Installation, error) {
	h, body, err := validate(text)
	if err != nil {
		return Installation{}, err
	}
	text = strings.TrimPrefix(text, "\ufeff") // agents do not look for front matter behind it
	done := Installation{Name: h.Name, Candidate: h.candidate(), Warnings: warnings(h, body)}
	var changes []safefile.Change
	for _, folder := range o.Folders {
		change, err := o.plan(folder, h.Name, text)
		if err != nil {
			return Installation{}, err
		}
		if slices.ContainsFunc(changes, func(c safefile.Change) bool { return c.Target == change.Target }) {
			continue // one folder is a link to another
		}
		file := File{Path: change.Path, State: o.state(change), Diff: change.Diff()}
		if file.State == Conflict && o.Apply {
			return Installation{}, fail.New(fail.Refused, "%s already exists, and differs", change.Path).
				Try("give the skill another name, or ask to overwrite it")
		}
		changes, done.Files = append(changes, change), append(done.Files, file)
	}
	if !o.Apply {
		return done, nil
	}
	for i, change := range changes {
		if done.Files[i].Backup, err = change.Apply(o.Backups); err != nil {
			return Installation{}, err
		}
	}
	done.Applied = true
	return done, nil
}

func (o InstallOptions) plan(folder, name, text string) (safefile.Change, error) {
	root := folder
	if o.Root != "" {
		if info, err := os.Stat(o.Root); err != nil || !info.IsDir() {
			return safefile.Change{}, fail.New(fail.NotFound, "the project's folder %s does not exist", o.Root).
				Try("name a project that is on this machine")
		}
		root = o.Root
	}
	return safefile.Write(root, filepath.Join(folder, name, skillFile), []byte(text))
}

func (o InstallOptions) state(c safefile.Change) State {
	switch {
	case !c.Existed:
		return New
	case !c.Changes():
		return Unchanged
	case o.Overwrite:
		return Replaced
	}
	return Conflict
}

// validate holds a SKILL.md to the Agent Skills format.
func validate(text string) (h header, body string, err error) {
	if len(text) > largestFile || !utf8.ValidString(text) {
		return h, "", fail.New(fail.Usage, "a skill must be UTF-8 text of at most 1 MB").Try("check that this is the right file")
	}
	h, body, err = parse(text)
	switch {
	case err != nil:
		return h, "", err
	case !validName(h.Name):
		return h, "", fail.New(fail.Usage, "%.80q is not a valid name for a skill", h.Name).
			Try("use up to %d lower-case letters, digits and single hyphens, as in cut-release", longestName)
	case strings.TrimSpace(h.Description) == "" || utf8.RuneCountInString(h.Description) > longestDescription:
		return h, "", fail.New(fail.Usage, "the skill needs a description of 1 to %d characters", longestDescription).
			Try("say what it does and when to use it")
	case strings.Contains(body, plain.FrameOpening):
		return h, "", fail.New(fail.Usage, "the skill holds a frame of quoted history").Try("write instructions from the history, and leave it out")
	}
	return h, body, nil
}
