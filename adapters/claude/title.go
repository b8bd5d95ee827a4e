package claude

import (
	"slices"

	"github.com/agent-history/agent-history/internal/base/jsonl"
	"github.com/agent-history/agent-history/model"
)

// A titleRank says how good a title is. The last one of the best rank stands.
type titleRank int

const (
	summaryTitle titleRank = iota + 1
	generatedTitle
	customTitle
)

// titles is what it takes to choose a title.
//
// Older releases write the summaries of past sessions into whichever file is
// open. A summary names the last message that it covers, its leaf, and is this
// session's if the leaf is here: shortly before it, or anywhere after it.
type titles struct {
	Rank    titleRank `json:"rank,omitempty"`
	Recent  []uint32  `json:"recent,omitempty"`  // the latest messages' keys, cut short
	Waiting []summary `json:"waiting,omitempty"` // for their leaves
}

type summary struct {
	Leaf uint64      `json:"leaf"`
	Text jsonl.Place `json:"text"`
}

func (r *reader) setTitle(rank titleRank, title string) {
	if title == "" || rank < r.Titles.Rank || r.id.Subagent != "" {
		return
	}
	r.Titles.Rank = rank
	r.rec.Thread(r.id, 0).Describe(model.Info{Title: title})
}

func (r *reader) summary(line jsonl.Value) {
	leaf, text := model.KeyOf(line.Get("leafUuid").Str()), line.Get("summary")
	if leaf == 0 || slices.Contains(r.Titles.Recent, uint32(leaf)) {
		r.setTitle(summaryTitle, text.Str())
		return
	}
	r.Titles.Waiting = remember(r.Titles.Waiting, summary{Leaf: leaf, Text: text.Place()})
}

// saw notes that the message with this key is part of the session.
func (r *reader) saw(key uint64) {
	if r.Titles.Rank > summaryTitle {
		r.Titles.Recent, r.Titles.Waiting = nil, nil
		return
	}
	r.Titles.Recent = remember(r.Titles.Recent, uint32(key))
	for _, s := range r.Titles.Waiting {
		if s.Leaf == key {
			r.setTitle(summaryTitle, r.textAt(s.Text))
		}
	}
}

// textAt goes back for the content of an earlier line.
func (r *reader) textAt(at jsonl.Place) string {
	if at.Size == 0 {
		return ""
	}
	content, err := jsonl.ReadAt(r.path, at)
	if err != nil {
		r.rec.Skip("line changed while it was read")
	}
	return contentText(content)
}
