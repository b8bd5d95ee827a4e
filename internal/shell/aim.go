package shell

import (
	"path"
	"slices"
	"strings"
)

// SameAim reports whether later sets out to do what a failed run of earlier did,
// maybe with other arguments or another tool: "gh api -X PATCH repos/a/b/pulls/7"
// after "gh pr edit 7", or "cargo test" after "cargo test --lib". Unlike
// [Covers] it does not say that later does as much.
func SameAim(later, earlier *Script) bool {
	for e := range earlier.suspects {
		if later.any(func(l *Command) bool { return l.sameAim(e) }) {
			return true
		}
	}
	return false
}

func (c *Command) sameAim(e *Command) bool {
	if c.Check == "" || e.Check == "" {
		return c.aim() == e.aim()
	}
	return c.Check == e.Check && compatible(c.runner, e.runner)
}

// sameAims gives one name to the steps that reach the same end.
var sameAims = [...]struct{ aim, signatures string }{
	{"create a pull request", "gh pr create,gh api -X POST repos/*/*/pulls,glab mr create"},
	{"edit a pull request", "gh pr edit,gh api -X PATCH repos/*/*/pulls/*,gh api -X PATCH repos/*/*/issues/*"},
	{"merge a pull request", "gh pr merge,gh api -X PUT repos/*/*/pulls/*/merge"},
	{"comment", "gh pr comment,gh issue comment,gh api -X POST repos/*/*/issues/*/comments"},
	{"create an issue", "gh issue create,gh api -X POST repos/*/*/issues"},
	{"read a pull request", "gh pr view,gh api repos/*/*/pulls/*"},
	{"read an issue", "gh issue view,gh api repos/*/*/issues/*"},
	{"switch branches", "git checkout,git switch"},
	{"catch up", "git pull,git rebase,git merge,git rebase --continue,git merge --continue"},
	{"install packages", "npm install,npm ci,npm i,pnpm install,pnpm i,yarn install,yarn,bun install,bun i"},
	{"install Python packages", "pip install,python -m pip,uv pip install,uv add,uv sync,poetry install"},
	{"download", "curl,wget,Invoke-WebRequest,Invoke-RestMethod"},
}

// aim names what c is for: its signature, without what only says how it is started.
func (c *Command) aim() string {
	for _, same := range sameAims {
		if strings.Contains(same.signatures, c.Signature) && slices.Contains(strings.Split(same.signatures, ","), c.Signature) {
			return same.aim
		}
	}
	switch {
	case c.task:
		return "task " + c.verb
	case strings.Contains(c.tool, "/"):
		return path.Base(c.tool)
	}
	return c.Signature
}

// Opaque reports whether the script runs something that we don't understand, and
// that may therefore have been a check: a task, a script, an unknown program.
func (s *Script) Opaque() bool { return s.any((*Command).opaque) }

func (c *Command) opaque() bool {
	const chores set = "git gh glab jj hg svn mkdir rmdir rm cp mv ln touch chmod chown tar zip unzip gzip gunzip curl " +
		"wget kill pkill killall open code tee cat echo printf sed find mktemp patch rsync scp brew apt apt-get pip " +
		"New-Item Remove-Item Copy-Item Move-Item Set-Content Add-Content"
	switch {
	case c.Check != "", Inspects(c.Signature), chores.has(c.tool), c.runner.is(formats):
		return false
	case c.verb == "":
		return true
	}
	return !managerVerbs.has(c.verb) && !set("fmt format mod get").has(c.verb)
}
