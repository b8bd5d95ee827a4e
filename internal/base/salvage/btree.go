package salvage

import (
	"encoding/binary"
	"errors"
	"io"
	"os"
)

// This file knows just enough of https://sqlite.org/fileformat.html to tell where
// the b-trees of a file begin and what their rows look like. SQLite reads the rows.
//
//	page  kind(1) ·· cells(2) ··· [last child(4)] offsets of the cells(2 each)
//	cell  interior: child(4) ...      leaf: length, [rowid,] header length, types ...

// The kinds of page.
const (
	indexInterior = 2
	tableInterior = 5
	indexLeaf     = 10
	tableLeaf     = 13
)

// A storageClass is the type of a stored value, as a schema names it.
type storageClass string

const (
	null    storageClass = "NULL"
	integer storageClass = "INTEGER"
	float   storageClass = "REAL"
	text    storageClass = "TEXT"
	blob    storageClass = "BLOB"
)

// A tree is a b-tree that has rows.
type tree struct {
	root      int
	hasRowids bool
	sample    [][]storageClass // the rows of one leaf
}

// findTrees returns the trees of a file by their first page: one that no other
// leads to.
func findTrees(path string, pageSize int) ([]tree, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	file := pageFile{f, pageSize}
	last := int(info.Size()) / pageSize
	isChild := make(map[int]bool)
	for n := 2; n <= last; n++ {
		for _, child := range file.page(n).children() {
			isChild[child] = true
		}
	}
	var trees []tree
	for n := 2; n <= last; n++ {
		if isChild[n] {
			continue
		}
		if leaf := file.firstLeaf(n, make(map[int]bool)); leaf != nil {
			trees = append(trees, tree{root: n, hasRowids: leaf[0] == tableLeaf, sample: leaf.rows()})
		}
	}
	return trees, nil
}

type pageFile struct {
	io.ReaderAt
	pageSize int
}

// page returns page n, with zeros for what cannot be read.
func (f pageFile) page(n int) page {
	p := make(page, f.pageSize)
	if _, err := f.ReadAt(p, int64(n-1)*int64(f.pageSize)); err != nil && !errors.Is(err, io.EOF) {
		clear(p)
	}
	return p
}

// firstLeaf returns the first page from n down that has rows, or nil.
func (f pageFile) firstLeaf(n int, seen map[int]bool) page {
	if seen[n] {
		return nil // damage can make a circle
	}
	seen[n] = true
	p := f.page(n)
	if len(p.rows()) > 0 {
		return p
	}
	for _, child := range p.children() {
		if leaf := f.firstLeaf(child, seen); leaf != nil {
			return leaf
		}
	}
	return nil
}

type page []byte

// cells returns the page from each of its cells on, given the length of its header.
func (p page) cells(header int) (cells [][]byte) {
	const smallestCell = 4
	count := min(int(binary.BigEndian.Uint16(p[3:])), (len(p)-header)/2)
	for i := range count {
		if offset := int(binary.BigEndian.Uint16(p[header+2*i:])); offset+smallestCell <= len(p) {
			cells = append(cells, p[offset:])
		}
	}
	return cells
}

func (p page) children() (children []int) {
	if p[0] != tableInterior && p[0] != indexInterior {
		return nil
	}
	for _, cell := range append(p.cells(12), p[8:]) {
		children = append(children, int(binary.BigEndian.Uint32(cell)))
	}
	return children
}

func (p page) rows() (rows [][]storageClass) {
	if p[0] != tableLeaf && p[0] != indexLeaf {
		return nil
	}
	for _, cell := range p.cells(8) {
		_, record := cutVarint(cell)
		if p[0] == tableLeaf {
			_, record = cutVarint(record)
		}
		length, _ := cutVarint(record)
		_, types := cutVarint(record[:min(length, uint64(len(record)))])
		var row []storageClass
		for len(types) > 0 {
			var serial uint64
			serial, types = cutVarint(types)
			row = append(row, classOf(serial))
		}
		rows = append(rows, row)
	}
	return rows
}

func classOf(serialType uint64) storageClass {
	switch {
	case serialType == 0:
		return null
	case serialType == 7:
		return float
	case serialType < 12:
		return integer
	case serialType%2 == 0:
		return blob
	}
	return text
}

// cutVarint reads SQLite's kind of varint, whose highest bits come first.
func cutVarint(b []byte) (n uint64, rest []byte) {
	const longest = 9
	for i, c := range b {
		if i == longest-1 {
			return n<<8 | uint64(c), b[longest:]
		}
		n = n<<7 | uint64(c&0x7f)
		if c < 0x80 {
			return n, b[i+1:]
		}
	}
	return n, nil
}
