package index

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/agent-history/agent-history/adapters"
	"github.com/agent-history/agent-history/model"
)

// listTimeout is how long an agent's folders may take to list before the other
// agents go on without it. A mount that hangs never answers.
const listTimeout = 20 * time.Second

// listPatience is how long the other agents wait in line behind one that is being
// listed. Most listings take microseconds, which is less than waking a thread for each.
const listPatience = 25 * time.Millisecond

// list asks the adapters what they have.
func (ix *Index) list(ctx context.Context, opts *RefreshOptions) ([]*survey, error) {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	known, err := ix.knownContainers(ctx, opts)
	if err != nil {
		return nil, err
	}
	all := opts.Adapters
	listings := make([]atomic.Pointer[adapters.Listing], len(all))
	var begun, ended atomic.Int64
	lister := func() {
		for i := begun.Add(1) - 1; i < int64(len(all)); i = begun.Add(1) - 1 {
			listings[i].Store(new(listSafely(ctx, all[i], adapters.Listing{Known: known[all[i].Source()], Want: opts.want})))
			if ended.Add(1) == int64(len(all)) {
				cancel()
			}
		}
	}
	for len(all) > 0 && ctx.Err() == nil {
		go lister()
		select {
		case <-ctx.Done():
		case <-time.After(listPatience):
		}
	}
	surveys := make([]*survey, len(all))
	for i, a := range all {
		listing := listings[i].Load()
		if listing == nil {
			listing = new(failedListing(a, fmt.Errorf("no answer within %v", listTimeout)))
		}
		surveys[i] = &survey{adapter: a, listing: *listing, stamp: stampOf(listing)}
	}
	return surveys, nil
}

func listSafely(ctx context.Context, a adapters.Adapter, asked adapters.Listing) (l adapters.Listing) {
	defer func() {
		if p := recover(); p != nil {
			l = failedListing(a, fmt.Errorf("the %s reader failed, please report it: %v", a.Source(), p))
		}
	}()
	l = asked
	a.List(ctx, &l)
	return l
}

func failedListing(a adapters.Adapter, err error) adapters.Listing {
	var l adapters.Listing
	l.Fail(strings.Join(a.Roots(), ", "), err)
	l.Failed = []string{""}
	return l
}

// wholeListing is the path of the container that stands for all of a source's units.
// Its stamp is that of a listing which the stored units matched in every way.
const wholeListing = ""

// stampOf sums up a listing. The containers stand for the units in them.
func stampOf(l *adapters.Listing) string {
	sum, contained := sha256.New(), make(map[string]bool, len(l.Containers))
	var line []byte
	add := func(fields ...string) {
		line = line[:0]
		for _, field := range fields {
			line = append(append(line, field...), 0)
		}
		sum.Write(line)
	}
	for _, c := range l.Containers {
		contained[c.Path] = true
		add(c.Path, c.Stamp)
	}
	for i := range l.Units {
		if u := &l.Units[i]; !contained[u.Paths[0]] {
			add(u.Paths[0], u.Stamp, u.Key)
		}
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// knownContainers returns the stamps of the containers that need not be listed
// if they are unchanged. One with an excluded unit is not among them, since the
// exclusion may have been lifted.
func (ix *Index) knownContainers(ctx context.Context, opts *RefreshOptions) (map[model.Source]map[string]string, error) {
	known := make(map[model.Source]map[string]string)
	if opts.Rebuild || len(opts.Follow) > 0 {
		return known, nil
	}
	var (
		source      model.Source
		path, stamp string
		version     int
	)
	err := eachRow(ctx, ix.db, `
		SELECT source, path, stamp, version FROM containers
		WHERE path NOT IN (SELECT path FROM units WHERE excluded != '' AND NOT gone)
			AND (path != ? OR source NOT IN (SELECT source FROM units WHERE excluded != '' AND NOT gone))`,
		[]any{wholeListing}, []any{&source, &path, &stamp, &version}, func() error {
			if slices.ContainsFunc(opts.Adapters, func(a adapters.Adapter) bool { return a.Source() == source && a.Version() <= version }) {
				if known[source] == nil {
					known[source] = make(map[string]string)
				}
				known[source][path] = stamp
			}
			return nil
		})
	return known, err
}
