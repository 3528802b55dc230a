//go:build unix

package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// work is something to time, and the most that it may cost against the base of its comparison.
type work struct {
	name   string
	target float64
	run    func() time.Duration
}

// compare runs the base and each piece of work in turn, round after round, so that all meet the same machine.
func (b *bench) compare(rounds int, base func() time.Duration, works ...work) {
	works = append(works, work{run: base})
	times := make([][]time.Duration, len(works))
	for round := -min(rounds, 3); round < rounds; round++ { // the first rounds only warm the caches
		for _, i := range rand.Perm(len(works)) { // nothing always runs after the same thing
			if took := works[i].run(); round >= 0 {
				times[i] = append(times[i], took)
			}
		}
	}
	against := median(times[len(works)-1])
	for i, w := range works[:len(works)-1] {
		took := median(times[i])
		ratio := float64(took) / float64(against)
		b.row(
			w.name,
			milliseconds(took),
			milliseconds(against),
			fmt.Sprintf("%.2fx", ratio),
			fmt.Sprintf("%gx", w.target),
			ratio <= w.target,
		)
	}
}

func (b *bench) row(name, value, against, ratio, target string, met bool) {
	if !met {
		b.missed++
		target += "  MISSED"
	}
	fmt.Printf("%-74s %10s %10s %8s  %s\n", name, value, against, ratio, target)
}

func median[T cmp.Ordered](values []T) T {
	slices.Sort(values)
	return values[len(values)/2]
}

// peakMegabytes gives the most memory that a process which has ended held.
func peakMegabytes(cmd *exec.Cmd) float64 {
	megabytes := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" { // there it is in bytes
		megabytes /= 1024
	}
	return megabytes
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }
