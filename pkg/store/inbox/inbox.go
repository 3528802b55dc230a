// Package inbox holds what the two kinds of request in the Inbox share: proposals to change a map, and calls that wait for approval.
package inbox

// Status says what became of a request.
type Status string

// The statuses. A stale proposal still waits in the Inbox, but can only be rejected.
// A request for approval is withdrawn when its agent is stopped.
const (
	Waiting  Status = "waiting"
	Rejected Status = "rejected"

	Stale    Status = "stale"
	Accepted Status = "accepted"

	Approved  Status = "approved"
	Used      Status = "used"
	Expired   Status = "expired"
	Withdrawn Status = "withdrawn"
)

// Filter chooses requests. The zero value lists those that wait, in every project.
type Filter struct {
	Project string
	// Decided lists those that no longer wait instead, and All lists both.
	Decided, All bool
	// OldestFirst lists them as a queue, in which a new request never pushes another off the page.
	OldestFirst bool
	// Limit of 0 lists all.
	Limit int
}

// Order gives the SQL order of a listing: the newest first, or among decided ones the one that was decided last.
func (f Filter) Order() string {
	switch {
	case f.OldestFirst:
		return "id"
	case f.Decided && !f.All:
		return "decided_at DESC, id DESC"
	}
	return "id DESC"
}
