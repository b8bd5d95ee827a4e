package document

import (
	"bufio"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/agent-history/agent-history/internal/render/markup"
	"github.com/agent-history/agent-history/model"
)

// WriteMarkdown writes the conversation as quotations, with the rest folded
// between them.
func (d *Document) WriteMarkdown(w io.Writer) error {
	out, s := bufio.NewWriter(w), &d.Page.Session
	facts := append([]string{strings.TrimSpace(string(s.Source) + " " + s.ID), s.Project}, d.Facts()...)
	fmt.Fprintf(out, "# %s\n\n%s\n", markup.Literal(d.Title()), markup.Literal(strings.Join(facts, " · ")))
	for _, e := range d.entries() {
		if e.Opens {
			fmt.Fprintf(out, "\n## Subagent %s\n", markup.Literal(e.Subagent))
		}
		fmt.Fprintf(out, "\n%s\n", e.heading())
		switch body := e.markdownBody(); {
		case e.typed():
			fmt.Fprint(out, "\n", markup.QuotedVerbatim(e.text()))
		case e.Spoken():
			fmt.Fprint(out, "\n", markup.Quoted(e.text()))
		case body != "" && e.Unfolded():
			fmt.Fprint(out, "\n", body)
		case body != "":
			fmt.Fprint(out, "\n<details>\n\n", body, "\n</details>\n")
		}
	}
	return out.Flush()
}

func (e entry) heading() string {
	parts := []string{fmt.Sprintf("**[m%d] %s**", e.Message, markup.Literal(e.Label()))}
	remarks := []string{e.Clock}
	if !e.Spoken() {
		remarks = []string{e.Subject(), e.Ending(), e.Clock}
	}
	for _, remark := range remarks {
		if remark != "" {
			parts = append(parts, markup.Literal(remark))
		}
	}
	return strings.Join(parts, " · ")
}

func (e entry) markdownBody() string {
	language := strings.TrimPrefix(path.Ext("."+e.language()), ".")
	if e.Action == model.Edit {
		language = "diff"
	} else if strings.Trim(language, "abcdefghijklmnopqrstuvwxyz") != "" || strings.ContainsAny(language, "`\n") {
		language = ""
	}
	var todos []string
	for _, todo := range e.Todos {
		todos = append(todos, box(todo.Status)+" "+todoText(todo))
	}
	var blocks []string
	for _, block := range [][2]string{{"sh", e.command()}, {language, e.input()}, {"", strings.Join(todos, "\n")}, {"", e.Output()}} {
		if block[1] != "" {
			blocks = append(blocks, markup.Fenced(block[0], block[1]))
		}
	}
	return strings.Join(blocks, "\n")
}
