package browser

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestLongNamesStayInTheirPanels(t *testing.T) {
	d := serve(world(t))
	name := strings.Repeat("longname", 8)
	d.CLI("env", "add", name, "--kind", "live")
	d.propose(name, strings.Repeat(name, 4), map[string]any{"level": "full"})
	d.CLI("spawn", name, strings.Repeat(name, 4))
	token := d.account(name, "relaybay-admin")
	b := d.open()
	b.follow(`[aria-label="Sign out"]`)
	b.write("#token", token)
	b.follow(".door button")

	environment := shop + "/environments/" + name
	for _, path := range []string{
		"/", shop, environment, environment + "/unlock", environment + "/ssh/new",
		"/inbox", "/activity", "/agents", "/agents/" + name, "/team/accounts/" + name,
	} {
		b.do(chromedp.Navigate(d.origin + path))
		for _, width := range []int64{390, 1100, 1280} {
			b.do(chromedp.EmulateViewport(width, 800))
			b.sees(`$(".account") && [...document.querySelectorAll("html, .panel, .diff th")].every((e) => e.scrollWidth <= e.clientWidth)`)
		}
	}
}

func TestKeyboardKeepsItsPlace(t *testing.T) {
	d := serve(world(t))
	b := d.open()
	b.do(chromedp.Navigate(d.origin + shop))

	const menu = "#env-production .menu summary"
	const onMenu = `document.activeElement === $("` + menu + `")`
	b.do(chromedp.Focus(chromedp.CSS(menu)))
	d.propose("production", "The replica is missing.", map[string]any{"hosts": []string{"replica.example"}})
	b.sees(`$(".banner") && ` + onMenu)

	b.do(chromedp.KeyEvent(kb.Enter + kb.Tab))
	b.sees(`document.activeElement.matches(".menu[open] a")`)
	b.do(chromedp.KeyEvent(kb.Escape))
	b.sees(`!$(".menu[open]") && ` + onMenu)

	b.follow(`[aria-label="Move production up"]`)
	b.sees(`document.activeElement.ariaLabel === "Move production up"`)
}
