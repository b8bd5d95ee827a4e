// Package op is the framework that operations are declared in. It reads their
// arguments from any surface, describes them, and turns a result into a reply.
//
// # Arguments
//
// An argument is a string, bool, int, float64 or []string, a type with an
// UnmarshalText method such as [app.Sources], or a pointer to one of those. A
// pointer is nil when it has no default and is left out, and when a tool call
// passes null. Numbers are never negative. The fields of an embedded struct
// count as the outer struct's own. The tags are:
//
//	json:"name"         the tool's argument; "-" keeps it to the command
//	flag:"rule"         the flag, if not the json name with dashes; "-" keeps it to the tool
//	short:"n"           the flag's letter
//	arg:"ID"            a positional argument in place of the flag; "[ID]" may be left
//	                    out, and "QUERY..." takes all remaining words
//	help:"..."          for --help and the reference, and for the tool's schema
//	toolhelp:"..."      for the schema, where that differs; "-" for none. All tools
//	                    share 24 KB, so say only what the name does not
//	default:"30"        as it would be typed; a list is separated by commas
//	tooldefault:"50"    for the tool, where that differs
//	enum:"a,b"          the values allowed, in any letter case; see also [Enum]
//	required:"true"     also "tool" or "command" for one of them, "false", and "schema" for
//	                    an argument that tools are told to pass but may omit. By default,
//	                    just the positional arguments without brackets are required
//	stdin:"dash"        the command reads the value from standard input when it is "-"
//	stdin:"piped"       the same, and also when it is left out and input is piped
//	complete:"session"  what the shell offers: session, project, client, file or dir
//	type:"string"       the schema's type, where it is narrower than what is accepted
//
// # Results
//
// A result is a struct. It is printed as JSON, or by its WriteText method.
// [Op.Call] masks its secrets and makes its nil lists empty.
//
// An agent gets the text alone, within a budget of 2,000 tokens: see
// [terminal.Printer.Fit]. What overruns is cut, and the agent is told to pass
// max_tokens, which every tool accepts. Arguments that themselves ask for more
// implement [Budgeter].
package op
