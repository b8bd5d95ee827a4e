// Package markup turns text from history into HTML in which it stays text:
// nothing that it holds can run, load anything, or end the element around it.
package markup

import (
	"bytes"
	"html"
	"html/template"
	"io"
	"net/url"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer"
	htmlrenderer "github.com/yuin/goldmark/v2/renderer/html"
	"github.com/yuin/goldmark/v2/util"
)

// longestMarkdown is well above any plan or summary. What is longer is a pasted
// log, and parsing some texts takes quadratic time.
const longestMarkdown = 48 << 10

// Markdown renders a message. HTML in it is shown as it was typed, an image
// becomes a link, and only links to the web are kept.
func Markdown(text string) template.HTML {
	var out bytes.Buffer
	if source := []byte(text); len(text) > longestMarkdown || toHTML().Render(&out, source, commonMark().Parse(source)) != nil {
		return template.HTML("<pre>" + html.EscapeString(text) + "</pre>")
	}
	return template.HTML(out.String())
}

// commonMark has CommonMark's parsers less the two for HTML, which would drop it
// where we want it shown.
var commonMark = sync.OnceValue(func() parser.Parser {
	return parser.New(
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(inOrder(
			parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(), parser.NewListParser(), parser.NewListItemParser(),
			parser.NewCodeBlockParser(), parser.NewATXHeadingParser(), parser.NewFencedCodeBlockParser(),
			parser.NewBlockquoteParser(), parser.NewParagraphParser())...),
		parser.WithInlineParsers(inOrder(
			parser.NewCodeSpanParser(), parser.NewLinkParser(), parser.NewAutoLinkParser(), parser.NewEmphasisParser())...),
		parser.WithExtensions(extension.NewTableParser(), extension.NewStrikethroughParser(), extension.NewLinkifyParser()),
	)
})

func inOrder[T any](values ...T) []util.PrioritizedValue[T] {
	list := make([]util.PrioritizedValue[T], len(values))
	for i, value := range values {
		list[i] = util.Prioritized(value, 100*(i+1))
	}
	return list
}

var toHTML = sync.OnceValue(func() htmlrenderer.Renderer {
	return htmlrenderer.New(htmlrenderer.WithHardWraps(), htmlrenderer.WithExtensions(
		extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
		extension.NewStrikethroughHTMLRenderer(),
		ownNodes{},
	))
})

// ownNodes renders the nodes that could reach outside the page, and code.
type ownNodes struct{}

func (ownNodes) RendererOptions(*htmlrenderer.Config) []htmlrenderer.Option {
	return []htmlrenderer.Option{
		render(ast.KindLink, func(source []byte, n *ast.Link) (string, string) { return link(n.Destination.Value(source)) }),
		render(ast.KindImage, func(source []byte, n *ast.Image) (string, string) {
			opening, closing := link(n.Destination.Value(source))
			return opening + "[image: ", "]" + closing
		}),
		render(ast.KindAutoLink, func(source []byte, n *ast.AutoLink) (string, string) {
			opening, closing := link(n.Destination.Value(source))
			return opening + html.EscapeString(n.Label.Value(source)), closing
		}),
		render(ast.KindCodeBlock, func(source []byte, n *ast.CodeBlock) (string, string) {
			language, _ := n.Language(source)
			return "<pre>" + string(Code(language, n.Value.Str(source))), "</pre>\n"
		}),
	}
}

// render has the nodes of one kind written as the HTML that goes around their children.
func render[N ast.Node](kind ast.NodeKind, around func(source []byte, n N) (opening, closing string)) htmlrenderer.Option {
	return htmlrenderer.WithNodeRenderer(kind, htmlrenderer.NodeRendererFunc(
		func(w io.Writer, source []byte, n ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
			if !entering && !n.HasChildren() {
				return ast.WalkContinue, nil
			}
			text, closing := around(source, n.(N))
			if !n.HasChildren() {
				text += closing // at once, so that code is highlighted only once
			} else if !entering {
				text = closing
			}
			_, err := io.WriteString(w, text)
			return ast.WalkContinue, err
		}))
}

// link returns the tags around a link's text. A path, which is what agents
// mostly link to, would lead nowhere: it is shown on hover.
func link(destination string) (opening, closing string) {
	address := html.EscapeString(destination)
	if u, err := url.Parse(destination); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return `<span class="nowhere" title="` + address + `">`, "</span>"
	}
	return `<a href="` + address + `" rel="noreferrer noopener" target="_blank">`, "</a>"
}

// Fenced returns text as a Markdown code block that it cannot close.
func Fenced(language, text string) string {
	fence := strings.Repeat("`", max(3, longestRun(text, '`')+1))
	return fence + language + "\n" + strings.TrimRight(text, "\n") + "\n" + fence + "\n"
}

func longestRun(text string, c byte) (longest int) {
	run := 0
	for i := range len(text) {
		if run++; text[i] != c {
			run = 0
		}
		longest = max(longest, run)
	}
	return longest
}
