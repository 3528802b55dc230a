package pages

import (
	"time"

	"relaybay/internal/web/form"
	"relaybay/internal/web/visit"
	"relaybay/pkg/access"
	"relaybay/pkg/policy"
)

// unlock shows what an unlock loosens, so its button is the person's confirmation.
func unlock(v *visit.Visit, p place) error {
	f := form.New(
		form.Radio("for", "For how long", "30m",
			form.Choice{Value: "15m", Label: "15 minutes"}, form.Choice{Value: "30m", Label: "30 minutes"},
			form.Choice{Value: "1h", Label: "1 hour"}, form.Choice{Value: "4h", Label: "4 hours"}),
		form.Select("capability", "Capability", "", form.Choices("every capability", policy.Capabilities...)).
			Help("Unlock only what the job needs."),
	)
	if v.Submit(v.Offer(f, access.EnvironmentUnlock, p.Project.Slug), p.Project.Slug, func() error {
		span, _ := time.ParseDuration(f.Get("for")) // the store refuses zero
		_, err := v.Store.Unlock(v.Context(), p.Project.Slug, p.Environment.Name, policy.Capability(f.Get("capability")), span)
		return v.DoneUnless(err, "Unlocked "+p.Environment.Name+".", projectAddress(p.Project)+"#unlocked-"+p.Environment.Name)
	}) {
		return nil
	}
	return v.Show("unlock", titled("Unlock "+p.Environment.Name, p.Project), struct {
		place
		Form         *form.Form
		Capabilities []policy.Capability
	}{p, f, policy.Capabilities})
}

func lock(v *visit.Visit, p place) error {
	_, err := v.Store.Lock(v.Context(), p.Project.Slug, p.Environment.Name)
	return v.DoneUnless(err, "Locked "+p.Environment.Name+".", projectAddress(p.Project))
}
