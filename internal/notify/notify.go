// Package notify posts the store's notices to webhooks, in the form that Slack, Mattermost, Rocket.Chat and Google Chat accept.
// It runs apart from any verdict or change, which only queue a notice.
package notify

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"relaybay/pkg/policy"
	"relaybay/pkg/store"
	"relaybay/pkg/textfile"
)

const (
	postPatience = 10 * time.Second
	glance       = 500 * time.Millisecond
	maxURLFile   = 8 << 10
	// maxDetail keeps a message under the 4,000 characters past which chat services cut or refuse it.
	maxDetail = 1500
)

// ErrNoURL says that a webhook's URL is not where the policy says, as far as this process can see.
var ErrNoURL = errors.New("notify.webhook has no URL")

// errRefused is an answer that the same message would get again.
var errRefused = errors.New("the webhook refused the message")

// Sender posts one store's notices.
type Sender struct {
	Store *store.Store
	// Dashboard gives the origin that links lead to.
	Dashboard func() string
	Log       *slog.Logger
	// Posted, if set, is told how each try went.
	Posted func(err error)
}

// Run posts notices as they come, until the context ends.
func (s Sender) Run(ctx context.Context) {
	for ctx.Err() == nil {
		_, _ = s.SendDue(ctx) // a notice that failed waits for its next try
		pause(ctx)
	}
}

// Drain posts notices until none waits, or the context ends, or this process proves to lack a URL that another may have.
func (s Sender) Drain(ctx context.Context) error {
	for ctx.Err() == nil {
		if waiting, err := s.SendDue(ctx); !waiting || errors.Is(err, ErrNoURL) {
			return err
		}
		pause(ctx)
	}
	return ctx.Err()
}

func pause(ctx context.Context) {
	select {
	case <-ctx.Done():
	case <-time.After(glance):
	}
}

// SendDue tries each notice that is due, and reports whether any still waits.
func (s Sender) SendDue(ctx context.Context) (waiting bool, failure error) {
	for {
		notice, waiting, err := s.Store.NextNotice(ctx)
		if notice == nil {
			return waiting, errors.Join(failure, err)
		}
		err = s.post(ctx, notice)
		if err != nil {
			failure = err
			s.Log.Warn("webhook", "try", notice.Tries, "error", err)
		}
		if s.Posted != nil {
			s.Posted(err)
		}
		if err := s.Store.SettleNotice(context.WithoutCancel(ctx), notice, err == nil || errors.Is(err, errRefused)); err != nil {
			return true, err
		}
	}
}

// post never puts the URL in an error, since whoever has it can write to the channel.
func (s Sender) post(ctx context.Context, notice *store.Notice) error {
	address, err := URL(notice.Webhook)
	if err != nil {
		return err
	}
	body, err := json.Marshal(struct {
		Text string `json:"text"`
	}{Message(notice, s.Dashboard())})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, postPatience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return ErrNoURL
	}
	request.Header.Set("Content-Type", "application/json")
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	_ = response.Body.Close()
	switch status := response.StatusCode; {
	case status/100 == 2:
		return nil
	case status == http.StatusBadRequest, status == http.StatusRequestEntityTooLarge:
		return fmt.Errorf("%w with %s", errRefused, response.Status)
	}
	return errors.New("the webhook answered " + response.Status)
}

// URL reads a webhook's URL from where the policy says that it lives.
func URL(webhook policy.Webhook) (string, error) {
	place, text := "the variable "+webhook.Env, os.Getenv(strings.Trim(webhook.Env, "${}"))
	if path := webhook.File; path != "" {
		if rest, inHome := strings.CutPrefix(path, "~/"); inHome {
			user, _ := os.UserHomeDir()
			path = filepath.Join(user, rest)
		}
		place = "the file " + webhook.File
		text, _ = textfile.Read(path, maxURLFile) // a file that cannot be read holds no URL
	}
	text = strings.TrimSpace(text)
	if address, err := url.Parse(text); err != nil || address.Host == "" || address.Scheme != "https" && address.Scheme != "http" {
		return "", fmt.Errorf("%w: %s must hold one that starts with https://", ErrNoURL, place)
	}
	return text, nil
}

// Message gives a notice's text. Nothing in it can mention a channel, pose as a link, or leave its block of code.
func Message(notice *store.Notice, dashboard string) string {
	const zeroWidth = "\u200b"
	inert := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "```", "'''", "](", "]"+zeroWidth+"(",
		"@channel", "@"+zeroWidth+"channel", "@here", "@"+zeroWidth+"here", "@all", "@"+zeroWidth+"all", "@everyone", "@"+zeroWidth+"everyone")
	text := "relaybay: " + inert.Replace(strings.Join(strings.Fields(notice.Headline), " "))
	if detail := notice.Detail; detail != "" {
		if len(detail) > maxDetail {
			detail = strings.ToValidUTF8(detail[:maxDetail], "") + "…"
		}
		text += "\n```\n" + inert.Replace(detail) + "\n```"
	}
	return text + "\n" + dashboard + notice.Path
}
