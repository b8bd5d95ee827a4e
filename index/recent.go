package index

import (
	"hash/maphash"
	"sync"
)

// recentBlocks keeps the blocks that were unpacked last for pages. Pages overlap, and a search
// reads the same stretch of a session for its hits, its story and its ending. A block is known
// by a hash of its bytes, so nothing here can go stale.
type recentBlocks struct {
	mu     sync.Mutex
	blocks [24]recentBlock // about as many as one search reads
	next   int             // the one to replace
}

type recentBlock struct {
	sum     uint64
	records string
}

var blockSeed = sync.OnceValue(maphash.MakeSeed)

// records is [block.records] for a block that may have been unpacked before.
func (r *recentBlocks) records(b *block) (decoder, error) {
	sum := maphash.Bytes(blockSeed(), b.data)
	if records, found := r.find(sum); found {
		return decoder{data: records, encoding: b.encoding}, nil
	}
	d, err := b.records()
	if err == nil && len(d.data) <= 2*blockSize {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.blocks[r.next], r.next = recentBlock{sum, d.data}, (r.next+1)%len(r.blocks)
	}
	return d, err
}

func (r *recentBlocks) find(sum uint64) (records string, found bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, b := range &r.blocks {
		if b.sum == sum {
			return b.records, true
		}
	}
	return "", false
}
