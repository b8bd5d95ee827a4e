package web

import (
	"context"
	"fmt"
	"html/template"
	"net/http"
	"strings"

	"github.com/agent-history/agent-history/graph"
	"github.com/agent-history/agent-history/internal/app"
	"github.com/agent-history/agent-history/internal/render/markup"
)

// pageLines is as much of a file as one page shows.
const pageLines = 500

// A filePage is a file with the session behind each line.
type filePage struct {
	Blame *graph.Blamed // of the whole file
	Lines *graph.Blamed // of this page's lines; nil if the text is not known
	Note  string        // where the text is from, or why there is none
	Runs  []run
	Pager pager
}

// A run is some neighbouring lines that one edit wrote, or that none on record did.
type run struct {
	Author *graph.Author
	Change *graph.Change
	// Brief leaves out the reason, which an earlier run has given and this one has no room for.
	Brief   bool
	Date    string
	First   int
	Numbers string
	Code    template.HTML
}

func loadFile(v *view) {
	path := v.Query.Get("path")
	page := &filePage{Blame: v.blame(path)}
	v.Title, v.Data = path, page
	// The app is no browser of files: it opens only those that a session changed.
	if v.Problem != nil || page.Blame.Sessions == 0 {
		return
	}
	first := (max(v.number("page", 1), 1)-1)*pageLines + 1
	span := fmt.Sprintf("%s:%d-%d", path, first, first+pageLines-1)
	lines := read(v, func(ctx context.Context, a *app.App) (graph.Blamed, error) {
		project := strings.TrimSpace(v.Query.Get("project"))
		ix, filter, err := a.Filter(ctx, nil, project)
		if err != nil {
			return graph.Blamed{}, err
		}
		return a.Blame(ctx, ix, project, graph.BlameRequest{Path: span, Filter: filter, LinesOnly: true})
	})
	switch {
	case v.Problem != nil && v.Problem.status == http.StatusBadRequest: // it is a folder, empty or huge
		page.Note, v.Problem = "Its lines are not shown: "+v.Problem.Error, nil
	case v.Problem != nil:
	case lines.Text == nil:
		page.Note = "The file is not on this machine, and the edits on record don't give all its lines."
	default:
		if lines.Replayed {
			page.Note = "The file is not on this machine. This is what the edits on record left of it."
		}
		page.Lines, page.Pager = lines, v.pager(len(lines.Text), pageLines)
		page.Runs = v.runs(lines, v.masked(lines.Text), page.Pager.First, page.Pager.Last)
	}
}

// masked also hides the secrets that take several lines, and keeps the lines' numbers.
func (v *view) masked(lines []string) []string {
	kept := map[string]bool{}
	for line := range strings.SplitSeq(v.site.app.Scrub(strings.Join(lines, "\n")), "\n") {
		kept[line] = true
	}
	shown := make([]string, len(lines))
	for i, line := range lines {
		if shown[i] = v.site.app.Scrub(line); !kept[shown[i]] {
			shown[i] = "[masked]"
		}
	}
	return shown
}

func (v *view) runs(blamed *graph.Blamed, text []string, first, last int) []run {
	const reasonLines = 5
	credit := map[int]run{}
	for i := range blamed.Results {
		author := &blamed.Results[i]
		for j := range author.Changes {
			change := &author.Changes[j]
			for _, span := range change.Lines {
				for n := span.From; n <= span.To; n++ {
					if credit[n].Change == nil || !change.Moved { // who wrote a line says more than who moved it
						credit[n] = run{Author: author, Change: change, Date: v.Format.Date(change.Time)}
					}
				}
			}
		}
	}
	var runs []run
	told := map[*graph.Change]bool{}
	for n := first; n <= last; {
		r := credit[n]
		r.First = n
		var numbers, code strings.Builder
		for ; n <= last && (credit[n].Change == r.Change || strings.TrimSpace(text[n-1]) == ""); n++ {
			fmt.Fprintln(&numbers, n)
			fmt.Fprintln(&code, text[n-1])
		}
		r.Numbers, r.Code = numbers.String(), markup.Code(blamed.Path, code.String())
		r.Brief, told[r.Change] = told[r.Change] && n-r.First < reasonLines, true
		runs = append(runs, r)
	}
	return runs
}
