package gate

import (
	"crypto/rand"
	"crypto/sha256"
	"maps"
	"sync"
	"time"
)

// How long a way in lasts, and how many one holder keeps at once.
const (
	LinkLifetime         = 10 * time.Minute
	SessionLifetime      = 7 * 24 * time.Hour
	MaxSessionsPerHolder = 32
)

// Session is one signed-in browser.
type Session struct {
	// Token is what the visitor signed in with, and is empty for the OS user.
	// It is presented to the store on every request, so revoking it ends the session.
	Token string
	// CSRF must come back with every form.
	CSRF string

	key     key
	expires time.Time
	notice  string
}

// key is the hash of a secret, so that the time a lookup takes says nothing about the secret.
type key [sha256.Size]byte

func keyOf(secret string) key { return sha256.Sum256([]byte(secret)) }

// Sessions holds sign-in links and sessions, in memory only: no file exists for an agent to read them from.
type Sessions struct {
	now      func() time.Time
	mu       sync.Mutex
	links    map[key]time.Time
	sessions map[key]*Session
}

// NewSessions starts with nobody signed in.
func NewSessions(now func() time.Time) *Sessions {
	return &Sessions{now: now, links: map[key]time.Time{}, sessions: map[key]*Session{}}
}

// NewLink gives the code of a sign-in link.
func (s *Sessions) NewLink() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	code := rand.Text()
	s.links[keyOf(code)] = s.now().Add(LinkLifetime)
	return code
}

// Redeem uses up a link, and reports whether it was still good.
func (s *Sessions) Redeem(code string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	expires := s.links[keyOf(code)]
	delete(s.links, keyOf(code))
	return s.now().Before(expires)
}

// Start opens a session and gives the value of its cookie. Past MaxSessionsPerHolder the holder's oldest one ends.
func (s *Sessions) Start(token string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := s.now()
	maps.DeleteFunc(s.sessions, func(_ key, session *Session) bool { return !now.Before(session.expires) })
	var oldest *Session
	held := 0
	for _, session := range s.sessions {
		if session.Token == token {
			held++
			if oldest == nil || session.expires.Before(oldest.expires) {
				oldest = session
			}
		}
	}
	if held >= MaxSessionsPerHolder {
		delete(s.sessions, oldest.key)
	}
	cookie := rand.Text()
	s.sessions[keyOf(cookie)] = &Session{Token: token, CSRF: rand.Text(), key: keyOf(cookie), expires: now.Add(SessionLifetime)}
	return cookie
}

// Find gives the session of a cookie's value, or nil.
func (s *Sessions) Find(cookie string) *Session {
	s.mu.Lock()
	defer s.mu.Unlock()
	if session := s.sessions[keyOf(cookie)]; session != nil && s.now().Before(session.expires) {
		return session
	}
	return nil
}

// End signs a session out.
func (s *Sessions) End(session *Session) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.sessions, session.key)
}

// SwapNotice leaves a line for the session's next page and gives the one that was waiting.
func (s *Sessions) SwapNotice(session *Session, notice string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	notice, session.notice = session.notice, notice
	return notice
}
