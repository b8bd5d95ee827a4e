package memory

import (
	"crypto/sha256"
	"strconv"

	"github.com/agent-history/agent-history/internal/base/project"
)

// Move files e, an entry of the project with the key from, under the project
// to. Global entries stay global.
//
// The entry gets a new id, since the original may be in the same store, as when
// a folder was renamed. The id is XORed with a hash of each key: moving an entry
// twice gives the same id both times, and moving it back gives the first one, so
// exchanging exports between two projects never breeds copies.
func Move(e Entry, from string, to project.Project) {
	m := e.Head()
	if m.ProjectKey == "" || from == to.Key {
		return
	}
	m.Project, m.ProjectKey, m.Root = to.Name, to.Key, to.Root
	ids := []*string{&m.ID}
	switch e := e.(type) {
	case *Handoff:
		ids = append(ids, &e.BasedOn, &e.RestoredFrom)
	case *Note:
		ids = append(ids, &e.Supersedes)
	case *Change:
		ids = append(ids, &e.Note)
	}
	for _, id := range ids {
		if *id != NoBase {
			*id = salted(salted(*id, from), to.Key)
		}
	}
}

// salted is its own inverse. It keeps the first digit, see formatID.
func salted(id, key string) string {
	salt, digits := sha256.Sum256([]byte(key)), []byte(id)
	for i := 1; i < len(digits); i++ {
		if n, err := strconv.ParseUint(id[i:i+1], 16, 4); err == nil {
			digits[i] = "0123456789abcdef"[byte(n)^salt[i%len(salt)]&0xf]
		}
	}
	return string(digits)
}
