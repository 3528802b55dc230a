//go:build sweep

package browser

import (
	"testing"

	"relaybay/internal/testkit/browser"
)

func TestWithoutScriptsAnotherPortStillReceivesNothingOfUse(t *testing.T) {
	d := serve(world(t))
	d.withstandsAnotherPort(t, browser.OpenWithoutScripts(t, d.link))
}

func TestFormsWorkWithoutScripts(t *testing.T) {
	d := serve(world(t))
	b := browser.OpenWithoutScripts(t, d.link)
	b.Follow(`a[href="` + shop + `"]`)
	b.Follow(`[aria-label="Edit production"]`)
	b.Write("#notes", "Looser.")
	b.Choose("#level", "full")
	b.Follow("#save")
	b.Follow("#cancel")
	b.Sees(`$("#notes").value === "Looser." && $("#level").value === "full"`)
	b.Follow("#save")
	b.Follow("#confirm")
	b.Reads("#notice", "Saved production")
	d.judges(scale, "silent")
}
