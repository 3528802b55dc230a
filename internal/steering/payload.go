package steering

import (
	"encoding/json"
	"fmt"
	"strings"

	"relaybay/pkg/access"
	"relaybay/pkg/store"
)

// payload is the part of GitHub's issue_comment, pull_request_review and pull_request_review_comment
// payloads that steering reads.
type payload struct {
	Action  string `json:"action"`
	Comment remark `json:"comment"`
	Review  remark `json:"review"`
	// An issue is a pull request when it has this key.
	Issue struct {
		PullRequest link `json:"pull_request"`
	} `json:"issue"`
	PullRequest link `json:"pull_request"`
}

type link struct {
	URL string `json:"html_url"`
}

type remark struct {
	Body        string `json:"body"`
	Association string `json:"author_association"`
	User        struct {
		ID    int64  `json:"id"`
		Login string `json:"login"`
	} `json:"user"`
	State string `json:"state"` // of a review
	Path  string `json:"path"`  // of a comment on the diff
	Line  int    `json:"line"`
}

// read gives the new comment or review on a pull request that a delivery holds, or nil.
// Edits are left out: someone other than the author may have made them.
func read(event string, body []byte) (*store.Steering, error) {
	if event != "issue_comment" && event != "pull_request_review" && event != "pull_request_review_comment" {
		return nil, nil
	}
	var p payload
	if err := json.Unmarshal(body, &p); err != nil {
		return nil, fmt.Errorf("the body is not the JSON of a %s event: %w", event, err)
	}
	said, on, text := p.Comment, p.PullRequest, p.Comment.Body
	switch event + " " + p.Action {
	case "issue_comment created":
		on = p.Issue.PullRequest
	case "pull_request_review_comment created":
		place := said.Path
		if said.Line > 0 {
			place = fmt.Sprintf("%s:%d", place, said.Line)
		}
		text = "On " + place + ": " + text
	case "pull_request_review submitted":
		said = p.Review
		if said.Body == "" && strings.EqualFold(said.State, "commented") {
			return nil, nil // only the wrapper of comments on the diff, which arrive as events of their own
		}
		text = "Review (" + strings.ReplaceAll(strings.ToLower(said.State), "_", " ") + "): " + said.Body
	default:
		return nil, nil
	}
	if on.URL == "" {
		return nil, nil
	}
	author := access.Author{ID: said.User.ID, Login: said.User.Login, Association: said.Association}
	return &store.Steering{PullRequest: on.URL, Author: author, Text: text}, nil
}
