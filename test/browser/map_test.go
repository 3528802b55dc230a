package browser

import (
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"relaybay/internal/testkit"
)

func TestEmptyHomeSaysWhatToRun(t *testing.T) {
	t.Parallel()
	pages := serve(testkit.New(t)).owner().crawl()
	pages[0].shows("No project is registered", "relaybay init", "a safety net, not a sandbox")
}

func TestEveryKindOfEntryIsAddedEditedAndRemoved(t *testing.T) {
	d := serve(world(t))
	v, demo := d.owner(), shop+"/environments/demo"
	v.post(shop+"/new-environment", "name", "demo", "kind", "test", "sign_in.allowed", "on").shows("Added demo")
	bare := d.CLI("export")
	for kind, key := range map[string]string{
		"stages": "value", "hosts": "value", "paths": "value", "ssh": "host", "kubectl": "context", "database": "host",
		"gitops": "repository", "cloud": "id", "mcp": "server", "link": "url", "sign_in": "user",
	} {
		scheme := map[string]string{"link": "https://"}[kind]
		save := func(address, value string) page {
			return v.post(address, key, scheme+value, "provider", "aws", "sign_in.allowed", "on").is(http.StatusOK)
		}
		address := func(p page) string { return regexp.MustCompile(demo + "/" + kind + "/[0-9a-f]{12}").FindString(p.body) }
		first := address(save(demo+"/"+kind+"/new", "first.example").shows("first.example", "just now by"))
		if got := v.get(first).field(key); got != scheme+"first.example" {
			t.Errorf("the form of %s shows %q", kind, got)
		}
		second := address(save(first, "second.example").shows("second.example").lacks("first.example"))
		v.confirm("from demo?", second+"/remove").shows("Removed")
		v.get(shop).lacks("second.example")
	}
	if after := d.CLI("export"); after != bare {
		t.Errorf("adding and removing left a trace:\n%s", after)
	}
	v.confirm("Remove demo?", demo+"/remove")
	v.get(demo).is(http.StatusNotFound)
}

func TestReordering(t *testing.T) {
	d := serve(world(t))
	v := d.owner()
	v.post(production+"/move", "by", "-1").is(http.StatusOK)
	stage := v.get(shop).link("Edit Stage production")
	v.post(stage+"/move", "by", "1").is(http.StatusOK)
	if got := v.get(stage).field("value"); got != "production" {
		t.Errorf("the entry's address now opens %s", got)
	}
	file := d.CLI("export")
	if strings.Index(file, `name = "production"`) > strings.Index(file, `name = "staging"`) || !strings.Contains(file, `["prod", "production"]`) {
		t.Error(file)
	}
}

func TestStaleFormIsRefusedAndEchoesNoSecret(t *testing.T) {
	d := serve(world(t))
	v := d.owner()
	d.CLI("env", "set", "production", "--level", "none")
	refused := v.post(production, "was.name", "production", "name", "production", "was.kind", "live", "kind", "live",
		"was.level", "", "level", "", "was.base_url", "https://shop.acme.example", "base_url", "https://new.example", "notes", fakeSecret).
		is(http.StatusConflict).shows("has changed since you loaded it", "Every capability inherit none").lacks(fakeSecret)
	if refused.field("was.level") != "none" || refused.field("base_url") != "https://new.example" {
		t.Error("the refused form must keep what was typed, over what is stored now")
	}
	v.get(production).lacks("new.example")

	d.SetPolicy("[guard]\nmode = \"block\"\n")
	v.post("/policy", "form", "guard", "was.guard.mode", "", "guard.mode", "ask").is(http.StatusConflict).shows("yours would replace it")
	d.judges(scale, "deny")
}

func TestLooseningLiveWantsAConfirmation(t *testing.T) {
	d := serve(world(t))
	v := d.owner()
	fields := func(pairs ...string) []string {
		return append(pairs, "name", "production", "kind", "live", "base_url", "https://shop.acme.example")
	}
	consent := v.post(production, fields("levels.kubectl", "ask")...).shows("from read to ask for kubectl").field("confirm")
	v.post(production, fields("levels.kubectl", "full", "confirm", consent)...).shows("Nothing has changed yet")
	d.judges(scale, "warn")
	v.post(production, fields("levels.kubectl", "ask", "confirm", consent)...).shows("Saved production", "kubectl ask")
	d.judges(scale, "ask")
	v.get(production).shows("ask environment levels", "read built-in")

	v.confirm("acme-prod (shop) is no longer guarded", v.get(shop).link("Edit Kubernetes acme-prod")+"/remove")
	d.Write("relaybay.toml", d.CLI("export")) // or the file, which still lists it, would hold
	d.CLI("policy", "set", "guard.presume_live", "false", "--yes")
	d.judges(scale, "silent")
}

