package memory

import (
	"cmp"
	"context"
	"slices"

	"github.com/agent-history/agent-history/internal/base/project"
)

// A Record is a small fact that another feature keeps about this machine: a
// setup item that the user declined, a skill that we installed, a rule that we
// synced. The newest one with a topic and key stands. Records leave only in a backup.
type Record struct {
	Meta
	Topic   string `json:"topic"` // the feature's own name for the list, such as "skills.installed"
	Key     string `json:"key"`
	Value   string `json:"value,omitempty"`
	Removed bool   `json:"removed,omitempty"` // takes the key off the list
}

// Kind returns KindRecord.
func (*Record) Kind() Kind { return KindRecord }

func (r *Record) vet(v *vetter) {
	v.label("topic", &r.Topic)
	v.required("topic", r.Topic)
	v.text("key", &r.Key)
	v.required("key", r.Key)
	v.composed("value", &r.Value)
}

// Keep appends r to the records of p, paused or not. The zero Project is the
// user's, for what belongs to no project.
func (s *Store) Keep(ctx context.Context, p project.Project, r Record) error {
	return s.append(ctx, p, &r)
}

// Records returns what stands under a topic, for the user and for every
// project, sorted by project key and key.
func (s *Store) Records(ctx context.Context, topic string) ([]Record, error) {
	records, err := fetch[Record](ctx, s, ofKind(KindRecord).and("data ->> 'topic' = ?", topic), 0)
	order := func(a, b Record) int {
		return cmp.Or(cmp.Compare(a.ProjectKey, b.ProjectKey), cmp.Compare(a.Key, b.Key))
	}
	slices.SortStableFunc(records, order) // the newest stays first
	records = slices.CompactFunc(records, func(a, b Record) bool { return order(a, b) == 0 })
	return slices.DeleteFunc(records, func(r Record) bool { return r.Removed }), err
}

// Record returns what stands in p under a topic and key, or nil.
func (s *Store) Record(ctx context.Context, p project.Project, topic, key string) (*Record, error) {
	r, err := first(fetch[Record](ctx, s, ofKind(KindRecord).in(p).and("data ->> 'topic' = ? AND data ->> 'key' = ?", topic, key), 1))
	if r == nil || r.Removed {
		return nil, err
	}
	return r, nil
}
