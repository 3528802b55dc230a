package browser

import (
	"strings"
	"testing"
)

func TestOwnerChangesTheMapInABrowser(t *testing.T) {
	d := serve(world(t))
	const post, truncate = "curl -X POST https://eu.shop.example/orders", "psql -h ledger.example -c 'TRUNCATE invoices'"
	b := d.open("/")
	b.Follow(`a[href="` + shop + `"]`)

	b.Follow("#add-environment")
	b.Write("#name", "europe")
	b.Write("#base_url", "https://eu.shop.example")
	b.Click(`[name=kind][value=live]`)
	b.Sees(`$("[name='sign_in.allowed']").disabled && !$("[name='sign_in.allowed']").checked`)
	b.Write("#notes", "Use "+fakeSecret)
	b.Click("#save")
	b.Reads("#notes-note", "looked like a secret")
	b.Sees(`document.activeElement === $("#notes[aria-invalid]") && $("#name").value === "europe" && $("[value=live]").checked`)
	b.Sees(`!document.documentElement.outerHTML.includes("` + fakeSecret + `") && $("#notes").value.startsWith("Use ")`)
	d.judges(post, "silent")

	b.Click("#save")
	b.Reads(".titled", "europe")
	b.Sees(`document.activeElement === $("#env-europe")`)
	d.judges(post, "warn")

	const reason = "<b id=bold>The ledger</b> is live too."
	d.propose("europe", reason, map[string]any{"database": []map[string]string{{"host": "ledger.example"}}})
	b.Reads(".banner", "Proposed by agent") // with no reload
	b.Click(".banner summary")
	b.Reads(".banner .quote", reason)
	d.judges(truncate, "silent")
	b.Click(".banner .primary")
	b.Reads("#env-europe", "ledger.example")

	b.Follow(`nav a[href="/activity"]`)
	b.Sees(`(window.unreloaded = true) && !$("#events").innerText.includes("TRUNCATE")`)
	d.judges(truncate, "ask")
	b.Reads("#events tbody tr", truncate)
	b.Reads("#chart", "ask 1")
	b.Sees("window.unreloaded")
	b.Follow("#events tbody tr a")
	b.Reads("#event", "ledger.example")
}

func TestPermissionsPanelInABrowser(t *testing.T) {
	d := serve(world(t))
	token := d.account("reviewer", "relaybay-member")
	d.CLI("spawn", "lead", "--role", "relaybay-director", "Plan the release.")
	b, panel := d.open("/"), d.origin+"/agents/lead"
	choose := func(mode, people string) {
		b.Choose("#access", mode)
		if people != "" {
			b.Write("#more", people)
		}
		b.Click("#access-row button")
	}
	b.Go(panel)
	b.Sees(`$("#access").value === "private" && !$(".shared-tag") && !$("#more").checkVisibility()`)

	choose("shared", "")
	b.Sees(`$(".shared-tag")`)
	choose("private", "")
	b.Sees(`$("#access").value === "private" && !$(".shared-tag")`)
	choose("selected", "reviewer")
	b.Sees(`$("[name=named][value=reviewer]").checked && !$("[role=tooltip]").checkVisibility()`)
	b.Write(".shared-tag button", "")
	b.Sees(`$("[role=tooltip]").checkVisibility() && $("[role=tooltip]").innerText.includes("reviewer")`)

	// Neither Back nor a change elsewhere leaves the panel showing what is not stored.
	b.Choose("#access", "private")
	b.Follow(`nav a[href="/agents"]`)
	b.Back()
	b.Sees(`$("#access").value === "selected" || $("#access-row button").checkVisibility()`)
	b.Reload()
	b.Write("#text", "Half a follow-up")
	d.CLI("access", "lead", "shared")
	b.Sees(`$("#access").value === "shared" && $("#text").value === "Half a follow-up"`)
	b.Reload()
	b.Sees(`$("#text").value === "Half a follow-up"`)

	b.Follow(`[aria-label="Sign out"]`)
	b.Go(panel)
	b.Write("#token", token)
	b.Follow(".door button")
	b.Sees(`$("#access").disabled && $("#steering").disabled && !$("#access-row button") && $(".shared-tag")`)
	b.Reads("#access-note", "only by its owner")

	// Losing access takes the open page away.
	if printed := d.CLI("access", "lead", "me"); !strings.Contains(printed, "Private") {
		t.Fatal(printed)
	}
	b.Sees(`!$("#permissions") && $("[role=alert]")`)
}