func TestSignInCannotBeOnForLive(t *testing.T) {
	d := serve(world(t))
	v, staging := d.owner(), shop+"/environments/staging"
	v.post(shop+"/new-environment", "name", "europe", "kind", "live", "sign_in.allowed", "on").shows("can never be on")
	v.post(production+"/sign_in/new", "sign_in.allowed", "on").is(http.StatusUnprocessableEntity)
	v.post(staging, "name", "staging", "kind", "live", "sign_in.allowed", "on").is(http.StatusOK)
	if shown := d.CLI("env", "show", "staging", "--json"); !strings.Contains(shown, `"sign_in_allowed": false`) {
		t.Error(shown)
	}
	v.post(shop+"/environments/local", "name", "local", "kind", "local").shows("Agents may not sign in")
}

func TestUnlockAndLock(t *testing.T) {
	d := serve(world(t))
	v := d.owner()
	v.get(production + "/unlock").shows("kubectl goes from read to full")
	v.post(production+"/unlock", "for", "soon").is(http.StatusUnprocessableEntity)
	v.post(production+"/unlock", "for", "30m", "capability", "kubectl").shows("production is unlocked", "min left")
	d.judges(scale, "silent")
	d.judges("ssh shop-prod touch /srv/flag", "warn")
	v.post(production + "/lock").lacks("is unlocked")
	d.judges(scale, "warn")
}

func TestInboxRejectsWithANoteAndKnowsWhatIsStale(t *testing.T) {
	d := serve(world(t))
	v := d.owner()
	d.propose("production", "I need to scale.", map[string]any{"level": "full"})
	d.propose("production", "Or at least ask.", map[string]any{"level": "ask"})
	v.get("/inbox").shows("I need to scale.", "level goes from read to full")
	v.confirm("from read to ask", "/inbox/proposals/2/accept")
	d.judges(scale, "ask")

	v.get("/inbox").shows("can no longer be accepted")
	v.post("/inbox/proposals/1/accept").is(http.StatusConflict)
	v.post("/inbox/proposals/1/reject", "note", fakeSecret).is(http.StatusUnprocessableEntity).lacks(fakeSecret)
	v.post("/inbox/proposals/1/reject", "note", "Asking is enough.", "back", "/inbox").shows("Nothing is waiting")
	if seen := d.MCP().Call("project_snapshot", nil); !strings.Contains(seen, "Asking is enough.") {
		t.Error(seen)
	}
}

func TestPolicyPages(t *testing.T) {
	d := serve(world(t))
	v := d.owner()
	v.post("/policy", "form", "guard", "guard.mode", "block").shows("Saved")
	d.judges(scale, "deny")
	v.confirm("from block to ask", shop+"/policy", "form", "guard", "guard.mode", "ask", "levels.test.ssh", "none")
	d.judges(scale, "ask")
	d.judges("ssh shop-staging uptime", "ask")
	v.post(shop+"/policy", "form", "try", "command", "TOKEN="+fakeSecret+" "+scale).
		shows("kubectl.scale", "read built-in", "ask project policy").lacks(fakeSecret)

	rule := []string{"id", "shopctl.wipe", "pattern", "shopctl wipe", "environment", "production", "effect", "destroy"}
	v.post(shop+"/policy/new-rule", append(rule, "matches", "shopctl status")...).is(http.StatusUnprocessableEntity)
	v.post(shop+"/policy/new-rule", append(rule, "matches", "shopctl wipe\r\n\r\nshopctl -v wipe")...).shows("shopctl wipe")
	d.judges("shopctl wipe", "ask")
	v.confirm("rule shopctl is disabled", shop+"/policy", "form", "disabled", "guard.disable_rules", "shopctl")
	d.judges("shopctl wipe", "silent")
	v.confirm("Remove the rule shopctl.wipe?", shop+"/policy/rules/shopctl.wipe/remove").shows("No rules of your own")

	note := func() page {
		return v.post(production+"/link/new", "url", "https://wiki.example", "notes", "see bk-1234")
	}
	v.post("/policy/new-detector", "id", "billing", "pattern", "bk-[0-9").is(http.StatusUnprocessableEntity).shows("Pattern: is not")
	v.post("/policy/new-detector", "id", "billing", "pattern", "bk-[0-9]{4}").shows("Saved")
	note().is(http.StatusUnprocessableEntity).lacks("bk-1234")
	v.post("/policy", "form", "detection", "secrets.excuse", "^postgres$\r\n^"+fakeSecret+"$").
		is(http.StatusUnprocessableEntity).shows("first few characters").lacks(fakeSecret)
	v.post(shop+"/policy", "form", "detection", "secrets.disable", "billing").shows("Saved")
	note().is(http.StatusOK)

	d.SetPolicy("mode = = 1")
	v.get("/").shows("policy.toml is broken")
}

func TestProjectIsRenamedAndRemoved(t *testing.T) {
	d := serve(world(t))
	v := d.owner()
	v.post(shop+"/settings", "name", "Storefront").shows("Storefront")
	v.confirm("production is removed", shop+"/remove").shows("No project is registered")
	testkit.Must(t, os.Remove(d.Path("relaybay.toml")))
	d.CLI("policy", "set", "guard.presume_live", "false", "--yes")
	d.judges(scale, "silent")
}
