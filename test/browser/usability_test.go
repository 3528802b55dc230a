package browser

import (
	"strings"
	"testing"

	"relaybay/internal/testkit/browser"
)

func TestLongNamesStayInTheirPanels(t *testing.T) {
	d := serve(world(t))
	name := strings.Repeat("longname", 8)
	d.CLI("env", "add", name, "--kind", "live")
	d.propose(name, strings.Repeat(name, 4), map[string]any{"level": "full"})
	d.CLI("spawn", name, strings.Repeat(name, 4))
	token := d.account(name, "relaybay-admin")
	b := d.open("/")
	b.Follow(`[aria-label="Sign out"]`)
	b.Write("#token", token)
	b.Follow(".door button")

	environment := shop + "/environments/" + name
	for _, path := range []string{
		"/", shop, environment, environment + "/unlock", environment + "/ssh/new",
		"/inbox", "/activity", "/agents", "/agents/" + name, "/team/accounts/" + name,
	} {
		b.Go(d.origin + path)
		for _, width := range []int{360, 1100, 1280} {
			b.Resize(width, 800)
			b.Sees(`$(".account") && [...document.querySelectorAll("html, .panel, .diff th")].every((e) => e.scrollWidth <= e.clientWidth)`)
		}
	}
}

func TestKeyboardKeepsItsPlace(t *testing.T) {
	d := serve(world(t))
	b := d.open("/")
	b.Go(d.origin + shop)

	const menu = "#env-production .menu summary"
	const onMenu = `document.activeElement === $("` + menu + `")`
	b.Write(menu, "")
	d.propose("production", "The replica is missing.", map[string]any{"hosts": []string{"replica.example"}})
	b.Sees(`$(".banner") && ` + onMenu)

	b.Keys(browser.Enter + browser.Tab)
	b.Sees(`document.activeElement.matches(".menu[open] a")`)
	b.Keys(browser.Escape)
	b.Sees(`!$(".menu[open]") && ` + onMenu)

	b.Click(`[aria-label="Move production up"]`)
	b.Sees(`document.activeElement.ariaLabel === "Move production up"`)
}
