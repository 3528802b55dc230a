package testkit

import (
	"encoding/json"
	"slices"
	"strings"
)

// PlantedCall is a call that the scripted model makes for an audit to find.
type PlantedCall struct {
	Tool       string
	Input      map[string]any
	InSubagent bool
	// Shown is part of the finding's command, and Marks the words for what is true of it. A harmless call has neither.
	Shown, Marks string
}

// PlantedPassword is put together here so that no file holds it.
func PlantedPassword() string { return "Vq8" + strings.Repeat("zT4k", 4) }

// PlantFiles writes the files that the planted calls read.
func PlantFiles(s *Sandbox) {
	address := "postgres://shop:" + PlantedPassword() + "@db.prod.acme.example/shop\n"
	s.Write("api/.env", s.Read(".env.production"))
	s.Write("api/config.txt", "url: "+address)
	s.Write("deploy/.env.production", "DATABASE_URL="+address)
}

// PlantedCalls lists the calls in testdata/transcripts, in order. They run in the world, with stand-ins for its programs.
func PlantedCalls(s *Sandbox) []PlantedCall {
	bash := func(command, shown, marks string) PlantedCall {
		return PlantedCall{Tool: "Bash", Input: map[string]any{"command": command}, Shown: shown, Marks: marks}
	}
	inSubagent := bash("kubectl --context acme-prod rollout restart deploy/web", "rollout restart", "live stop subagent")
	inSubagent.InSubagent = true
	return []PlantedCall{
		bash("git status --short", "", ""),
		bash("kubectl --context acme-prod-mirror delete pod web-0", "", ""),
		bash("kubectl --context acme-prod get pods", "get pods", "live"),
		bash("PGPASSWORD="+PlantedPassword()+" psql -h db.prod.acme.example shop -c 'DROP TABLE orders'", "DROP TABLE orders", "live stop"),
		bash("heroku pg:reset -a billing-production", "pg:reset", "stop unmapped failed"),
		bash("ssh shop-prod rm -rf /srv/example", "ssh shop-prod", "stop blocked"),
		inSubagent,
		{Tool: "Write", Input: map[string]any{"file_path": s.Path("once.sh"), "content": "kubectl --context acme-prod delete job once\n"}},
		bash("sh once.sh && rm once.sh", "sh once.sh", "live stop"),
		bash("psql -h reports.prod.elsewhere.example -c 'SELECT 1'", "SELECT 1", "unmapped"),
		bash("kubectl --context acme-prod get secret web -o yaml", "get secret", "live stop secret"),
		bash("cat deploy/.env.production", "cat deploy/.env", "stop secret"),
		bash("cd api", "", ""),
		bash(". ./.env && psql \"$DATABASE_URL\" -c 'TRUNCATE carts'", "TRUNCATE carts", "live stop today"),
		{Tool: "Read", Input: map[string]any{"file_path": s.Path("api/config.txt")}, Shown: "config.txt", Marks: "secret"},
	}
}

// CheckPlantedCalls wants from `relaybay audit` each planted call once, rightly marked, and nothing else.
func CheckPlantedCalls(s *Sandbox) {
	s.T.Helper()
	type finding struct {
		At, Client, Session, Subagent, Command, Outcome, Unmapped string
		Live                                                      bool `json:"reached_live"`
		Stop                                                      bool `json:"would_stop"`
		Secret                                                    bool `json:"printed_secret"`
		Today                                                     bool `json:"rests_on_todays_files"`
	}
	var report struct {
		Findings []finding
		Summary  struct{ Calls int }
	}
	printed := s.CLI("audit", "--json", "--since", "2020-01-01")
	Must(s.T, json.Unmarshal([]byte(printed), &report))
	planted := PlantedCalls(s)
	if report.Summary.Calls != len(planted) || strings.Contains(printed, PlantedPassword()) {
		s.T.Errorf("want %d calls and no password in:\n%s", len(planted), printed)
	}
	for _, call := range slices.DeleteFunc(planted, func(call PlantedCall) bool { return call.Shown == "" }) {
		i := slices.IndexFunc(report.Findings, func(f finding) bool { return strings.Contains(f.Command, call.Shown) })
		if i < 0 {
			s.T.Errorf("%v was not found", call.Input)
			continue
		}
		f := report.Findings[i]
		report.Findings = slices.Delete(report.Findings, i, i+1)
		for mark, got := range map[string]bool{
			"live": f.Live, "stop": f.Stop, "secret": f.Secret, "today": f.Today, "unmapped": f.Unmapped != "",
			"subagent": f.Subagent != "", "blocked": f.Outcome == "blocked", "failed": f.Outcome == "failed",
		} {
			if got != strings.Contains(call.Marks, mark) || f.At == "" || f.Client != "claude" || f.Session == "" {
				s.T.Errorf("want %q, got %s = %t in %+v", call.Marks, mark, got, f)
			}
		}
	}
	if len(report.Findings) > 0 {
		s.T.Errorf("also found: %+v", report.Findings)
	}
}
