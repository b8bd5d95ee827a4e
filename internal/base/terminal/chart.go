package terminal

import (
	"math"
	"slices"
	"strings"
	"sync"
)

// A Quantity is anything that can be charted or abbreviated.
type Quantity interface{ ~int | ~int64 | ~float64 }

// Sparkline draws one character for each value. Only zero gets the lowest one.
func Sparkline[Q Quantity](values []Q) string {
	if len(values) == 0 {
		return ""
	}
	levels := []rune("▁▂▃▄▅▆▇█")
	top := slices.Max(values)
	line := make([]rune, len(values))
	for i, v := range values {
		line[i] = levels[scale(v, top, len(levels)-1)]
	}
	return string(line)
}

// Bar draws part of whole, in width columns.
func Bar[Q Quantity](part, whole Q, width int) string {
	filled := scale(part, whole, width)
	return strings.Repeat("█", filled) + strings.Repeat("░", width-filled)
}

// scale maps 0..top to 0..steps, rounding up so that a little is not nothing.
func scale[Q Quantity](v, top Q, steps int) int {
	if v > 0 && top > 0 {
		return min(int(math.Ceil(float64(v)/float64(top)*float64(steps))), steps)
	}
	return 0
}

// spell writes our symbols in ASCII, where the terminal needs that.
func (p *Printer) spell(s string) string {
	if !p.ASCII {
		return s
	}
	return asciiSpelling().Replace(s)
}

var asciiSpelling = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(
		"…", "...", "·", "-", "•", "*", "–", "-", "—", "--", "−", "-", "×", "x", "≈", "~", "≥", ">=", "≤", "<=",
		"“", `"`, "”", `"`, "‘", "'", "’", "'", "›", ">", "«", "<<", "»", ">>",
		"→", "->", "←", "<-", "↑", "^", "↓", "v", "↳", "->", "▲", "^", "▼", "v",
		"✓", "+", "✗", "x", "⚠", "!", "●", "*", "○", "o", "◐", "~",
		"─", "-", "│", "|", "├", "+", "└", "`", "┌", "+", "┐", "+", "┘", "+", "┤", "+", "┬", "+", "┴", "+", "┼", "+",
		"╭", "+", "╮", "+", "╯", "+", "╰", "+",
		"▁", "_", "▂", ".", "▃", ":", "▄", "-", "▅", "=", "▆", "+", "▇", "*", "█", "#", "░", ".", "▒", ":", "▓", "*",
	)
})
