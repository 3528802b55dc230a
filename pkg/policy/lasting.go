package policy

import "time"

// AfterEveryUnlock is a moment at which only lasting levels hold.
func AfterEveryUnlock() time.Time { return time.Unix(1<<40, 0) }
