package markup

import "strings"

// A syntax is what the highlighter knows of a family of languages.
type syntax struct {
	comment  string // starts one that runs to the end of the line
	blocks   bool   // it has /* these */ too
	quotes   string
	bare     bool   // most words are unquoted text, and digits in them no numbers
	keywords string // each between spaces
}

// syntaxOf takes a language's name or a path, and returns nil for what it does not know.
func syntaxOf(language string) *syntax {
	const sql = " select from where and or not null as on join left inner group by order limit insert into values update set delete " +
		"create alter drop table index primary key references with having union case when then else end begin commit "
	switch strings.ToLower(language[strings.LastIndexAny(language, `./\`)+1:]) {
	case "go", "golang":
		return &syntax{comment: "//", blocks: true, quotes: "\"'`", keywords: " break case chan const continue default defer else fallthrough " +
			"false for func go goto if import interface iota map nil package range return select struct switch true type var "}
	case "js", "jsx", "mjs", "cjs", "javascript", "ts", "tsx", "typescript":
		return &syntax{comment: "//", blocks: true, quotes: "\"'`", keywords: " as async await break case catch class const continue default " +
			"else enum export extends false finally for from function if implements import in instanceof interface let new null of " +
			"return static switch this throw true try type typeof undefined var void while yield "}
	case "rs", "rust":
		return &syntax{comment: "//", blocks: true, quotes: `"`, keywords: " as async await break const continue crate dyn else enum false fn " +
			"for if impl in let loop match mod move mut pub ref return self Self static struct trait true type unsafe use where while "}
	case "c", "h", "cc", "cpp", "hpp", "c++", "cs", "csharp", "java", "kt", "kotlin", "swift", "scala", "dart", "php", "zig", "proto":
		return &syntax{comment: "//", blocks: true, quotes: `"'`, keywords: " break case catch class const continue default do else enum " +
			"extends false final for fun func function if import include interface let namespace new null nullptr override package " +
			"private protected public return static struct switch this throw true try typedef using val var void while "}
	case "py", "python", "rb", "ruby", "ex", "exs", "elixir":
		return &syntax{comment: "#", quotes: `"'`, keywords: " and as assert async await begin break class continue def do elif else elsif " +
			"end except False false finally for from if import in is lambda module nil None not or pass raise rescue return True true " +
			"try unless while with yield "}
	case "sh", "bash", "zsh", "shell", "console", "makefile", "dockerfile":
		return &syntax{comment: "#", quotes: `"'`, bare: true, keywords: " case do done elif else esac export fi for function if then until while "}
	case "yaml", "yml", "toml", "ini", "tf", "hcl":
		return &syntax{comment: "#", quotes: `"'`, bare: true, keywords: " false null true "}
	case "json", "jsonc", "jsonl":
		return &syntax{comment: "//", quotes: `"`, keywords: " false null true "}
	case "css", "scss":
		return &syntax{blocks: true, quotes: `"'`}
	case "sql":
		return &syntax{comment: "--", blocks: true, quotes: "'", keywords: sql + strings.ToUpper(sql)}
	}
	return nil
}
