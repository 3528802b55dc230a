package adapters

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"relaybay/internal/client"
	"relaybay/internal/client/settings"
	"relaybay/internal/testkit"
	"relaybay/pkg/home"
)

// roundTrip installs into a file that began as text, installs again from another folder, uninstalls, and wants the very bytes back.
func roundTrip(t *rapid.T, top, name, file, text string) {
	named, _ := Named(name)
	adapter, path := named[0], filepath.Join(top, file)
	m := client.Machine{Home: top, Project: filepath.Join(top, "shop"), SystemRoot: top, Getenv: func(string) string { return "" }}
	apply := func(plan *settings.Plan, err error) int {
		if err == nil {
			err = plan.Apply()
		}
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		return len(plan.Changes)
	}
	install := func(folder string) int {
		setup := settings.Setup{Scope: client.User, Hook: folder + "/relaybay-hook", Server: folder + "/relaybay-mcp", Home: folder + "/data"}
		return apply(settings.PlanInstall(home.Dir(top), adapter.Targets(m, setup)))
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
		t.Fatalf("cannot write %s", path)
	}
	const folder = "/opt/a b/$new&ü"
	install("/old")
	install(folder)
	in := adapter.Inspect(m)
	isOurs := func(s client.Server) bool {
		return s.Command == folder+"/relaybay-mcp" && s.Env[client.HomeVariable] == folder+"/data"
	}
	if in.Hook == nil || in.Hook.Argv[0] != folder+"/relaybay-hook" || !slices.ContainsFunc(in.Servers, isOurs) || install(folder) != 0 {
		t.Fatalf("after an install into %q: %+v %+v", text, in, in.Hook)
	}
	apply(settings.PlanUninstall(home.Dir(top), adapter.Targets(m, settings.Setup{Scope: client.User})))
	if after, _ := os.ReadFile(path); string(after) != text {
		t.Fatalf("began as\n%q\nand ended as\n%q", text, after)
	}
}

func TestAnyLayoutOfCommentsSurvives(t *testing.T) {
	top := t.TempDir()
	testkit.Property(t, func(r *rapid.T) {
		members := rapid.SliceOfNDistinct(rapid.SampledFrom([]string{
			`"url" : "https://a/*b"`, `"hooks" : { }`, `"hooks" : { "AfterTool" : [ ] , "BeforeTool" : [ { "hooks" : [ ] } ] }`,
			`"mcpServers" : { }`, `"mcpServers" : { "x" : { } , }`,
		}), 0, 3, rapid.ID).Draw(r, "members")
		var text strings.Builder
		for token := range strings.FieldsSeq("{ " + strings.Join(members, " , ") + " }") {
			text.WriteString(token + rapid.SampledFrom([]string{"", " ", "\n  ", " // a, \"b\" }\n", "\n  // c\n", "/* d */"}).Draw(r, "between"))
		}
		roundTrip(r, top, "gemini", ".gemini/settings.json", text.String())
	})
}

func TestAnyLayoutOfTOMLSurvives(t *testing.T) {
	top := t.TempDir()
	testkit.Property(t, func(r *rapid.T) {
		lines := rapid.SliceOfDistinct(rapid.SampledFrom([]string{
			"", " ", "# a remark", "model = 'o3' # why", "[mcp_servers]", "[ mcp_servers.\"docs\" ]", "[[skills.config]]",
			"notes = '''\n[mcp_servers.relaybay]\n'''", "list = [\n[1],\n]",
		}), rapid.ID).Draw(r, "lines")
		text := strings.Join(lines, "\n") + rapid.SampledFrom([]string{"", "\n", "\n\n"}).Draw(r, "end")
		if rapid.Bool().Draw(r, "CRLF") {
			text = strings.ReplaceAll(text, "\n", "\r\n")
		}
		roundTrip(r, top, "codex", ".codex/config.toml", rapid.SampledFrom([]string{"", "\ufeff"}).Draw(r, "mark")+text)
	})
}
