// Package terminal renders results as text, for a person or for an agent.
//
// All text goes through a [Printer], which removes whatever a display would act
// on. Colour is not text: it travels beside it, in a [Text], so the only escape
// sequences that reach a terminal are the ones that the Printer writes itself.
//
//	p.Printf("%s  %s\n", term.Source(s.Source), term.Bold(s.Title))
//
// Renderings use Unicode punctuation and symbols freely. The Printer spells
// them in ASCII where the terminal needs that.
package terminal

import (
	"fmt"
	"io"
	"math"
	"strings"
	"time"

	"github.com/agent-history/agent-history/internal/base/lang"
	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/model"
)

// Options describe who reads a Printer's output. The zero value is plain UTF-8
// for a person, with times in UTC.
type Options struct {
	Agent bool          // the reader calls tools, and cannot type flags
	Lang  lang.Language // of formats, headings, titles of columns, and [Printer.Text]
	Color bool
	ASCII bool
	Width int // of the terminal, in columns; 0 where lines may have any length

	// Budget is the number of tokens that the reader wants at most, or 0. The
	// Printer does not enforce it, see [Printer.Room].
	Budget int

	Now  time.Time
	Zone *time.Location
	Home string // shown as "~"

	// SourceColor returns an agent's number in the 256-colour palette, or 0. It may be nil.
	SourceColor func(model.Source) uint8

	Mask func(string) string // hides secrets; may be nil
	// Rename returns the name under which the reader's tools list an argument. It may be nil.
	Rename func(string) string
}

// A Printer writes filtered text. It buffers, so call [Printer.Flush].
type Printer struct {
	Options

	w       io.Writer
	ready   []byte // filtered
	pending []byte // given to Write, which may be in mid-character or mid-secret
	started bool   // something has been printed
	tokens  int    // printed so far; counted only under a budget
	err     error
}

// New returns a Printer that writes to w.
func New(w io.Writer, o Options) *Printer {
	if o.Zone == nil {
		o.Zone = time.UTC
	}
	return &Printer{Options: o, w: w}
}

// Render returns what write prints.
func Render(o Options, write func(*Printer)) string {
	var out strings.Builder
	p := New(&out, o)
	write(p)
	_ = p.Flush() // a Builder cannot fail
	return out.String()
}

// Printf prints like fmt.Printf. A [Text] operand, under %s, keeps its styles.
func (p *Printer) Printf(format string, args ...any) {
	operands := make([]any, len(args))
	for i, arg := range args {
		if _, isInt := arg.(int); isInt && !strings.Contains(format, "%c") {
			operands[i] = arg // "*" takes nothing but an int
		} else {
			operands[i] = operand{p, arg}
		}
	}
	p.emit(fmt.Sprintf(p.spell(plain.Text(p.Text(format))), operands...))
}

// Print prints its operands with nothing between them.
func (p *Printer) Print(parts ...any) { p.emit(p.paint(p.clean(Join(parts...)))) }

// Println prints its operands with spaces between them, and ends the line.
func (p *Printer) Println(parts ...any) {
	for i, part := range parts {
		if i > 0 {
			p.emit(" ")
		}
		p.Print(part)
	}
	p.emit("\n")
}

// Heading prints a section's title, after a blank line unless it comes first.
func (p *Printer) Heading(title string) {
	if p.settle(); p.started {
		p.emit("\n")
	}
	p.Println(Bold(p.Text(title)))
}

// Indent prints each line of text after prefix. Both are strings or [Text].
func (p *Printer) Indent(prefix, text any) {
	margin := p.clean(Join(prefix))
	for _, line := range p.clean(Join(text)).lines() {
		if line.String() == "" {
			p.emit(strings.TrimRight(p.paint(margin), " ") + "\n")
		} else {
			p.emit(p.paint(margin) + p.paint(line) + "\n")
		}
	}
}

// Write lets encoders and templates print. It never fails; Flush may.
func (p *Printer) Write(b []byte) (int, error) {
	p.pending = append(p.pending, b...)
	return len(b), nil
}

// Flush writes what is buffered, and returns the first error of any write.
func (p *Printer) Flush() error {
	p.settle()
	if p.err == nil && len(p.ready) > 0 {
		_, p.err = p.w.Write(p.ready)
	}
	p.ready = p.ready[:0]
	return p.err
}

