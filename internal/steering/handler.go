// Package steering receives GitHub's webhooks, and hands comments and reviews to the agent tied to a pull request.
package steering

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"os"
	"strings"

	"relaybay/internal/node"
	"relaybay/internal/runner"
	"relaybay/pkg/store"
)

// MaxBodyBytes is the largest delivery that is read. A comment's payload is some tens of kilobytes.
const MaxBodyBytes = 2 << 20

// Handler serves POST /webhooks/github. The signature is its only credential, so it needs no sign-in.
// The secret is read from runner.WebhookSecretVariable and never stored; without one, steering is off.
// Machine is nil on a team server.
func Handler(st *store.Store, machine *node.Node) http.Handler {
	secret := strings.TrimSpace(os.Getenv(runner.WebhookSecretVariable))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		status, answer := receive(st, machine, secret, w, r)
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.WriteHeader(status)
		fmt.Fprintln(w, answer)
	})
}

// receive gives the answer that GitHub shows the repository's admins. It never names an agent.
func receive(st *store.Store, machine *node.Node, secret string, w http.ResponseWriter, r *http.Request) (int, string) {
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		return http.StatusMethodNotAllowed, "deliveries are POSTed"
	}
	if secret == "" {
		return http.StatusServiceUnavailable, "steering is off: start relaybay ui or serve with " + runner.WebhookSecretVariable + " set"
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, MaxBodyBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return http.StatusRequestEntityTooLarge, "the delivery is larger than 2 MiB"
	}
	if err != nil || !signed(secret, body, r.Header.Get("X-Hub-Signature-256")) {
		return http.StatusUnauthorized, "X-Hub-Signature-256 does not match: give the webhook the same secret as relaybay"
	}
	event, err := read(r.Header.Get("X-GitHub-Event"), jsonOf(r, body))
	if err != nil {
		return http.StatusBadRequest, err.Error()
	}
	if event == nil {
		return http.StatusOK, "ignored: not a new comment or review on a pull request"
	}
	// The delivery id is not signed, so a replay under a fresh id is told by the body.
	digest := sha256.Sum256(body)
	event.Delivery, event.Digest = r.Header.Get("X-GitHub-Delivery"), hex.EncodeToString(digest[:])
	outcome, err := runner.Steer(r.Context(), st, machine, *event)
	if err != nil {
		return http.StatusInternalServerError, "the delivery could not be taken in: redeliver it"
	}
	return http.StatusOK, string(outcome)
}

func signed(secret string, body []byte, header string) bool {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(body)
	return hmac.Equal([]byte(header), []byte("sha256="+hex.EncodeToString(mac.Sum(nil))))
}

// jsonOf undoes the form encoding that a new webhook has by default.
func jsonOf(r *http.Request, body []byte) []byte {
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind == "application/x-www-form-urlencoded" {
		if form, err := url.ParseQuery(string(body)); err == nil && form.Has("payload") {
			return []byte(form.Get("payload"))
		}
	}
	return body
}
