package talk

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

// maxQuestions is more than an agent asks at once.
const maxQuestions = 16

// Questions remembers what the agent has asked, where the answers do not repeat
// it. It is meant to be part of a reader's state.
type Questions []Question

// A Question waits for its answer.
type Question struct {
	Key     uint64   `json:"key"`
	Text    string   `json:"text"`
	Options []string `json:"options,omitempty"`
}

// Ask notes a question under the id that its answer will have.
func (qs *Questions) Ask(rec *adapters.Recorder, id string, question jsonl.Value) {
	asked := Question{Key: model.KeyOf(id), Text: rec.Storable(question.Get("question").Str())}
	for _, label := range Options(question) {
		asked.Options = append(asked.Options, rec.Storable(label))
	}
	qs.take(id)
	*qs = append((*qs)[max(len(*qs)+1-maxQuestions, 0):], asked)
}

// Answer returns the event of the answer to a question, and forgets that.
func (qs *Questions) Answer(id, answer string) model.Event {
	asked := qs.take(id)
	return Answer(asked.Text, answer, asked.Options)
}

func (qs *Questions) take(id string) (asked Question) {
	if i := slices.IndexFunc(*qs, func(q Question) bool { return q.Key == model.KeyOf(id) }); i >= 0 {
		asked = (*qs)[i]
		*qs = slices.Delete(*qs, i, i+1)
	}
	return asked
}

// Answer returns the event of a person's answer to a question that offered some
// options. An answer may be several of them, with commas between.
func Answer(question, answer string, options []string) model.Event {
	rest := answer
	longestFirst := func(a, b string) int { return len(b) - len(a) }
	for _, option := range slices.SortedFunc(slices.Values(options), longestFirst) {
		rest = strings.Replace(rest, option, "", 1)
	}
	choice := model.Choice{Question: question, Answer: answer, Written: strings.Trim(rest, ", \n") != ""}
	return model.Event{Kind: model.User, Via: model.Answer, Text: choice.String(), Choice: &choice}
}

// Options returns the labels of a question's options.
func Options(question jsonl.Value) (labels []string) {
	for option := range question.Either("options", "choices").Items() {
		labels = append(labels, cmp.Or(option.Str(), option.Get("label").Str()))
	}
	return labels
}
