package browse

import (
	"context"
	"strings"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"

	"github.com/agent-history/agent-history/internal/base/plain"
	"github.com/agent-history/agent-history/internal/base/terminal"
	"github.com/agent-history/agent-history/internal/handoff/resume"
)

// A picker is the state of the screen, and a [tea.Model].
type picker struct {
	ctx     context.Context // Bubble Tea passes none to Update
	library *library
	style   terminal.Options

	width, height int
	query         string
	listed        listed // the latest answer, perhaps to an earlier query
	searching     bool
	at            int // the selected row
	preview       briefed
	previewing    bool
	status        string
	waiting       *tea.KeyPressMsg // a key that acts on the answer still to come

	chosen *resume.Command
}

// What the library sends back.
type (
	listed struct {
		query string
		rows  []row
		note  string
		err   error
	}
	briefed struct {
		id, text string
	}
	copied  string
	resumed resume.Command
	failed  struct{ error }
)

// Init implements [tea.Model].
func (p *picker) Init() tea.Cmd { return p.search() }

// Update implements [tea.Model].
func (p *picker) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		p.width, p.height = msg.Width, msg.Height
	case tea.KeyPressMsg:
		p.status, cmd = "", p.press(msg)
	case tea.PasteMsg:
		cmd = p.edit(p.query + plain.Line(msg.Content, maxPaste))
	case listed:
		cmd = p.show(msg)
	case briefed:
		p.preview, p.previewing = msg, false
		cmd = p.loadPreview()
	case copied:
		p.status, cmd = "Copied the brief.", tea.SetClipboard(string(msg))
	case resumed:
		p.chosen, cmd = (*resume.Command)(&msg), tea.Quit
	case failed:
		p.status = msg.Error()
	}
	return p, cmd
}

// maxPaste is more than the words of a query that count.
const maxPaste = 1000

func (p *picker) press(key tea.KeyPressMsg) tea.Cmd {
	switch key.String() {
	case "esc", "ctrl+c", "ctrl+d":
		return tea.Quit
	case "up", "ctrl+p":
		return p.move(-1)
	case "down", "ctrl+n":
		return p.move(1)
	case "pgup":
		return p.move(-p.listHeight())
	case "pgdown":
		return p.move(p.listHeight())
	case "enter", "ctrl+y":
		return p.act(key)
	case "backspace", "ctrl+h":
		_, size := utf8.DecodeLastRuneInString(p.query)
		return p.edit(p.query[:len(p.query)-size])
	case "ctrl+w", "alt+backspace":
		return p.edit(p.query[:strings.LastIndexByte(strings.TrimRight(p.query, " "), ' ')+1])
	case "ctrl+u":
		return p.edit("")
	default:
		return p.edit(p.query + key.Text)
	}
}

func (p *picker) edit(query string) tea.Cmd {
	if query == p.query {
		return nil
	}
	p.query = query
	return p.search()
}

// search runs one query at a time. What is typed meanwhile is searched next.
func (p *picker) search() tea.Cmd {
	if p.searching {
		return nil
	}
	p.searching = true
	answer := listed{query: p.query}
	return func() tea.Msg {
		answer.rows, answer.note, answer.err = p.library.find(p.ctx, answer.query)
		return answer
	}
}

func (p *picker) show(answer listed) tea.Cmd {
	p.listed, p.searching, p.at = answer, false, 0
	if answer.query != p.query {
		return p.search()
	}
	if key := p.waiting; key != nil {
		p.waiting = nil
		return tea.Batch(p.act(*key), p.loadPreview())
	}
	return p.loadPreview()
}

func (p *picker) move(by int) tea.Cmd {
	p.at = max(min(p.at+by, len(p.listed.rows)-1), 0)
	return p.loadPreview()
}

func (p *picker) selected() (row, bool) {
	if p.at < len(p.listed.rows) {
		return p.listed.rows[p.at], true
	}
	return row{}, false
}

func (p *picker) loadPreview() tea.Cmd {
	r, ok := p.selected()
	if !ok || p.previewing || p.preview.id == r.ID {
		return nil
	}
	p.previewing = true
	return func() tea.Msg {
		text, err := p.library.brief(p.ctx, r)
		if err != nil {
			text = err.Error()
		}
		return briefed{r.ID, text}
	}
}

// act resumes the selected session, or copies its brief. Typed quickly after a
// query, the key means that query's first result, and waits for it.
func (p *picker) act(key tea.KeyPressMsg) tea.Cmd {
	r, ok := p.selected()
	switch {
	case p.searching:
		p.waiting = &key
		return nil
	case !ok:
		return nil
	case key.String() == "enter":
		return func() tea.Msg {
			command, err := p.library.resume(p.ctx, r)
			if err != nil {
				return failed{err}
			}
			return resumed(command)
		}
	}
	return func() tea.Msg {
		text, err := p.library.brief(p.ctx, r)
		if err != nil {
			return failed{err}
		}
		copyLocally(p.ctx, p.library.app.Env, text)
		return copied(text)
	}
}
