package codex

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

// describe says what a call does. args is an object, or the text that a
// free-form tool takes; dir is the folder of the turn.
func describe(name string, args jsonl.Value, dir string) model.Call {
	call := model.Call{Name: name}
	if isShell(name) {
		return shellCall(name, args.Either("cmd", "command"), args.Either("workdir", "working_directory").Str(), dir)
	}
	switch name {
	case "apply_patch":
		return patchCall(cmp.Or(args.Str(), args.Either("input", "patch").Str()), dir)
	case "read_file", "view_image":
		call.Action, call.Paths = model.Read, []string{adapters.Resolve(dir, args.Either("file_path", "path").Str())}
		call.Detail = adapters.LineRange(args.Get("offset").Int(), args.Get("limit").Int())
	case "grep_files", "list_dir":
		call.Action, call.Detail = model.Search, args.Either("pattern", "dir_path").Str()
	case "web_search":
		call.Action, call.Detail = model.Web, cmp.Or(args.Either("query", "url").Str(), head(args.Get("queries")).Str())
	case "web__run", "web.run":
		call.Action, call.Detail, call.Input = model.Web, head(args.Get("search_query")).Get("q").Str(), adapters.ArgumentsOf(args)
	case "spawn_agent":
		call.Action, call.Detail, call.Input = model.Subagent, args.Either("task_name", "message").Str(), args.Get("message").Str()
	case "update_plan": // the plan is an event of its own
	default:
		if strings.HasPrefix(name, "mcp__") {
			call.Action = model.MCP
		}
		call.Input = adapters.ArgumentsOf(args)
	}
	return call
}

// parse reads JSON that came inside a string. If it is invalid, it is missing.
func parse(text string) jsonl.Value {
	v, _ := jsonl.Parse(text)
	return v
}

// head returns the first item of an array.
func head(list jsonl.Value) jsonl.Value {
	for item := range list.Items() {
		return item
	}
	return jsonl.Value{}
}

// exitCode reads a number that may be missing or null.
func exitCode(v jsonl.Value) (int, bool) {
	_, err := strconv.ParseFloat(v.Text(), 64) // a tool that rewrites JSON may turn 1 into 1.0
	return int(v.Int()), err == nil
}

func isShell(tool string) bool {
	return slices.Contains([]string{"exec_command", "shell_command", "shell", "local_shell", "container.exec"}, tool)
}

// toolName joins a tool's name to its namespace where that tells tools apart.
func toolName(namespace, name string) string {
	if strings.HasPrefix(namespace, "mcp__") || namespace == "web" {
		return strings.TrimSuffix(namespace, "__") + "__" + strings.TrimPrefix(name, "__")
	}
	return name
}

func shellCall(name string, command jsonl.Value, workdir, dir string) model.Call {
	call := model.Call{Name: name, Action: model.Shell, Command: command.Str()}
	if workdir != "" && workdir != dir {
		if workdir = adapters.Resolve(dir, adapters.FilePath(workdir)); workdir != adapters.Resolve("", dir) {
			call.Detail, dir = "in "+workdir, workdir
		}
	}
	argv := slices.Collect(command.Items())
	if len(argv) > 0 {
		call.Command = commandLine(argv)
	}
	// Codex applies these itself; no shell sees them.
	before, _, isPatch := strings.Cut(call.Command, "*** Begin Patch")
	if !isPatch {
		return call
	}
	patch := call.Command[len(before):]
	if cd, rest, ok := strings.Cut(before, "&&"); ok && strings.HasPrefix(cd, "cd ") {
		before, dir = rest, adapters.Resolve(dir, strings.Trim(cd[len("cd "):], ` "'`))
	}
	if before = strings.TrimSpace(before); !strings.HasPrefix(before, "apply_patch") && !strings.HasPrefix(before, "applypatch") {
		return call
	}
	if len(argv) == 2 {
		patch = argv[1].Str()
	}
	return patchCall(patch, dir)
}

// commandLine returns the script that argv gives to a shell, or else argv as
// one would type it.
func commandLine(argv []jsonl.Value) string {
	if n := len(argv); n >= 3 {
		program := strings.TrimSuffix(strings.ToLower(path.Base(strings.ReplaceAll(argv[0].Str(), `\`, "/"))), ".exe")
		if slices.Contains([]string{"sh", "bash", "zsh", "dash", "fish", "pwsh", "powershell", "cmd"}, program) &&
			slices.Contains([]string{"-c", "-lc", "-command", "/c"}, strings.ToLower(argv[n-2].Str())) {
			return argv[n-1].Str()
		}
	}
	words := make([]string, len(argv))
	for i, arg := range argv {
		if words[i] = arg.Text(); words[i] == "" || strings.ContainsAny(words[i], " \t\n\"'\\$`&|;<>()*?[]{}#") {
			words[i] = "'" + strings.ReplaceAll(words[i], "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

// patchCall describes a patch in the "*** Begin Patch" format.
func patchCall(patch, dir string) model.Call {
	patch, _, _ = strings.Cut(patch, "\n*** End Patch")
	patch = strings.TrimPrefix(strings.TrimSpace(patch), "*** Begin Patch\n")
	call := model.Call{Name: "apply_patch", Action: model.Edit, Input: patch}
	for _, name := range adapters.PatchPaths(patch) {
		call.Paths = append(call.Paths, adapters.Resolve(dir, name))
	}
	if len(call.Paths) == 1 && strings.HasPrefix(patch, "*** Add File:") {
		_, added, _ := strings.Cut(strings.ReplaceAll(patch, "\n+", "\n"), "\n")
		call.Action, call.Input = model.Write, added+"\n"
	}
	return call
}

// patchOf writes the changes that an event lists as a patch.
func patchOf(changes jsonl.Value) string {
	var files []string
	for name, change := range changes.Members() {
		switch change.Get("type").Str() {
		case "add":
			files = append(files, "*** Add File: "+name+"\n"+adapters.Diff("", change.Get("content").Str()))
		case "delete":
			files = append(files, "*** Delete File: "+name+"\n")
		default:
			heading := "*** Update File: " + name + "\n"
			if to := change.Get("move_path").Str(); to != "" {
				heading += "*** Move to: " + to + "\n"
			}
			files = append(files, heading+strings.TrimSuffix(change.Get("unified_diff").Str(), "\n")+"\n")
		}
	}
	slices.Sort(files) // Codex lists them in no order
	return strings.Join(files, "")
}

// todos reads the arguments of update_plan.
func todos(args jsonl.Value) *model.Todos {
	plan := args.Get("plan")
	if !plan.IsArray() {
		return nil
	}
	list := new(model.Todos)
	for item := range plan.Items() {
		if step := item.Get("step").Str(); step != "" {
			list.Items = append(list.Items, model.Todo{Text: step, Status: cmp.Or(adapters.TodoStatus(item.Get("status").Str()), model.Pending)})
		}
	}
	return list
}
