package browser

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"relaybay/internal/testkit"
)

// tab is a page in a Chromium of its own.
type tab struct {
	t   testing.TB
	ctx context.Context
}

func (d *dashboard) open() tab {
	d.T.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testkit.Need(d.T, "chromium", "chromium-browser", "google-chrome")), chromedp.WindowSize(1280, 900),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0)) // Chromium refuses to start as root otherwise
	ctx, stopClock := context.WithTimeout(context.Background(), 100*time.Second)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	d.T.Cleanup(func() { closeTab(); stopBrowser(); stopClock() })
	b := tab{d.T, ctx}
	b.do(chromedp.Navigate(d.link))
	return b
}

func (b tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	testkit.Must(b.t, chromedp.Do(b.ctx, actions...))
}

// follow clicks what loads another page, and waits for that page.
func (b tab) follow(selector string) {
	b.t.Helper()
	_, err := chromedp.RunResponse(b.ctx, chromedp.Click(chromedp.CSS(selector)))
	testkit.Must(b.t, err)
}

func (b tab) click(selector string) {
	b.t.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

// write types into a field; in a menu, that picks the choice that starts so.
func (b tab) write(selector, text string) {
	b.t.Helper()
	b.do(chromedp.SendKeys(chromedp.CSS(selector), text))
}

// sees waits until a JavaScript condition holds. In it, $ finds an element.
func (b tab) sees(condition string) {
	b.t.Helper()
	script := "(($) => Boolean(" + condition + "))((selector) => document.querySelector(selector))"
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(50 * time.Millisecond) {
		holds, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](script))
		if holds {
			return
		}
		if time.Now().After(deadline) {
			text, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.body.innerText"))
			b.t.Fatalf("never saw %s (%v) on:\n%s", condition, err, text)
		}
	}
}

func (b tab) reads(selector, text string) {
	b.t.Helper()
	b.sees(fmt.Sprintf("$(%q).innerText.includes(%q)", selector, text))
}

func TestOwnerChangesTheMapInChromium(t *testing.T) {
	d := serve(world(t))
	const post, truncate = "curl -X POST https://eu.shop.example/orders", "psql -h ledger.example -c 'TRUNCATE invoices'"
	b := d.open()
	b.follow(`a[href="` + shop + `"]`)

	b.follow("#add-environment")
	b.write("#name", "europe")
	b.write("#base_url", "https://eu.shop.example")
	b.click(`[name=kind][value=live]`)
	b.sees(`$("[name='sign_in.allowed']").disabled && !$("[name='sign_in.allowed']").checked`)
	b.write("#notes", "Use "+fakeSecret)
	b.follow("#save")
	b.reads("#notes-note", "looked like a secret")
	b.sees(`document.activeElement === $("#notes[aria-invalid]") && $("#name").value === "europe" && $("[value=live]").checked`)
	b.sees(`!document.documentElement.outerHTML.includes("` + fakeSecret + `") && $("#notes").value === ""`)
	d.judges(post, "silent")

	b.follow("#save")
	b.reads(".titled", "europe")
	d.judges(post, "warn")

	const reason = "<b id=bold>The ledger</b> is live too."
	d.propose("europe", reason, map[string]any{"database": []map[string]string{{"host": "ledger.example"}}})
	b.reads(".banner", "Proposed by agent") // with no reload
	b.click(".banner summary")
	b.reads(".banner .quote", reason)
	d.judges(truncate, "silent")
	b.follow(".banner .primary")
	b.reads("#env-europe", "ledger.example")

	b.follow(`nav a[href="/activity"]`)
	b.sees(`(window.unreloaded = true) && !$("#events").innerText.includes("TRUNCATE")`)
	d.judges(truncate, "ask")
	b.reads("#events tbody tr", truncate)
	b.reads("#chart", "ask 1")
	b.sees("window.unreloaded")
	b.follow("#events tbody tr a")
	b.reads("#event", "ledger.example")
}

func TestPermissionsPanelInChromium(t *testing.T) {
	d := serve(world(t))
	token := d.account("reviewer", "relaybay-member")
	d.CLI("spawn", "lead", "--role", "relaybay-director", "Plan the release.")
	b, panel := d.open(), d.origin+"/agents/lead"
	choose := func(mode, people string) {
		b.write("#access", mode)
		if people != "" {
			b.write("#more", people)
		}
		b.follow("#access-row button")
	}
	b.do(chromedp.Navigate(panel))
	b.sees(`$("#access").value === "private" && !$(".shared-tag") && !$("#more").checkVisibility()`)

	choose("Shared", "")
	b.sees(`$(".shared-tag")`)
	choose("Private", "")
	b.sees(`$("#access").value === "private" && !$(".shared-tag")`)
	choose("Selected", "reviewer")
	b.sees(`$("[name=named][value=reviewer]").checked && !$("[role=tooltip]").checkVisibility()`)
	b.do(chromedp.Focus(chromedp.CSS(".shared-tag button")))
	b.sees(`$("[role=tooltip]").checkVisibility() && $("[role=tooltip]").innerText.includes("reviewer")`)

	b.follow(`[aria-label="Sign out"]`)
	b.do(chromedp.Navigate(panel))
	b.write("#token", token)
	b.follow(".door button")
	b.sees(`$("#access").disabled && $("#steering").disabled && !$("#access-row button") && $(".shared-tag")`)
	b.reads("#access-note", "only by its owner")

	// Losing access takes the open page away.
	if printed := d.CLI("access", "lead", "me"); !strings.Contains(printed, "Private") {
		t.Fatal(printed)
	}
	b.sees(`!$("#permissions") && $("[role=alert]")`)
}
