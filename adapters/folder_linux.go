package adapters

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// An openFolder looks up the paths below it from itself, and not from the root.
// Every command walks all histories, and most of that is the kernel following
// the same long paths.
type openFolder struct {
	fd     int
	prefix string // its path and a slash
	buffer []byte // for listing; the folders of one walk share it
}

func workingFolder() openFolder { return openFolder{fd: unix.AT_FDCWD, buffer: make([]byte, 8<<10)} }

func (f openFolder) open(path string) (openFolder, error) { return f.openAt(path, 0) }

func (f openFolder) openUnlinked(path string) (openFolder, error) {
	return f.openAt(path, unix.O_NOFOLLOW)
}

func (f openFolder) openAt(path string, flags int) (openFolder, error) {
	for {
		fd, err := unix.Openat(f.fd, path[len(f.prefix):], unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC|flags, 0)
		if !errors.Is(err, unix.EINTR) {
			return openFolder{fd: fd, prefix: path + "/", buffer: f.buffer}, err
		}
	}
}

func (f openFolder) close() { _ = unix.Close(f.fd) } // nothing was written

func (f openFolder) stat(path string) (fs.FileInfo, error) { return f.statAt(path, 0) }

func (f openFolder) statAt(path string, flags int) (fs.FileInfo, error) {
	var st unix.Stat_t
	for {
		switch err := unix.Fstatat(f.fd, path[len(f.prefix):], &st, flags); {
		case err == nil:
			return &fileInfo{path: path, size: st.Size, modified: st.Mtim, mode: st.Mode, inode: inode(st.Ino)}, nil
		case !errors.Is(err, unix.EINTR):
			return nil, err
		}
	}
}

// entries lists the folder in order of name, as far as it can be read.
func (f openFolder) entries() (entries []entry, err error) {
	for ended := false; !ended && err == nil; {
		var n int
		if n, err = unix.Getdents(f.fd, f.buffer); err == nil {
			entries, ended, err = f.appendEntries(entries, f.buffer[:n])
		} else if errors.Is(err, unix.EINTR) {
			err = nil
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.name, b.name) })
	return entries, err
}

// appendEntries decodes the records of getdents64(2). The folder has ended if there are
// none or if, as on ext4, the last one points to the greatest offset there is.
func (f openFolder) appendEntries(entries []entry, records []byte) (_ []entry, ended bool, _ error) {
	const nextAt, lengthAt, typeAt, nameAt = 8, 16, 18, 19
	const usualRecord = 64 // bytes, for a file that is named by a UUID
	entries, ended = slices.Grow(entries, len(records)/usualRecord), len(records) == 0
	for len(records) > 0 {
		record := records[:binary.NativeEndian.Uint16(records[lengthAt:])]
		records = records[len(record):]
		ended = binary.NativeEndian.Uint64(record[nextAt:]) == math.MaxInt64
		name, _, _ := bytes.Cut(record[nameAt:], []byte{0})
		switch kind := record[typeAt]; {
		case string(name) == ".", string(name) == "..":
		case kind != unix.DT_UNKNOWN:
			entries = append(entries, entry{name: string(name), folder: kind == unix.DT_DIR, link: kind == unix.DT_LNK})
		default: // some file systems do not tell
			if info, err := f.statAt(f.prefix+string(name), unix.AT_SYMLINK_NOFOLLOW); err == nil {
				entries = append(entries, entryOf(string(name), info.Mode()))
			} else if !errors.Is(err, fs.ErrNotExist) {
				return entries, true, err
			}
		}
	}
	return entries, ended, nil
}

// A fileInfo is as much of a file's status as a listing needs.
type fileInfo struct {
	path     string
	size     int64
	modified unix.Timespec
	mode     uint32
	inode    inode
}

func (i *fileInfo) Name() string       { return filepath.Base(i.path) }
func (i *fileInfo) Size() int64        { return i.size }
func (i *fileInfo) ModTime() time.Time { return time.Unix(i.modified.Unix()) }
func (i *fileInfo) IsDir() bool        { return i.Mode().IsDir() }
func (i *fileInfo) Sys() any           { return &i.inode }

func (i *fileInfo) Mode() fs.FileMode {
	permissions := fs.FileMode(i.mode).Perm()
	switch i.mode & unix.S_IFMT {
	case unix.S_IFREG:
		return permissions
	case unix.S_IFDIR:
		return permissions | fs.ModeDir
	case unix.S_IFLNK:
		return permissions | fs.ModeSymlink
	}
	return permissions | fs.ModeIrregular
}
