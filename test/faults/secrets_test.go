//go:build unix

package faults_test

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"relaybay/internal/testkit"
)

func TestPlantedSecretsReachNoFileOrMessage(t *testing.T) {
	s := testkit.World(t)
	const mark = "Zq7k9Xw2"
	password, token := mark+"Lm5Rt8", "ghp_"+mark+strings.Repeat("aB3x", 7)
	url := "postgres://shop:" + password + "@db.prod.acme.example/shop"
	clean := func(where, text string) {
		t.Helper()
		if strings.Contains(strings.ToLower(text), strings.ToLower(mark)) {
			t.Errorf("a secret is in %s: %.500q", where, text)
		}
	}
	cli := func(args ...string) {
		t.Helper()
		clean(fmt.Sprint("the output of ", args), fmt.Sprint(s.Run("relaybay", args...)))
	}
	server := s.MCP()
	tool := func(name string, args map[string]any) {
		t.Helper()
		clean("the result of "+name, fmt.Sprint(server.Try(name, args)))
	}
	files := func() {
		t.Helper()
		testkit.Must(t, filepath.WalkDir(s.Data, func(path string, entry fs.DirEntry, err error) error {
			if info, _ := entry.Info(); info.Mode().Perm()&0o077 != 0 {
				t.Errorf("%s is not private: %v", path, info.Mode())
			}
			if !entry.IsDir() {
				clean(path, s.Read(path))
			}
			return err
		}))
	}

	s.Write(".env", "DATABASE_URL="+url+"\n")
	commands := []string{
		"kubectl --context acme-prod --token " + token + " delete ns shop",
		"kubectl --context acme-prod create secret generic s --from-literal=password=" + password,
		"psql " + url + " -c 'drop table orders'",
		"PGPASSWORD=" + password + " psql -h db.prod.acme.example -c 'delete from orders'",
		"mysql -h mysql.acme.example -p" + password + " billing -e 'drop table t'",
		"curl -X DELETE -H 'Authorization: Bearer " + token + "' https://api.acme.example/orders",
		"source .env && psql \"$DATABASE_URL\" -c 'drop table orders'",
		"psql " + url + " -c 'unclosed",
	}
	for _, command := range commands {
		clean("the hook's reply", fmt.Sprint(s.Ask(command)))
		cli("check", "--json", command)
		tool("command_check", map[string]any{"command": command})
	}
	call := testkit.Case{Tool: "mcp__live-db__query", Input: fmt.Appendf(nil, `{"sql":"drop table t","password":%q}`, password)}
	clean("the hook's reply", fmt.Sprint(s.Show(call)))
	files()

	s.Write("leaky.toml", generation(0)+"policy.rule = [{ id = 'r', program = 'p', effect = 'write', notes = '"+url+"' }]")
	cli("apply", "--yes", "leaky.toml")
	cli("policy", "set", "secrets.excuse", "^"+token+"$", "--yes")
	s.Write("excused.toml", generation(0)+"policy.secrets.excuse = ['"+token+"']")
	cli("apply", "--yes", "excused.toml")
	cli("env", "set", "production", "--database", url)
	cli("env", "show", token)
	cli("policy", "set", "guard.disable_rules", token, "--yes")
	tool("environment_propose", map[string]any{"environment": "production", "change": map[string]any{"notes": url}, "reason": "r"})
	tool("environment_propose", map[string]any{"environment": "production", "change": map[string]any{token: 1}, "reason": token})
	tool("project_snapshot", map[string]any{"project": token})
	s.SetPolicy("# " + token + "\nmode = " + token)
	clean("the hook's reply", fmt.Sprint(s.Ask(deleteOnLive)))
	cli("policy", "show")
	testkit.Must(t, os.Remove(data(s, "policy.toml")))

	cli("journal", "--json")
	if got := strings.Count(s.CLI("journal", "--json"), `"live.action"`); got != len(commands)+2 {
		t.Errorf("%d of %d calls were journalled", got, len(commands)+2)
	}
	files()
}

// pkg/guard plants a key at every word. This takes some of those calls through the real programs.
func TestAKeyPlantedInACaseReachesNoFileReplyExportOrResult(t *testing.T) {
	s, random := testkit.World(t), rand.New(rand.NewPCG(11, 12))
	server := s.MCP()
	var keys []string
	var said strings.Builder
	for _, c := range testkit.ReadCases(t, "*.jsonl") {
		for key, variant := range testkit.Planted(c, random) {
			if random.IntN(150) == 0 {
				keys = append(keys, strings.ToLower(key))
				fmt.Fprintln(&said, s.Show(variant))
				fmt.Fprintln(&said, fmt.Sprint(server.Try("command_check", map[string]any{"command": variant.Command})))
			}
		}
	}
	readFiles := func() {
		files, _ := filepath.Glob(filepath.Join(s.Data, "*")) // the pattern is well formed
		for _, file := range files {
			text, _ := os.ReadFile(file) // a folder holds nothing
			said.Write(text)
		}
	}
	readFiles()
	page := dashboardPages(t, s)
	exported := page("/activity/export.csv")
	said.WriteString(exported + page("/activity/export.json") + s.CLI("journal", "--json", "--limit", "0"))
	readFiles()
	all := strings.ToLower(said.String())
	for _, key := range keys {
		if at := strings.Index(all, key); at >= 0 {
			t.Errorf("a key is in %q", all[max(at-200, 0):at+len(key)])
		}
	}
	if masked := strings.Count(exported, "[masked]"); masked < len(keys)/5 {
		t.Errorf("of %d keys only %d were in calls that reached the journal", len(keys), masked)
	}
}
