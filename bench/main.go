//go:build unix

// Command bench times the programs in bin/ as whole processes, interleaved with what they are compared to,
// and prints ratios of medians. Arguments choose sections: hook, clients, real, code, audit, scale, file, doctor, setup, size, reads,
// journal, dashboard, joined, sync, team, activity.
// BENCH_BIN names another folder of programs, and BENCH_SLOWEST=1 lists each tuned call of the real work.
package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
)

var sections = []struct {
	name string
	run  func(*bench)
}{
	{"hook", hookCalls}, // first, since a child's peak memory counts this process's, which is still small
	{"clients", hookInEachClient},
	{"real", realWork},
	{"code", ownCode},
	{"audit", auditTranscripts},
	{"scale", hookAtScale},
	{"scale", hookInAGrowingMonorepo},
	{"file", hookWithProjectFile},
	{"doctor", doctorAtScale},
	{"setup", setUpAtScale},
	{"size", hookOnLargeInputs},
	{"reads", reads},
	{"journal", journalPages},
	{"dashboard", dashboardPages},
	{"joined", withPostgres(hookOnAJoinedMachine)},
	{"sync", withPostgres(syncAtScale)},
	{"team", withPostgres(teamOfAThousand)},
	{"activity", withPostgres(teamActivity)},
}

type bench struct {
	bin, scratch string
	missed       int
}

func main() {
	// Under a folder with "relaybay" in its name, the guard would check every argument for being a file of its own.
	b := &bench{scratch: must(os.MkdirTemp("", "bench"))}
	defer os.RemoveAll(b.scratch)
	built := filepath.Join(b.scratch, "built")
	build := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w", "-o", built+"/", "./bench/floor")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	check(build.Run())
	// How a program's file was written changes what it costs to start, so all are copied into place alike.
	b.bin = filepath.Join(b.scratch, "bin")
	check(os.CopyFS(b.bin, os.DirFS(cmp.Or(os.Getenv("BENCH_BIN"), "bin"))))
	check(os.CopyFS(b.bin, os.DirFS(built)))
	syscall.Sync()

	fmt.Printf("%-74s %10s %10s %8s  %s\n", "work", "median", "against", "ratio", "target")
	for _, section := range sections {
		if len(os.Args) == 1 || slices.Contains(os.Args[1:], section.name) {
			section.run(b)
		}
	}
	fmt.Printf("targets missed: %d\n", b.missed)
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