// Room returns how many more tokens fit in the budget, see [plain.Tokens].
func (p *Printer) Room() int {
	if p.Budget == 0 {
		return math.MaxInt32
	}
	p.settle()
	return max(p.Budget-p.tokens, 0)
}

// Fit prints what write prints if that leaves room for a hint, and reports
// whether it did. With it, a rendering stops between items and then says how to
// get the rest.
func (p *Printer) Fit(write func(*Printer)) bool {
	const hintTokens = 60
	if p.Budget == 0 {
		write(p)
		return true
	}
	o := p.Options
	o.Budget = max(p.Room()-hintTokens, 1)
	text := Render(o, write)
	if plain.Tokens(text) > o.Budget {
		return false
	}
	p.emit(text)
	return true
}

// Text translates one of our own messages. It is never for what a user wrote.
func (p *Printer) Text(message string) string { return p.Lang.Text(message) }

// Pick returns the wording that suits the reader.
func (p *Printer) Pick(person, agent string) string {
	if p.Agent {
		return agent
	}
	return person
}

// Arg spells an argument as the reader would pass it: "--days-back 7" for a
// person, "days_back=7" for an agent. Where the names differ, use Pick.
func (p *Printer) Arg(name string, value any) string {
	if p.Agent {
		return fmt.Sprintf("%s=%v", p.ArgName(name), value)
	}
	flag := "--" + strings.ReplaceAll(name, "_", "-")
	if on, isBool := value.(bool); isBool && on {
		return flag
	}
	return fmt.Sprintf("%s %v", flag, value)
}

// ArgName returns the name by which an agent knows an argument.
func (p *Printer) ArgName(name string) string {
	if p.Rename == nil {
		return name
	}
	return p.Rename(name)
}

// Hintf prints a line that tells the reader what to do next.
func (p *Printer) Hintf(format string, args ...any) {
	p.Println(Dim(p.Lang.Sprintf(format, args...)))
}

// emit buffers text that has been filtered.
func (p *Printer) emit(s string) {
	const bufferSize = 32 << 10
	p.settle()
	p.keep(s)
	if len(p.ready) >= bufferSize {
		_ = p.Flush() // the error is kept for the last Flush
	}
}

func (p *Printer) settle() {
	if len(p.pending) > 0 {
		p.keep(p.filter(string(p.pending)))
		p.pending = p.pending[:0]
	}
}

func (p *Printer) keep(s string) {
	p.ready = append(p.ready, s...)
	p.started = p.started || s != ""
	if p.Budget > 0 {
		p.tokens += plain.Tokens(s)
	}
}

func (p *Printer) filter(s string) string {
	s = plain.Text(s)
	if p.Mask != nil {
		s = p.Mask(s)
	}
	return p.spell(s)
}

func (p *Printer) clean(t Text) Text {
	cleaned := make(Text, len(t))
	for i, s := range t {
		cleaned[i] = span{p.filter(s.text), s.style}
	}
	return cleaned
}

// paint turns cleaned text into what the terminal gets.
func (p *Printer) paint(t Text) string {
	if !p.Color {
		return t.String()
	}
	var b strings.Builder
	for _, s := range t {
		if style := p.sgr(s.style); style == "" || s.text == "" {
			b.WriteString(s.text)
		} else {
			b.WriteString("\x1b[" + style + "m" + s.text + "\x1b[0m")
		}
	}
	return b.String()
}

// sgr returns the parameters of the sequence for a style.
func (p *Printer) sgr(style string) string {
	source, isSource := strings.CutPrefix(style, sourceStyle)
	switch {
	case !isSource:
		return style
	case p.SourceColor == nil || p.SourceColor(model.Source(source)) == 0:
		return ""
	}
	return fmt.Sprintf("38;5;%d", p.SourceColor(model.Source(source)))
}

// An operand is an argument of Printf that is filtered once it is formatted.
type operand struct {
	p     *Printer
	value any
}

func (o operand) Format(f fmt.State, verb rune) {
	text, styled := o.value.(Text)
	if !styled {
		fmt.Fprint(f, o.p.filter(fmt.Sprintf(fmt.FormatString(f, verb), o.value)))
		return
	}
	text = o.p.clean(text)
	if width, padded := f.Width(); padded {
		text = text.pad(width, !f.Flag('-'))
	}
	fmt.Fprint(f, o.p.paint(text))
}
