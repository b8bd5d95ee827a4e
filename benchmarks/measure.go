package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"
)

// A sample is the cost of one run.
type sample struct {
	cpu  time.Duration // user and system, on all cores
	wall time.Duration
	peak int64 // resident memory, in bytes; 0 where the system does not say
}

// measure runs cmd to its end.
func measure(cmd *exec.Cmd) (sample, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	start := time.Now()
	err := cmd.Run()
	s := cost(cmd)
	s.wall = time.Since(start)
	if err != nil {
		err = fmt.Errorf("%s %s: %w: %s", filepath.Base(cmd.Path), strings.Join(cmd.Args[1:], " "), err, bytes.TrimSpace(stderr.Bytes()))
	}
	return s, err
}

// cost returns the CPU time and memory of a process that has ended.
func cost(cmd *exec.Cmd) sample {
	state := cmd.ProcessState
	if state == nil {
		return sample{}
	}
	return sample{cpu: state.UserTime() + state.SystemTime(), peak: peakMemory(state)}
}

// median takes n samples, and returns their [medianOf].
func median(n int, take func() (sample, error)) (_ sample, err error) {
	samples := make([]sample, n)
	for i := range samples {
		if samples[i], err = take(); err != nil {
			return sample{}, err
		}
	}
	return medianOf(samples), nil
}

// medianOf returns the median of each figure by itself.
func medianOf(samples []sample) sample {
	if len(samples) == 0 {
		return sample{}
	}
	var cpu, wall []time.Duration
	var peak []int64
	for _, s := range samples {
		cpu, wall, peak = append(cpu, s.cpu), append(wall, s.wall), append(peak, s.peak)
	}
	return sample{cpu: middle(cpu), wall: middle(wall), peak: middle(peak)}
}

// warmMedian is median, after one sample that fills the caches.
func warmMedian(n int, take func() (sample, error)) (sample, error) {
	if _, err := take(); err != nil {
		return sample{}, err
	}
	return median(n, take)
}

func middle[T ~int64](values []T) T {
	slices.Sort(values)
	n := len(values)
	return (values[(n-1)/2] + values[n/2]) / 2
}

// forgetPeak keeps the memory that writing a history took out of later figures.
func forgetPeak() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // only Linux has the file, or the need
}
