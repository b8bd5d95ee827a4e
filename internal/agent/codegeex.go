package agent

func codeGeeX() *Agent {
	return &Agent{
		Name: "codegeex", Title: "CodeGeeX", Home: "~/.codegeex",
		Marks: []Place{"~/.vscode/extensions/aminer.codegeex-*"},
	}
}
