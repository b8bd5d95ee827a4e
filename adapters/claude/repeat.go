package claude

import (
	"time"

	"github.com/agent-history/agent-history/internal/base/jsonl"
)

// repeated reports whether the file holds a message already. Some releases write
// earlier lines again, unchanged, when they resume or compact a session.
func (r *reader) repeated(key uint64, at time.Time, content jsonl.Value) bool {
	if key == 0 {
		return false
	}
	const telling = 256 // bytes of the content; its length stands for the rest
	return r.Seen.Again(key^uint64(content.HeadSum(telling)), at)
}
