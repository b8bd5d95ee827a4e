package setup

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/agent-history/agent-history/internal/agent"
)

// A command is a prompt that the user starts by its name.
type command struct {
	name, summary string
	prompt        string // PROGRAM stands for ours
}

// commandPrefix keeps our commands apart from the clients' own /init, /copy,
// /resume, /status and /review.
const commandPrefix = "history-"

func commandTable() []command {
	return []command{
		{
			commandPrefix + "init", "Turn on handoff files for this project",
			"Ask me which handoff files this project should keep: `handoff` (.handoff/context.md), `shared-context` " +
				"(.shared-context/) or `ftmd` (PROJECT.ftmd). Then run `PROGRAM handoff init --format FORMATS` in the " +
				"project's folder, with my choices separated by commas, and tell me what it did.",
		},
		{
			commandPrefix + "handoff", "Save a handoff for the next agent",
			"Call the agent-history tool `memory_save` for this project. In `summary`, say what was done, what was " +
				"decided and why, and what failed. In `next_actions`, list what to do next, with files and commands. Claim " +
				"only what you have checked. Then tell me in two lines what you saved.",
		},
		{
			commandPrefix + "copy", "Copy this session's context for another agent",
			"Save this session's decisions and blockers with the agent-history tool `save_memory`, unless they are saved. " +
				"Then call `copy_context` for this project with `apply` set to true, and tell me which files it wrote.",
		},
		{
			commandPrefix + "resume", "Pick up where the last agent stopped",
			"Call the agent-history tools `handoff_brief` and `get_resume_pack` for this project. Check what they say " +
				"against the working tree. Tell me the goal, the state and the next step in a few lines, and go on with that " +
				"step.",
		},
		{
			commandPrefix + "status", "Show the latest handoff and the open tasks",
			"Call the agent-history tools `memory_get` and `list_open_tasks` for this project. Tell me who saved the " +
				"latest handoff and when, how far the branch has moved since, and what is open. Change nothing.",
		},
		{
			commandPrefix + "commit", "Record the finished work and propose a commit message",
			"Call the agent-history tool `commit_session` for this project with a summary of the finished work. " +
				"Show me the commit message that it proposes. Commit only if I say so.",
		},
		{
			commandPrefix + "weekly-review", "Review the last week of work with all agents",
			"Call the agent-history tools `analyze_sessions`, `find_friction_patterns`, `suggest_rules` and " +
				"`suggest_skills` for the last 7 days. Tell me where the time and tokens went, what kept going wrong, and the " +
				"three changes that would help most. Change nothing without my yes.",
		},
	}
}

func commandFile(f agent.CommandFormat, c command) string {
	switch f {
	case agent.TOMLCommand:
		return c.name + ".toml"
	case agent.SkillCommand:
		return filepath.Join(c.name, "SKILL.md")
	default:
		return c.name + ".md"
	}
}

// commandText returns the file for the command at path, or "" if it is no longer one of ours.
func commandText(f agent.CommandFormat, path, program string) string {
	for _, c := range commandTable() {
		if !strings.HasSuffix(path, commandFile(f, c)) {
			continue
		}
		prompt := strings.ReplaceAll(c.prompt, "PROGRAM", quoteProgram(agent.GitBash, program))
		switch f {
		case agent.PlainCommand:
			return fmt.Sprintf("# %s\n\n%s\n\n<!-- %s -->\n", c.summary, prompt, ownMark)
		case agent.TypedCommand:
			return fmt.Sprintf("---\ndescription: %q\ndisable-model-invocation: true\n# %s\n---\n\n%s\n", c.summary, ownMark, prompt)
		case agent.TOMLCommand:
			return fmt.Sprintf("# %s\ndescription = %q\nprompt = %q\n", ownMark, c.summary, prompt)
		case agent.SkillCommand:
			// The id keeps it out of the reports on the user's skills.
			const id = "metadata:\n  agent-history-id: setup"
			return fmt.Sprintf("---\nname: %s\ndescription: %q\n"+id+"\n# %s\n---\n\n%s\n",
				c.name, c.summary+". Use only when the user asks for it.", ownMark, prompt)
		default:
			return fmt.Sprintf("---\ndescription: %q\n# %s\n---\n\n%s\n", c.summary, ownMark, prompt)
		}
	}
	return ""
}
