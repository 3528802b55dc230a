package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"relaybay/internal/node"
	"relaybay/internal/runner"
	"relaybay/pkg/spool"
	"relaybay/pkg/store"
)

// approvalItems gives the Inbox's rows for calls that wait for approval. Their ids start with an "a".
func (a *app) approvalItems(ctx context.Context, s *node.Session, filter store.ProposalFilter) ([]inboxItem, error) {
	approvals, err := s.Approvals(ctx, filter)
	items := make([]inboxItem, len(approvals))
	for i, v := range approvals {
		id := fmt.Sprintf("a%d", v.ID)
		command, _, _ := strings.Cut(v.Command, "\n")
		if command != v.Command {
			command += " …"
		}
		items[i] = inboxItem{id, v.Project + " " + v.Environment, string(v.Status), v.Agent + " asks to run: " + command,
			v.AskedAt, approvalJSON(&v)}
	}
	return items, err
}

// approvalJSON has the id as the Inbox's commands take it, so that no script mistakes it for a proposal's.
func approvalJSON(v *store.Approval) any {
	return struct {
		ID string `json:"id"`
		*store.Approval
	}{fmt.Sprintf("a%d", v.ID), v}
}

// approvalID takes a request's id, or the code under which the hook has shown it.
func approvalID(ctx context.Context, s *node.Session, item string) (int64, error) {
	if strings.HasPrefix(item, spool.RequestCodePrefix) {
		v, err := s.ApprovalWithCode(ctx, item)
		if err != nil {
			return 0, err
		}
		return v.ID, nil
	}
	digits, found := strings.CutPrefix(item, "a")
	id, err := strconv.ParseInt(digits, 10, 64)
	if !found || err != nil {
		return 0, errNoSuchItem
	}
	return id, nil
}

// approval carries out show, accept or reject for an id that is not a proposal's plain number.
// Option is the verb's own: the time for accept, and the note for reject.
func (a *app) approval(ctx context.Context, s *node.Session, verb, item, span, note string) error {
	id, err := approvalID(ctx, s, strings.ToLower(item))
	if err != nil {
		return err
	}
	switch verb {
	case "accept":
		var within time.Duration
		if span != "" {
			if within, err = parseSpan(span); err != nil {
				return errors.New("--for takes a time such as 30m or 2h")
			}
		}
		v, err := runner.Approve(ctx, s, id, within, note)
		if err != nil {
			return err
		}
		a.printf("Approved. Until %s, %v may make this call once:\n  %s\n", moment(v.Until), bold.on(v.Agent), v.Command)
		if next := v.NextStep(); next != "" {
			a.printf("%s\n", next)
		}
		return nil
	case "reject":
		_, err := runner.Refuse(ctx, s, id, note)
		return a.done(err, "Rejected request a%d.", id)
	}
	v, err := s.Approval(ctx, id)
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(approvalJSON(v))
	}
	status := string(v.Status)
	if v.DecidedBy != "" {
		status += "; decided " + moment(v.DecidedAt) + " by " + v.DecidedBy
	}
	a.printf("Request a%d for %v\n", v.ID, bold.on(v.Project+" "+v.Environment))
	a.fields("asked", moment(v.AskedAt)+" by "+v.Agent, "person", v.Person, "machine", v.Machine,
		"task", v.Task, "call", v.Command, "tool", v.Tool, "folder", v.Dir,
		"effect", v.Effect, "reason", v.Reason, "status", status, "note", v.Note)
	return nil
}
