package gate

import (
	"bytes"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func inMemory(now func() time.Time) (*Sessions, *Memory) {
	memory := NewMemory(now)
	return NewSessions(memory, now), memory
}

func TestLinksAndSessionsExpire(t *testing.T) {
	ctx, now := t.Context(), time.Now()
	s, _ := inMemory(func() time.Time { return now })
	prompt, late, session := must(s.NewLink(ctx)), must(s.NewLink(ctx)), must(s.Start(ctx, "", true))

	now = now.Add(LinkLifetime - time.Second)
	if !must(s.Redeem(ctx, prompt)) || must(s.Redeem(ctx, prompt)) || must(s.Redeem(ctx, "")) {
		t.Error("a link must work exactly once within its lifetime")
	}
	now = now.Add(time.Second)
	if must(s.Redeem(ctx, late)) {
		t.Error("an expired link worked")
	}
	if must(s.Find(ctx, session.cookie)) == nil {
		t.Error("a session ended early")
	}
	now = now.Add(SessionLifetime)
	if must(s.Find(ctx, session.cookie)) != nil {
		t.Error("a session outlived its lifetime")
	}
}

func TestOneHolderCannotCrowdOutAnother(t *testing.T) {
	ctx, now := t.Context(), time.Now()
	s, memory := inMemory(func() time.Time { now = now.Add(time.Second); return now })
	other, first := must(s.Start(ctx, "other", true)), must(s.Start(ctx, "busy", true))
	for range MaxSessionsPerHolder {
		must(s.Start(ctx, "busy", true))
	}
	if must(s.Find(ctx, first.cookie)) != nil || must(s.Find(ctx, other.cookie)) == nil || len(memory.records) != MaxSessionsPerHolder+1 {
		t.Errorf("only the busy holder's oldest session should have ended; %d are left", len(memory.records))
	}
}

func TestReplicasActOnceAndTheirKeeperLearnsNothing(t *testing.T) {
	ctx := t.Context()
	first, memory := inMemory(time.Now)
	session := must(first.Start(ctx, "the token", true))
	if outcome := must(session.Once(ctx, "form", func() *Outcome { return nil })); outcome != nil {
		t.Errorf("a refusal gave %+v", outcome)
	}
	var acted atomic.Int32
	var repeats sync.WaitGroup
	for range 8 {
		repeats.Go(func() {
			replica := must(NewSessions(memory, time.Now).Find(ctx, session.cookie))
			outcome := must(replica.Once(ctx, "form", func() *Outcome {
				acted.Add(1)
				time.Sleep(2 * repeatGlance)
				return &Outcome{"/team", Notice{Secret: "the new token"}}
			}))
			if outcome.Secret != "the new token" {
				t.Errorf("a repeat got %+v", outcome)
			}
		})
	}
	repeats.Wait()
	if acted.Load() != 1 {
		t.Errorf("it acted %d times", acted.Load())
	}
	for key, r := range memory.records {
		for _, secret := range []string{"token", session.Key, session.cookie} {
			if bytes.Contains(append([]byte(key+r.owner), r.value...), []byte(secret)) {
				t.Errorf("the keeper holds %q", secret)
			}
		}
	}
}
