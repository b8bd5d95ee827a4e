//go:build !unix

package demo

import "io/fs"

// private has nothing to check where each user has a temporary folder.
func private(fs.FileInfo) bool { return true }
