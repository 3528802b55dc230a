package gate

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"time"
)

// How long a way in lasts, and how many one holder keeps at once.
const (
	LinkLifetime         = 10 * time.Minute
	SessionLifetime      = 7 * 24 * time.Hour
	MaxSessionsPerHolder = 32
)

// Session is one signed-in browser or script.
type Session struct {
	// Token is what the visitor signed in with, and is empty for the OS user.
	// It is presented to the store on every request, so revoking it ends the session.
	Token string
	// Key is the half of the session's credential that is not in the cookie; see key.go.
	Key string
	// Browser is set unless a script signed in.
	Browser bool

	cookie   string
	sessions *Sessions
}

// Sessions holds sign-in links and sessions.
type Sessions struct {
	keeper Keeper
	now    func() time.Time
}

// NewSessions keeps them in a Keeper.
func NewSessions(keeper Keeper, now func() time.Time) *Sessions { return &Sessions{keeper, now} }

// hashOf gives the Keeper's key for a secret, so that neither its contents nor the time a lookup takes tell the secret.
func hashOf(purpose, secret string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(purpose+"\x00"+secret)))
}

// NewLink gives the code of a sign-in link.
func (s *Sessions) NewLink(ctx context.Context) (string, error) {
	code := rand.Text()
	_, err := s.keeper.Add(ctx, hashOf("link", code), "links", []byte("unused"), s.now().Add(LinkLifetime), MaxSessionsPerHolder)
	return code, err
}

// Redeem uses up a link, and reports whether it was still good.
func (s *Sessions) Redeem(ctx context.Context, code string) (bool, error) {
	value, err := s.keeper.Take(ctx, hashOf("link", code))
	return value != nil, err
}

// Start opens a session. Past MaxSessionsPerHolder the holder's oldest one ends.
func (s *Sessions) Start(ctx context.Context, token string, browser bool) (*Session, error) {
	session := &Session{Token: token, Key: rand.Text(), Browser: browser, cookie: rand.Text(), sessions: s}
	_, err := s.keeper.Add(ctx, hashOf("session", session.cookie), hashOf("holder", token), session.seal(session),
		s.now().Add(SessionLifetime), MaxSessionsPerHolder)
	return session, err
}

// Find gives the session of a cookie's value, or nil.
func (s *Sessions) Find(ctx context.Context, cookie string) (*Session, error) {
	sealed, err := s.keeper.Get(ctx, hashOf("session", cookie))
	if sealed == nil {
		return nil, err
	}
	session := &Session{cookie: cookie, sessions: s}
	return session, session.unseal(sealed, session)
}

// End signs the session out.
func (s *Session) End(ctx context.Context) error {
	_, err := s.sessions.keeper.Take(ctx, hashOf("session", s.cookie))
	return err
}

// cipher is keyed by the cookie, which only the visitor keeps.
func (s *Session) cipher() cipher.AEAD {
	key := sha256.Sum256([]byte("seal\x00" + s.cookie))
	block, _ := aes.NewCipher(key[:]) // the key's size is right
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return aead
}

func (s *Session) seal(value any) []byte {
	plain, _ := json.Marshal(value) // texts and flags always encode
	return s.cipher().Seal(nil, nil, plain, nil)
}

func (s *Session) unseal(sealed []byte, into any) error {
	plain, err := s.cipher().Open(nil, nil, sealed, nil)
	if err != nil {
		return fmt.Errorf("the record of this session is damaged: %w; sign in again", err)
	}
	return json.Unmarshal(plain, into)
}
