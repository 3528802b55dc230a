package gate

import (
	"context"
	"errors"
	"time"
)

const (
	// A session's newest submissions are remembered for a day, which outlasts any double click, retry or reload.
	markLifetime    = 24 * time.Hour
	marksPerSession = 200
	noticeLifetime  = time.Minute

	repeatPatience = 20 * time.Second
	repeatGlance   = 25 * time.Millisecond
)

// Notice tells a person what their form did.
type Notice struct {
	Text string
	// Caution says what went wrong after the change was made.
	Caution string
	// Secret is shown this once, such as a new token.
	Secret string
}

// Outcome is how a form that acted was answered: with a page to go to, and a notice on it.
type Outcome struct {
	Address string
	Notice
}

// Once has a submission act at most once. The first time it calls act, which gives nil if it changed nothing.
// A repeat waits for the first, and gets its outcome.
func (s *Session) Once(ctx context.Context, submission string, act func() *Outcome) (*Outcome, error) {
	keeper, mark := s.sessions.keeper, hashOf("mark", s.cookie+submission)
	for deadline := time.Now().Add(repeatPatience); time.Now().Before(deadline); time.Sleep(repeatGlance) {
		first, err := keeper.Add(ctx, mark, hashOf("marks", s.cookie), s.seal(nil), s.sessions.now().Add(markLifetime), marksPerSession)
		if err != nil {
			return nil, err
		}
		var outcome *Outcome
		if first {
			// A mark that cannot be settled stays as one in progress, which still keeps a repeat from acting.
			if outcome = act(); outcome == nil {
				_, _ = keeper.Take(ctx, mark)
			} else {
				_ = keeper.Replace(ctx, mark, s.seal(outcome))
			}
			return outcome, nil
		}
		sealed, err := keeper.Get(ctx, mark)
		if sealed != nil {
			err = s.unseal(sealed, &outcome)
		}
		if outcome != nil || err != nil {
			return outcome, err
		}
	}
	return nil, errors.New("this form was sent before and has not been answered yet; load the page again to see whether it went through")
}

// Leave keeps a notice for the session's next page, in the place of any that waits.
func (s *Session) Leave(ctx context.Context, notice Notice) error {
	key := hashOf("notice", s.cookie)
	added, err := s.sessions.keeper.Add(ctx, key, key, s.seal(notice), s.sessions.now().Add(noticeLifetime), 1)
	if added || err != nil {
		return err
	}
	return s.sessions.keeper.Replace(ctx, key, s.seal(notice))
}

// TakeNotice gives the notice that waits, once.
func (s *Session) TakeNotice(ctx context.Context) (notice Notice, err error) {
	sealed, err := s.sessions.keeper.Take(ctx, hashOf("notice", s.cookie))
	if sealed != nil {
		err = s.unseal(sealed, &notice)
	}
	return notice, err
}
