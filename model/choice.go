package model

import "strings"

// A Choice is a person's answer to a question that the agent asked through a tool.
type Choice struct {
	Question string `json:"question"` // the agent's words
	Answer   string `json:"answer"`
	// Written says that the answer is none of the options that were offered, but
	// the person's own words. They may as well be a question in return, or a log.
	Written bool `json:"written,omitempty"`
}

const answerMark = "\n→ "

// String returns the text of the choice's event.
func (c Choice) String() string { return c.Question + answerMark + c.Answer }

// Choices returns what a person answered in this event, if it is an Answer.
func (e *Event) Choices() []Choice {
	switch {
	case e.Choice != nil:
		return []Choice{*e.Choice}
	case e.Kind == User && e.Via == Answer:
		return choicesIn(e.Text)
	default:
		return nil
	}
}

// choicesIn reads an answer of the first archive format, which kept only the
// text. That may hold several, each question on the line before its mark.
func choicesIn(text string) []Choice {
	parts := strings.Split(text, answerMark)
	if len(parts) == 1 {
		return []Choice{{Answer: text}}
	}
	choices := make([]Choice, len(parts)-1)
	question := parts[0]
	for i, part := range parts[1:] {
		choices[i] = Choice{Question: question, Answer: part}
		if end := strings.LastIndexByte(part, '\n'); end >= 0 && i < len(choices)-1 {
			choices[i].Answer, question = part[:end], part[end+1:]
		}
	}
	return choices
}
