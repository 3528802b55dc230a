package hook

import (
	"slices"

	"relaybay/pkg/spool"
)

// someoneMustHear reports whether the events hold a request that a webhook should be told of without delay.
func (r *request) someoneMustHear() bool {
	return slices.ContainsFunc(r.events, func(event spool.Event) bool {
		return event.Type == spool.ApprovalAsked && len(r.snap.Layers(r.snap.Project(event.Project)).Webhooks()) > 0
	})
}
