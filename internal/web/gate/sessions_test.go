package gate

import (
	"testing"
	"time"
)

func TestLinksAndSessionsExpire(t *testing.T) {
	now := time.Now()
	s := NewSessions(func() time.Time { return now })
	prompt, late, cookie := s.NewLink(), s.NewLink(), s.Start("")

	now = now.Add(LinkLifetime - time.Second)
	if !s.Redeem(prompt) || s.Redeem(prompt) || s.Redeem("") {
		t.Error("a link must work exactly once within its lifetime")
	}
	now = now.Add(time.Second)
	if s.Redeem(late) {
		t.Error("an expired link worked")
	}
	if s.Find(cookie) == nil {
		t.Error("a session ended early")
	}
	now = now.Add(SessionLifetime)
	if s.Find(cookie) != nil {
		t.Error("a session outlived its lifetime")
	}
}

func TestOneHolderCannotCrowdOutAnother(t *testing.T) {
	now := time.Now()
	s := NewSessions(func() time.Time { now = now.Add(time.Second); return now })
	other, first := s.Start("other"), s.Start("busy")
	for range MaxSessionsPerHolder {
		s.Start("busy")
	}
	if s.Find(first) != nil || s.Find(other) == nil || len(s.sessions) != MaxSessionsPerHolder+1 {
		t.Errorf("only the busy holder's oldest session should have ended; %d are left", len(s.sessions))
	}
}
