package spool

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"relaybay/pkg/home"
	"relaybay/pkg/secrets"
)

// The events about agents. With Subagent set, Started and Ended are about that subagent.
const (
	Started Type = "agent.started"
	Ended   Type = "agent.ended"
	// Claimed says that a follow-up was delivered or an approval used.
	Claimed Type = "agent.claimed"
	// ApprovalAsked is a call that needed a person when none was there.
	ApprovalAsked Type = "approval.asked"
	// PullRequestOpened ties an agent to the pull request that it opened.
	PullRequestOpened Type = "pull-request.opened"
)

// RequestCodePrefix starts an AgentDetail's Code, and so tells it from the ids that the store gives.
const RequestCodePrefix = "r"

// AgentDetail is the Detail of an event about agents.
type AgentDetail struct {
	// Account and Agent are who the session's RELAYBAY_TOKEN says it is. The token itself is never written.
	Account int64 `json:"account,omitempty"`
	Agent   int64 `json:"agent,omitempty"`
	// Client is the client's process id, and Cleared says that the session took over from another in that process.
	Client  string `json:"client,omitempty"`
	Cleared bool   `json:"cleared,omitempty"`

	Claim       string       `json:"claim,omitempty"`
	Call        string       `json:"call,omitempty"` // the fingerprint of a call that waits for approval
	Code        string       `json:"code,omitempty"` // the name by which the hook has told a person to approve it
	Reason      secrets.Text `json:"reason,omitzero"`
	PullRequest string       `json:"pull_request,omitempty"`
}

// WithDetail gives the event with a type and a detail.
func (e Event) WithDetail(kind Type, detail AgentDetail) Event {
	e.Type = kind
	e.Detail, _ = json.Marshal(detail) // strings and numbers always encode
	return e
}

// AgentDetail reads the event's detail. It is zero where there is none.
func (e Event) AgentDetail() (detail AgentDetail) {
	_ = json.Unmarshal(e.Detail, &detail)
	return detail
}

const claimsFolder = "claims"

// Claim reports true to exactly one of the processes that ask for a key. It is how a follow-up is
// delivered, and an approval used, once, although parallel hooks all read the same snapshot.
func Claim(dir home.Dir, key string) (bool, error) {
	if err := os.MkdirAll(dir.Path(claimsFolder), 0o700); err != nil {
		return false, err
	}
	file, err := os.OpenFile(filepath.Join(dir.Path(claimsFolder), key), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	return true, file.Close()
}

// Unclaim gives back a claim whose holder could do nothing with it.
func Unclaim(dir home.Dir, key string) error {
	return os.Remove(filepath.Join(dir.Path(claimsFolder), key))
}

// IsClaimed reports whether someone has claimed a key.
func IsClaimed(dir home.Dir, key string) bool {
	_, err := os.Lstat(filepath.Join(dir.Path(claimsFolder), key))
	return err == nil
}

// Claims lists the keys that have been claimed.
func Claims(dir home.Dir) (keys []string) {
	files, _ := os.ReadDir(dir.Path(claimsFolder)) // there is no folder before the first claim
	for _, file := range files {
		keys = append(keys, file.Name())
	}
	return keys
}
