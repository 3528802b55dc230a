package pages

import (
	"cmp"
	"slices"
	"time"

	"relaybay/internal/audit"
	"relaybay/internal/web/visit"
	"relaybay/pkg/access"
)

const (
	findingsPerKind = 50
	// auditPatience is how long a page waits for an audit before it shows the progress instead.
	auditPatience = 1500 * time.Millisecond
)

type auditData struct {
	Days    int64
	Choices []int64
	Started time.Time
	// Report is nil while the audit runs.
	Report   *audit.Report
	Progress audit.Progress
}

// auditPage reads the transcripts anew each time it is opened, and not as it updates itself.
func auditPage(audits *audit.Background) visit.Handler {
	return func(v *visit.Visit) error {
		if !v.MayAudit() {
			return cmp.Or(v.Store.Require(v.Context(), access.TenantAdminister, ""), visit.ErrNoPage)
		}
		data := auditData{Days: v.Field("days"), Choices: []int64{7, 30, 365}}
		if !slices.Contains(data.Choices, data.Days) {
			data.Days = int64(audit.DefaultSpan / day)
		}
		job, err := audits.Job(v.Context(), v.Store.Node.Home(), time.Duration(data.Days)*day, findingsPerKind, !v.IsRefresh())
		if err != nil {
			return err
		}
		select {
		case <-job.Done:
			if job.Err != nil {
				return job.Err
			}
			data.Report = job.Report
		case <-time.After(auditPatience):
		}
		data.Started, data.Progress = job.Started, job.Progress()
		return v.Show("audit", "Audit", data)
	}
}

const day = 24 * time.Hour
