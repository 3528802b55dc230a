package machines

import (
	"context"
	"time"

	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// Report is what a machine says of itself.
type Report struct {
	Version string `json:"version"`
	System  string `json:"system,omitempty"`
	// Clients names the coding agents in which the hook is installed.
	Clients  []string  `json:"clients,omitempty"`
	LastCall time.Time `json:"last_call,omitzero"`
	// Status is nil until the machine has examined itself.
	Status *Status `json:"status,omitempty"`
}

// Status is what `relaybay doctor` finds on a machine.
type Status struct {
	HookOn      bool     `json:"hook_on"`
	LiveCovered bool     `json:"live_covered"`
	Headline    string   `json:"headline"`
	Faults      []string `json:"faults,omitempty"`
}

const maxReportedItems = 20

// clean bounds and masks a report, which is untrusted.
func (r *Report) clean(t *txn.Tx) error {
	c, err := newCleaner(t, "")
	if err != nil {
		return err
	}
	cleanAll := func(texts []string, limit int) []string {
		texts = texts[:min(len(texts), maxReportedItems)]
		for i := range texts {
			texts[i] = c.text(texts[i], limit).String()
		}
		return texts
	}
	r.Version, r.System = c.text(r.Version, txn.MaxName).String(), c.text(r.System, txn.MaxName).String()
	r.Clients = cleanAll(r.Clients, txn.MaxName)
	if r.Status != nil {
		r.Status.Headline, r.Status.Faults = c.text(r.Status.Headline, txn.MaxTitle).String(), cleanAll(r.Status.Faults, txn.MaxTitle)
	}
	return nil
}

// NoteReport keeps a machine's latest report, and that it has been heard.
func (d Gateway) NoteReport(ctx context.Context, credential string, report Report) error {
	return d.runner.Write(ctx, func(t *txn.Tx) error {
		if err := Admit(t, credential); err != nil {
			return err
		}
		if err := report.clean(t); err != nil {
			return err
		}
		return t.Exec("UPDATE machines SET heard_at = ?, report = ? WHERE id = ?", t.Now.UnixMilli(), sqldb.ToJSON(report), t.From.ID)
	})
}
