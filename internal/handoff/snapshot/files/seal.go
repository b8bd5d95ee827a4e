package files

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/agent-history/agent-history/internal/base/project"
	"github.com/agent-history/agent-history/internal/memory"
)

// A seal is the id of a key, and then a digest of the text under that key.
const (
	sealMark  = "agent-history:seal="
	blankSeal = "000000000000000000000000"
	keyIDSize = 8
)

// An origin says who wrote a file.
type origin int

const (
	foreign origin = iota // another tool, person or machine
	edited                // we did, and someone has changed it since
	ours
)

// A sealer is this store's key. The empty one has sealed nothing.
type sealer string

// sealerOf returns the key, and with create makes one if there is none.
func sealerOf(ctx context.Context, store *memory.Store, create bool) (sealer, error) {
	const topic, name = "files", "seal"
	r, err := store.Record(ctx, project.Project{}, topic, name)
	if r != nil {
		return sealer(r.Value), nil
	}
	if err != nil || !create {
		return "", err
	}
	// With a fixed id, the first of several processes wins.
	made := memory.Record{Meta: memory.Meta{ID: memory.IDOf(topic, name)}, Topic: topic, Key: name, Value: memory.IDOf(rand.Text())}
	if err := store.Keep(ctx, project.Project{}, made); err != nil {
		return "", err
	}
	return sealerOf(ctx, store, false)
}

// sum ignores white space, which editors and git change unasked.
func (k sealer) sum(text string) string {
	mac := hmac.New(sha256.New, []byte(k))
	mac.Write([]byte(flat(text)))
	return hex.EncodeToString(mac.Sum(nil))
}

// cutSeal returns a file's own seal and the text around it. A diff has it first,
// and may quote others; every other file has it last.
func cutSeal(name, text string) (before, seal, after string) {
	i := strings.LastIndex(text, sealMark)
	if name == diffFile {
		i = strings.Index(text, sealMark)
	}
	start := i + len(sealMark)
	if i < 0 || start+len(blankSeal) > len(text) {
		return text, "", ""
	}
	return text[:start], text[start : start+len(blankSeal)], text[start+len(blankSeal):]
}

func (k sealer) of(text string) string {
	return (k.sum("")[:keyIDSize] + k.sum(text))[:len(blankSeal)]
}

// seal fills in the seal of a rendered file.
func (k sealer) seal(name, text string) string {
	before, _, after := cutSeal(name, text)
	return before + k.of(before+after) + after
}

func (k sealer) originOf(name string, data []byte) origin {
	before, seal, after := cutSeal(name, decode(data))
	switch want := k.of(before + after); {
	case k == "" || !strings.HasPrefix(seal, want[:keyIDSize]):
		return foreign
	case seal != want:
		return edited
	}
	return ours
}
