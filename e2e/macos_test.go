package e2e

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// A listedPackage is one of the objects that `go list -json` prints.
type listedPackage struct {
	ImportPath, Dir   string
	GoFiles, CgoFiles []string
	ImportMap         map[string]string
	DepOnly           bool

	checked map[string]*types.Package
}

func (p listedPackage) Import(path string) (*types.Package, error) {
	if vendored, ok := p.ImportMap[path]; ok {
		path = vendored
	}
	return p.checked[path], nil
}

// `GOOS=darwin go vet` needs Apple's C compiler, for SQLite. So this checks the
// files that a Mac would build from their source, and takes the C part on trust.
func TestTypeCheckForMacOS(t *testing.T) {
	t.Parallel()
	list := exec.CommandContext(t.Context(), "go", "list", "-tags=fts5", "-deps",
		"-json=ImportPath,Dir,GoFiles,CgoFiles,ImportMap,DepOnly", "../...")
	list.Env, list.Stderr = append(os.Environ(), "GOOS=darwin", "GOARCH=arm64", "CGO_ENABLED=1"), t.Output()
	listing, err := list.Output()
	check(t, err)

	positions, checked := token.NewFileSet(), map[string]*types.Package{}
	for packages := json.NewDecoder(bytes.NewReader(listing)); packages.More(); { // each comes after those that it imports
		p := listedPackage{checked: checked}
		check(t, packages.Decode(&p))
		var files []*ast.File
		for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
			file, err := parser.ParseFile(positions, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
			check(t, err)
			files = append(files, file)
		}
		config := types.Config{Importer: p, FakeImportC: true, IgnoreFuncBodies: p.DepOnly, Error: func(err error) {
			if !p.DepOnly {
				t.Error(err)
			}
		}}
		checked[p.ImportPath], _ = config.Check(p.ImportPath, positions, files, nil) // Error has heard of each one
		checked["unsafe"] = types.Unsafe
	}
}
