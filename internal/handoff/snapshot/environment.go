package snapshot

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agent-history/agent-history/internal/base/config"
)

// versionPatience is for a tool to print its version. A JVM needs about half.
const versionPatience = 2 * time.Second

// A tool is asked for its version if the project has one of its marker files.
type tool struct{ name, markers, command string }

func knownTools() []tool {
	return []tool{
		{"Git", ".", "git --version"},
		{"Go", "go.mod", "go version"},
		{"Node", "package.json", "node --version"},
		{"Python", "pyproject.toml requirements.txt setup.py", "python3 --version"},
		{"Rust", "Cargo.toml", "rustc --version"},
		{"Ruby", "Gemfile", "ruby --version"},
		{"Java", "pom.xml build.gradle build.gradle.kts", "java --version"},
	}
}

// EnvironmentNames returns each name that a field of [Environment] can have.
func EnvironmentNames() []string {
	return append(Each(knownTools(), func(t tool) string { return t.name }), "OS", "Shell", "Package manager", "Workspace")
}

// Environment describes the machine, as far as it bears on the project at root.
// It asks for the versions of git and of the tools that the project's files call
// for. They run outside the project, whose settings could name programs to run.
func Environment(ctx context.Context, env config.Env, root string) []Field {
	has := func(names string) bool {
		return slices.ContainsFunc(strings.Fields(names), func(name string) bool {
			_, err := os.Lstat(filepath.Join(root, name))
			return err == nil
		})
	}
	tools := knownTools()
	versions := make([]Field, len(tools))
	var asking sync.WaitGroup
	for i, tool := range tools {
		if has(tool.markers) {
			asking.Go(func() { versions[i] = Field{tool.name, version(ctx, env, strings.Fields(tool.command))} })
		}
	}
	asking.Wait()

	var managers []string
	for _, m := range [][2]string{
		{"go.mod", "Go modules"},
		{"package-lock.json", "npm"},
		{"pnpm-lock.yaml", "pnpm"},
		{"yarn.lock", "Yarn"},
		{"bun.lock bun.lockb", "Bun"},
		{"uv.lock", "uv"},
		{"poetry.lock", "Poetry"},
		{"requirements.txt", "pip"},
		{"Cargo.toml", "Cargo"},
		{"Gemfile", "Bundler"},
		{"pom.xml", "Maven"},
		{"build.gradle build.gradle.kts", "Gradle"},
	} {
		if has(m[0]) {
			managers = append(managers, m[1])
		}
	}
	if rel, err := filepath.Rel(env.Home, root); err == nil && filepath.IsLocal(rel) {
		root = "~/" + filepath.ToSlash(rel) // the file may be committed, and the user's name is not the project's
	}
	return slices.Concat(
		[]Field{{"OS", env.OS}, {"Shell", filepath.Base(cmp.Or(env.Get("SHELL"), env.Get("COMSPEC"), "unknown"))}},
		slices.DeleteFunc(versions, func(f Field) bool { return f.Value == "" }),
		[]Field{{"Package manager", cmp.Or(strings.Join(managers, ", "), "none found")}, {"Workspace", root}},
	)
}

// version returns the first dotted number that a command prints, or "".
func version(ctx context.Context, env config.Env, command []string) string {
	ctx, cancel := context.WithTimeout(ctx, versionPatience)
	defer cancel()
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = env.DataDir(), env.With("GOTOOLCHAIN=local").Vars, versionPatience
	out, _ := cmd.Output()
	for word := range strings.FieldsSeq(string(out)) {
		if word = strings.TrimLeft(word, "gov"); strings.Contains(word, ".") && '0' <= word[0] && word[0] <= '9' {
			return word
		}
	}
	return ""
}
