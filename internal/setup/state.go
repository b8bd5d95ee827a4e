package setup

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/agent-history/agent-history/internal/agent"
	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/memory"
)

// Our lists of records.
const (
	receiptsTopic = "setup.files"   // by path
	foldersTopic  = "setup.folders" // those that we created, by path
	choicesTopic  = "setup.choices"
)

// A receipt says that we changed a file, and how to undo that.
type receipt struct {
	Uses []use `json:"uses"`
	// Original names the backup from before our first change. It is empty if we
	// created the file.
	Original string `json:"original,omitempty"`
	Wrote    string `json:"wrote"` // the digest of what we last wrote
	// Shared is set once someone else has changed the file between two of our
	// changes, which the original therefore lacks.
	Shared bool `json:"shared,omitempty"`
}

// renamed returns r with the names that its clients have now.
func (r receipt) renamed() receipt {
	for i, u := range r.Uses {
		r.Uses[i].Client = usualName(u.Client)
	}
	return r
}

func digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// state is what earlier runs left us.
type state struct {
	store    *memory.Store
	receipts map[string]receipt
	folders  map[string]bool
	choices  map[string]string
	unsaved  []string // choices of this run
}

func loadState(ctx context.Context, store *memory.Store) (*state, error) {
	s := &state{store: store, receipts: map[string]receipt{}, folders: map[string]bool{}, choices: map[string]string{}}
	for _, topic := range []string{receiptsTopic, foldersTopic, choicesTopic} {
		records, err := store.Records(ctx, topic)
		if err != nil {
			return nil, err
		}
		for _, record := range records {
			switch topic {
			case foldersTopic:
				s.folders[record.Key] = true
			case choicesTopic:
				s.choices[record.Key] = record.Value
			default:
				var r receipt
				if json.Unmarshal([]byte(record.Value), &r) == nil {
					s.receipts[record.Key] = r.renamed()
				}
			}
		}
	}
	return s, nil
}

// keep records a value, or with "" that there is none.
func (s *state) keep(ctx context.Context, topic, key, value string) error {
	record := memory.Record{Topic: topic, Key: key, Value: value, Removed: value == ""}
	record.Agent = memory.Person
	return s.store.Keep(ctx, project.Project{}, record)
}

// keepReceipt records r, or drops the receipt if nobody uses the file.
func (s *state) keepReceipt(ctx context.Context, path string, r receipt) error {
	old, had := s.receipts[path]
	if len(r.Uses) == 0 {
		delete(s.receipts, path)
		if !had {
			return nil
		}
		return s.keep(ctx, receiptsTopic, path, "")
	}
	before, _ := json.Marshal(old) // strings always encode
	after, _ := json.Marshal(r)
	s.receipts[path] = r
	if string(before) == string(after) {
		return nil
	}
	return s.keep(ctx, receiptsTopic, path, string(after))
}

// installed reports whether we have changed any file for c.
func (s *state) installed(c Client) bool {
	for _, r := range s.receipts {
		if slices.ContainsFunc(r.Uses, func(u use) bool { return u.Client == c.Name }) {
			return true
		}
	}
	return false
}

func (s *state) choose(key, value string) {
	if s.choices[key] != value {
		s.choices[key], s.unsaved = value, append(s.unsaved, key)
	}
}

func (s *state) saveChoices(ctx context.Context) error {
	for ; len(s.unsaved) > 0; s.unsaved = s.unsaved[1:] {
		if err := s.keep(ctx, choicesTopic, s.unsaved[0], s.choices[s.unsaved[0]]); err != nil {
			return err
		}
	}
	return nil
}

// An Answer is what the user said to an offer.
type Answer string

// The answers.
const (
	Unasked Answer = ""
	Yes     Answer = "yes"
	No      Answer = "no"
)

// An Offer is something that the user can decline.
type Offer string

// programChoice is the one choice that is not an answer: see stableName.
const programChoice = "program"

// Offer is the offer to connect c.
func (c Client) Offer() Offer { return Offer("client:" + c.Name) }

// HooksOffer is the offer of any hooks for c.
func (c Client) HooksOffer() Offer { return Offer("hooks:" + c.Name) }

// extraOffer is the offer of an optional hook, for all clients.
func extraOffer(name agent.Hook) Offer { return Offer("hook:" + name) }

// Answer returns what the user last said to an offer.
func (in *Installer) Answer(o Offer) Answer { return Answer(in.state.choices[string(o)]) }

// choose sets the answer to an offer. Plans follow it at once; it is remembered
// when one is applied.
func (in *Installer) choose(o Offer, a Answer) { in.state.choose(string(o), string(a)) }

// forget takes back every answer.
func (in *Installer) forget() {
	for key := range in.state.choices {
		if key != programChoice {
			in.state.choose(key, "")
		}
	}
}
