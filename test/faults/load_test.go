//go:build unix

package faults_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"relaybay/internal/testkit"
	"relaybay/pkg/spool"
)

func TestAThousandCallsBesideEveryOtherProgram(t *testing.T) {
	s := testkit.New(t)
	contexts := "{ context = 'live-0' }"
	apply := func() error {
		text := strings.Replace(generation(0), "{ context = 'live-0' }", contexts, 1)
		if err := os.WriteFile(s.Path("relaybay.toml"), []byte(text), 0o600); err != nil {
			return err
		}
		if result := s.Run("relaybay", "apply"); result.Status != 0 {
			return fmt.Errorf("apply: %s", result.Stderr)
		}
		return nil
	}
	testkit.Must(t, apply())
	server, activity := s.MCP(), openActivity(s)

	var acknowledged atomic.Int64
	var finished atomic.Bool
	var others sync.WaitGroup
	keepDoing := func(work func() error) {
		others.Go(func() {
			for ; !finished.Load(); time.Sleep(5 * time.Millisecond) {
				if err := work(); err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	keepDoing(func() error {
		next := acknowledged.Load() + 1
		contexts += fmt.Sprintf(", { context = 'live-%d' }", next)
		defer acknowledged.Store(next)
		return apply()
	})
	keepDoing(func() error {
		_, err := server.Try("environment_propose", map[string]any{"environment": "production",
			"change": map[string]any{"notes": "n"}, "reason": "r"})
		return err
	})
	keepDoing(activity)

	// Each call aims at the context that the last acknowledged apply added, so an older snapshot would let it pass.
	inParallel(1000, 32, func(i int) {
		judged(s, fmt.Sprintf("%s-%d", deleteIn(int(acknowledged.Load())), i), "ask")
	})
	finished.Store(true)
	others.Wait()
	eachOnce(s, 1000)
	if acknowledged.Load() < 2 {
		t.Error("no apply ran beside the calls")
	}
}

func TestManyFirstStartsAtOnce(t *testing.T) {
	const starts = 24
	s := testkit.New(t)
	for i := range starts {
		s.Write(fmt.Sprintf("~/p%d/relaybay.toml", i), strings.Replace(generation(i), "acme-shop", fmt.Sprint("p", i), 1))
	}
	inParallel(starts, starts, func(i int) {
		if result := s.Run("relaybay", "apply", s.Path(fmt.Sprintf("~/p%d/relaybay.toml", i))); result.Status != 0 {
			t.Error(result.Stderr)
		}
		judged(s, deleteIn(i), "ask")
	})
	testkit.Must(t, os.Remove(data(s, "snapshot")))
	inParallel(starts, starts, func(i int) { judged(s, deleteIn(i)+"-again", "ask") })
	eachOnce(s, 2*starts)
}

func TestTheSpoolStaysSmallWithNoServer(t *testing.T) {
	const calls = 600
	s := testkit.World(t)
	padding := strings.Repeat(" pod", 250)
	inParallel(calls, 4, func(i int) { s.Ask(fmt.Sprint("kubectl --context acme-prod get", padding, " pod-", i)) })
	spooled := func() (size int64) {
		files, _ := filepath.Glob(data(s, "spool*"))
		for _, file := range files {
			if info, err := os.Stat(file); err == nil {
				size += info.Size()
			}
		}
		return size
	}
	// The intake runs detached, so it may still be at work.
	for deadline := time.Now().Add(20 * time.Second); spooled() > 2*spool.IntakeBytes; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("the spool holds %d bytes", spooled())
		}
	}
	eachOnce(s, calls)
}
