//go:build !unix

package project

import "io/fs"

// inode has no answer here: a folder's id cannot be had without opening it.
func inode(fs.FileInfo) uint64 { return 0 }
