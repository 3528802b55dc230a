package team

import (
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"relaybay/internal/testkit"
)

// syncProcess finds the sync process that works in a machine's own throwaway home, or gives nil.
func syncProcess(l *testkit.Laptop) *os.Process {
	if runtime.GOOS != "linux" {
		l.T.Skip("the sync process is found through /proc")
	}
	folders, _ := filepath.Glob("/proc/[0-9]*")
	for _, folder := range folders {
		if dir, _ := os.Readlink(folder + "/cwd"); dir != l.Data {
			continue
		}
		if command, _ := os.ReadFile(folder + "/cmdline"); strings.Contains(string(command), "sync\x00--follow") {
			pid, _ := strconv.Atoi(filepath.Base(folder))
			process, _ := os.FindProcess(pid)
			return process
		}
	}
	return nil
}

// killSync ends a machine's sync process as a crash would.
func killSync(l *testkit.Laptop) {
	l.T.Helper()
	testkit.Eventually(l.T, "the sync process is gone", func() bool {
		process := syncProcess(l)
		if process != nil {
			_ = process.Kill() // it may just have ended
		}
		return process == nil
	})
}
