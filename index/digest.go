package index

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"hash/fnv"
	"os"
	"runtime/debug"
	"slices"
	"sync"
)

// Digests returns what [Index.KeepDigests] kept of each session under a name, or
// nil where that no longer holds. A digest is a reader's own summary, which
// saves it loading the session. It holds for one revision and project root, one
// build of the program, and one basis: whatever else the reader's result depends on.
//
// Digests can always be made again, so one that cannot be read is just missing.
func (ix *Index) Digests(ctx context.Context, name, basis string, sessions []Version) [][]byte {
	digests := make([][]byte, len(sessions))
	keys, seeds := digestKeys(name, basis, sessions)
	list, err := json.Marshal(keys)
	if err != nil {
		return digests
	}
	var (
		i        int
		checksum uint32
		data     []byte
	)
	_ = eachRow(ctx, ix.db, "SELECT k.key, d.checksum, d.data FROM json_each(?) k CROSS JOIN digests d ON d.key = k.value",
		[]any{string(list)}, []any{&i, &checksum, &data}, func() error {
			if crc32.Update(seeds[i], crc32.IEEETable, data) == checksum {
				digests[i] = data
			}
			return nil
		})
	return digests
}

// KeepDigests stores each digest that is not nil, in place of its session's last
// one of that name. It gives up at once if the index is busy or cannot be
// written, and skips the sessions that have changed since they were listed.
func (ix *Index) KeepDigests(ctx context.Context, name, basis string, sessions []Version, digests [][]byte) {
	if !slices.ContainsFunc(digests, func(data []byte) bool { return data != nil }) {
		return
	}
	keys, seeds := digestKeys(name, basis, sessions)
	lock, _ := ix.db.Lock(ctx, 0)
	if lock == nil {
		return
	}
	defer lock.Close()
	_ = ix.write(ctx, func(w *writer) error {
		for i, data := range digests {
			if s := &sessions[i]; data != nil {
				w.exec(ctx, "INSERT OR REPLACE INTO digests SELECT ?5, s.id, ?6, ?7, ?8 FROM sessions s WHERE "+isSession+" AND s.revision = ?4",
					s.ID, s.Source, s.Owner, s.Revision, keys[i], name, crc32.Update(seeds[i], crc32.IEEETable, data), data)
			}
		}
		return nil
	})
}

// digestKeys hashes all that the digests depend on. A revision is random, so it
// also tells the sessions apart.
//
// A key begins with the name and the time, so that digests which are read and written
// together share their pages. That leaves it only part of the hash; the rest seeds the checksum.
func digestKeys(name, basis string, sessions []Version) (keys []int64, seeds []uint32) {
	const nameBits, hourBits, hashBits = 6, 20, 37
	h := fnv.New64a()
	fmt.Fprintf(h, "%q %q %q", build(), name, basis)
	common, kind := h.Sum64(), int64(crc32.ChecksumIEEE([]byte(name))%(1<<nameBits))
	keys, seeds = make([]int64, len(sessions)), make([]uint32, len(sessions))
	var hashed []byte
	for i := range sessions {
		h.Reset()
		hashed = binary.AppendVarint(binary.AppendUvarint(hashed[:0], common), sessions[i].Revision)
		hashed = append(hashed, sessions[i].Root...)
		h.Write(hashed)
		hour := sessions[i].Ended.Unix() / 3600 & (1<<hourBits - 1)
		keys[i], seeds[i] = (kind<<hourBits|hour)<<hashBits|int64(h.Sum64()%(1<<hashBits)), uint32(h.Sum64()>>32)
	}
	return keys, seeds
}

// build identifies the running program. A digest rests on the rules of many
// packages, too many for a version number that someone must remember to raise.
// The file tells apart the builds of a tree with uncommitted changes.
var build = sync.OnceValue(func() (id string) {
	if info, ok := debug.ReadBuildInfo(); ok {
		id = info.String()
	}
	path, _ := os.Executable()
	if file, err := os.Stat(path); err == nil {
		id += fmt.Sprint(file.Size(), file.ModTime().UnixNano())
	}
	return id
})
