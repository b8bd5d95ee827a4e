package agent

// Server says how an agent lists its MCP servers.
type Server struct {
	// Of the Files, the first that exists is used, else the first whose folder
	// does, else the first.
	Files    []Place
	Key      string // of the list, if not "mcpServers"
	Within   string // the key below that under which later releases list them
	YAMLList bool   // in YAML they are a list, and each has a "name"

	Type               string  // the entry's "type", if it needs one
	Argv               bool    // "command" is a list that holds the arguments too
	CommandKey, EnvKey string  // if not "command" and "env"
	Defaults           []Field // are set where the entry lacks them
	// Inherits says that servers get the environment of the user's shell. Other
	// agents pass on little, or start from a desktop.
	Inherits bool
}

// A Field is one of the settings of an entry.
type Field struct {
	Name  string
	Value any
}

// A Reminder is a few lines that tell a model to call our tools, for an agent
// whose hooks cannot give it the brief.
type Reminder struct {
	File  Place // one that it gives its model in every session
	Limit int   // in characters, if it has one
}

// Commands says where and how an agent keeps the user's own commands.
type Commands struct {
	Dir    Place
	Format CommandFormat
}

// A CommandFormat is the form of a command's file.
type CommandFormat int

// The formats.
const (
	MarkdownCommand CommandFormat = iota // NAME.md, with a description in its front matter
	TypedCommand                         // the same, and kept from the model until the user types it
	PlainCommand                         // NAME.md
	TOMLCommand                          // NAME.toml
	SkillCommand                         // NAME/SKILL.md
)
