package terminal

import (
	"io"
	"strings"
	"sync"
	"time"

	"github.com/agent-history/agent-history/internal/base/config"
)

const (
	// progressDelay keeps the bar from flashing up for work that is soon done.
	progressDelay    = 300 * time.Millisecond
	progressInterval = 80 * time.Millisecond
	progressWidth    = 24
)

// A Progress is a bar that redraws itself on one line. The nil Progress shows
// nothing. Its methods may be called from several goroutines.
type Progress struct {
	mu    sync.Mutex
	p     *Printer
	now   func() time.Time
	next  time.Time // when to draw again
	drawn int       // columns in use
}

// NewProgress returns a bar on standard error, or nil if that is no terminal.
func NewProgress(env config.Env) *Progress {
	if !IsTerminal(env.Stderr) {
		return nil
	}
	return newProgress(env.Stderr, Detect(env, env.Stderr), env.Now)
}

func newProgress(w io.Writer, o Options, now func() time.Time) *Progress {
	return &Progress{p: New(w, o), now: now, next: now().Add(progressDelay)}
}

// Set shows that done of total is finished, with a label.
func (b *Progress) Set(label string, done, total int64) {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	now := b.now()
	if now.Before(b.next) {
		return
	}
	b.next = now.Add(progressInterval)
	line := b.p.clean(Join(Accent(Bar(done, total, progressWidth)), " ", Percent(min(done, total), total), "  ", Dim(label)))
	if b.p.Width > 1 {
		line = line.cut(b.p.Width-1, "")
	}
	b.drawn = max(b.drawn, line.width())
	b.draw(b.p.paint(line.pad(b.drawn, false)))
}

// Clear removes the bar.
func (b *Progress) Clear() {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.drawn > 0 {
		b.draw(strings.Repeat(" ", b.drawn) + "\r")
		b.drawn = 0
	}
}

func (b *Progress) draw(line string) {
	b.p.emit("\r" + line)
	_ = b.p.Flush() // the work matters, not the bar
}
