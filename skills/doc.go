// Package skills finds the jobs that people keep asking for, drafts a SKILL.md for
// each, installs it, and says whether installed skills earn their place.
//
// A session is first reduced to episodes: a request, and the steps that followed
// it. A request is cut into asks, since one message often holds several:
//
//	"ok, open a PR and reply to the thread"   git push · gh pr create · gh api graphql
//	     └ create pr ┘ └ reply thread ─────┘
//
// Asks are grouped by a pair of words, then by one word, and then by meaning if there
// is a model for that. A group is a job only if its episodes did the same thing
// more often than chance explains (evidence.go), which tells "update the changelog"
// from a topic that merely comes up often. It is a candidate only if doing it takes
// something that an agent does not know anyway. What is left is searched for
// workflows: commands that keep each other company, whatever was asked.
//
//	history.go ─▶ request.go ─▶ group.go ─▶ job.go ─▶ outline.go ─▶ suggest.go ─▶ markdown.go
//	episodes      asks          groups      jobs      steps         candidates    the draft
//
// The whole history is always mined, and a [Scope] is applied afterwards. That
// keeps a candidate's id the same in every view of it. The index keeps the episodes
// of a session (digest.go), so only sessions that have changed are read again.
package skills
