package search

import "github.com/agent-history/agent-history/index"

// A Signal is one ingredient of the ranking. Each can be turned off, so that
// what it earns can be measured.
type Signal string

// The signals.
const (
	Message  Signal = "message"  // BM25 of the best single message
	Passage  Signal = "passage"  // how much of the query a few sentences hold
	Whole    Signal = "session"  // BM25 of the session
	Pairs    Signal = "pairs"    // words that stand as near as in the query
	Parts    Signal = "parts"    // the parts of an identifier in the query
	Roles    Signal = "roles"    // what was asked and concluded counts above what was read
	Title    Signal = "title"    // words of the title and the branch
	Edits    Signal = "edits"    // words in what was written to files
	Outputs  Signal = "outputs"  // words in what tools returned
	Dates    Signal = "dates"    // a period named in the query
	Spelling Signal = "spelling" // corrections of words that are nowhere
	Project  Signal = "project"  // the project that the caller is in
	Graph    Signal = "graph"    // sessions that changed the same file as the best match
)

// Signals lists every signal.
func Signals() []Signal {
	return []Signal{Message, Passage, Whole, Pairs, Parts, Roles, Title, Edits, Outputs, Dates, Spelling, Project, Graph}
}

// One set of weights serves all data. They are round numbers near the best for
// three unlike sets of questions; see docs/search.md.
const (
	// The grains. The best single message has the weight 1.
	passageWeight = 2
	sessionWeight = 3.5
	titleWeight   = 1.5
	editsWeight   = 0.5
	outputWeight  = 0.1
	// soleWeight is for a word of an input or output that no message has. Nothing
	// better can be found for it, so it counts as it would in a request, at every grain.
	soleWeight = 11
	// dateWeight is in units of the score of a message with every word once.
	dateWeight = 4.5
	// projectFactor settles near ties. It does not lift a poor match.
	projectFactor = 1.15

	// The terms. A word as it was typed has the weight 1.
	guessWeight  = 0.8
	fillerWeight = 0.5
	pairWeight   = 0.5
	partWeight   = 0.4
	// requestWeight is for a word of the request that a passage answers.
	requestWeight = 0.5

	// BM25's k1 and b. A session is about a word in proportion to how often it
	// comes up, so repeats saturate much later there than in a message.
	passageK1, passageB = 1.2, 0.4
	sessionK1, sessionB = 8, 0.75
)

// These choose the passages that a result shows.
const (
	// A passage is two or three sentences: so many bytes, or terms.
	passageSize, passageTerms = 400, 60
	passagesPerMessage        = 5

	messageWeight = 0.3 // for a word anywhere in the passage's message
	midTurnFactor = 0.9 // for the agent's words while it is still at work
	// Those count for less, down to announcementFactor, as they fall short of announcementSize bytes.
	announcementSize, announcementFactor = 250, 0.4
	paddingShare                         = 0.3 // of the session's best passage: less is not shown
)

// A result is weak if its best passage has less than weakCoverage of the query's
// weight, or if the whole session lacks more than weakLack of it.
const weakCoverage, weakLack = 0.35, 0.4

// answerWeight is what a passage is worth as an answer. A request tells what a
// session was about, and the agent's words what came of it.
func answerWeight(role index.Role) float64 {
	switch role {
	case index.Asked:
		return 1.1
	case index.Ran:
		return 0.4
	default:
		return roleWeight(role)
	}
}

// roleWeight is what a message tells of its session's subject.
func roleWeight(role index.Role) float64 {
	switch role {
	case index.Asked:
		return 1.3
	case index.Said, index.Planned, index.Changed, index.Failure:
		return 1
	case index.Ran:
		return 0.7
	case index.Thought, index.Looked, index.Summed:
		return 0.3
	default:
		return 0.2
	}
}
