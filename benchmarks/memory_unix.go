//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
)

// peakMemory has a floor on Linux, where a process inherits the peak of the one
// that started it: this program's, some 15 MB after [forgetPeak].
func peakMemory(state *os.ProcessState) int64 {
	usage, ok := state.SysUsage().(*syscall.Rusage)
	if !ok {
		return 0
	}
	peak := int64(usage.Maxrss) //nolint:unconvert // 32 bits on some systems
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak << 10
}
