package redact

import "strings"

// columnKeywords end the headings of columns of secrets.
const columnKeywords = "password|passwd|secret|token|key"

// maxRow bounds a row of a table.
const maxRow = 1 << 10

// column finds the cells under a heading that ends in the keyword, in a table
// whose cells are parted by a sign, or in SQL's INSERT.
func column(s string, keyword span) []span {
	after := peek(s, keyword.end, quote|space)
	if !oneOf(at(s, after), "|,\t;)\r\n\xe2") {
		return nil
	}
	n, ok := nameAround(s, keyword)
	if !ok {
		return nil
	}
	before := peekBack(s, n.start, quote|space|word) - 1
	if !oneOf(at(s, before), "|,\t;(\n\x82") || n.rank() < likely {
		return nil
	}
	if secrets := inserted(s, n); secrets != nil {
		return secrets
	}
	start := max(0, n.start-maxRow)
	start += strings.LastIndexByte(s[start:n.start], '\n') + 1
	heading := lineAt(s, start)
	for _, sign := range [...]string{"|", "│", "\t", ",", ";"} {
		if strings.Contains(heading, sign) && !strings.ContainsAny(heading, "(){}=:") {
			t := table{name: n, sign: sign, signs: strings.Count(heading, sign), column: strings.Count(s[start:n.start], sign)}
			return t.cells(s, start+len(heading)+1)
		}
	}
	return nil
}

// lineAt returns the line that starts at s[i], as far as maxRow.
func lineAt(s string, i int) string {
	line, _, _ := strings.Cut(s[i:min(len(s), i+maxRow)], "\n")
	return line
}

// A table is what a heading says of the rows under it.
type table struct {
	name   name
	sign   string
	signs  int // in each row
	column int
}

func (t table) cells(s string, i int) (secrets []span) {
	var row string
	for ; i < len(s); i += len(row) + 1 {
		if row = lineAt(s, i); row != "" && !has(row, alnum) { // a rule
			continue
		}
		if strings.Count(row, t.sign) != t.signs {
			break
		}
		start, column := i, 0
		for cell := range strings.SplitSeq(row, t.sign) {
			const around = " \r`\"'"
			text := strings.Trim(cell, around)
			if hasSuffixFold(text, t.name.keyword) { // the next heading
				return secrets
			}
			if column == t.column && t.name.holds(text, "") {
				from := start + len(cell) - len(strings.TrimLeft(cell, around))
				secrets = append(secrets, span{from, from + len(text)})
			}
			start, column = start+len(cell)+len(t.sign), column+1
		}
	}
	return secrets
}

// holds reports whether a cell in the name's column is a secret.
func (n name) holds(cell, quote string) bool {
	p := pair{name: n, syntax: adjacent, value: cell[:min(len(cell), window)], quote: quote, last: true}
	if quote != "" {
		p.syntax = code
	}
	return !p.tooShort() && p.isSecret(p.name.rank())
}

// inserted finds the values of a column in "(user, password) VALUES ('a', 'VALUE'), …".
func inserted(s string, n name) (secrets []span) {
	const list = word | quote | blank | comma
	opening, closing := peekBack(s, n.start, list)-1, peek(s, n.end, list)
	if at(s, opening) != '(' || at(s, closing) != ')' {
		return nil
	}
	i := peek(s, closing+1, blank|stop)
	if !hasPrefixFold(s[i:], "values") {
		return nil
	}
	wanted, column, depth := strings.Count(s[opening:n.start], ","), 0, 0
	for i += len("values"); i < len(s); i++ {
		switch c := s[i]; {
		case c == '\'':
			value := span{i + 1, quotedEnd(s, i+1, "'")}
			if hasPrefixFold(strings.TrimLeft(value.in(s), " "), "values") || at(s, value.end) != '\'' {
				return secrets
			}
			if column == wanted && depth == 1 && n.holds(value.in(s), "'") {
				secrets = append(secrets, value)
			}
			i = value.end
		case c == '(':
			depth++
		case c == ')':
			if depth--; depth == 0 {
				column = 0
			}
		case c == ',' && depth == 1:
			column++
		case depth <= 0 && !is(c, blank|stop|comma), hasPrefixFold(s[i:], "values"):
			return secrets
		}
	}
	return secrets
}
