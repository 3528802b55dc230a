//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// pastCommand gives an agent's i-th command. Each is different, and one in fifty reaches live.
func pastCommand(i int) string {
	commands := []string{
		"git status --short src/m%d", "grep -rn 'name%d' src | head -20", "cd src && ls -la m%d", "npm run lint -- src/m%d.ts 2>&1 | tail -20",
		"sed -n '1,%dp' README.md", "git diff HEAD~%d --stat", "go test ./... -run Test%d", "cat docs/page%d.md",
		"git add -A && git commit -m 'Step %d'", "curl -s http://localhost:3000/items/%d | jq .",
	}
	switch i % 100 {
	case 0:
		return fmt.Sprintf("kubectl --context acme-prod delete pod web-%d", i)
	case 50:
		return fmt.Sprintf("psql -h db.prod.acme.example shop -c 'SELECT * FROM orders WHERE id = %d'", i)
	}
	return fmt.Sprintf(commands[i%len(commands)], i)
}

// addTranscripts writes sessions of 500 calls, from the first call and result that the real client recorded in testdata.
func (w *world) addTranscripts(calls int) {
	const perSession, recorded = 500, "git status --short"
	var pair string
	for _, file := range must(filepath.Glob("testdata/transcripts/claude/*.jsonl")) {
		lines := strings.SplitAfter(string(must(os.ReadFile(file))), "\n")
		for i, line := range lines {
			if strings.Contains(line, recorded) && !strings.Contains(line, "requestSessionId") {
				pair = strings.ReplaceAll(line+lines[i+1], "$HOME", w.home)
			}
		}
	}
	for first := 0; first < calls; first += perSession {
		file := must(os.Create(w.write(fmt.Sprintf(".claude/projects/shop/%d.jsonl", first), "")))
		lines := bufio.NewWriter(file)
		for i := first; i < first+perSession; i++ {
			must(lines.WriteString(strings.ReplaceAll(pair, `"`+recorded+`"`, string(must(json.Marshal(pastCommand(i)))))))
		}
		check(lines.Flush())
		check(file.Close())
	}
}

// audit gives the time and the peak memory of an audit that must find so many calls.
func (w *world) audit(calls int) (time.Duration, float64) {
	cmd := w.command("relaybay", "audit", "--json", "--since", "2020-01-01")
	output := must(os.Create(filepath.Join(w.home, "audit.json"))) // kept in memory, it would count towards the next child's peak
	defer output.Close()
	cmd.Stdout = output
	start := time.Now()
	check(cmd.Run())
	took := time.Since(start)
	must(output.Seek(-500, io.SeekEnd))
	if end := string(must(io.ReadAll(output))); !strings.Contains(end, fmt.Sprintf(`"calls": %d,`, calls)) ||
		!strings.Contains(end, fmt.Sprintf(`"reached_live": %d,`, calls/50)) {
		panic("the audit ended with " + end)
	}
	return took, peakMegabytes(cmd)
}

func auditTranscripts(b *bench) {
	const calls, sampled = 100_000, 1000
	small, large := b.newWorld(), b.newWorld()
	small.addTranscripts(calls / 10)
	large.addTranscripts(calls)
	var audits, hooks []time.Duration
	var smallPeaks, largePeaks []float64
	for range 3 {
		_, peak := small.audit(calls / 10)
		smallPeaks = append(smallPeaks, peak)
		took, peak := large.audit(calls)
		audits, largePeaks = append(audits, took), append(largePeaks, peak)
		var sample time.Duration
		for i := range sampled {
			want := ""
			if i%100 == 0 {
				want = asks
			}
			sample += small.hook(pastCommand(i), want)()
		}
		hooks = append(hooks, sample*calls/sampled)
	}
	smallPeak, largePeak := median(smallPeaks), median(largePeaks)
	times := float64(median(hooks)) / float64(median(audits))
	b.row("the hook on each of 100,000 calls (from 1,000), against their audit", milliseconds(median(hooks)), milliseconds(median(audits)),
		fmt.Sprintf("%.1fx", times), "20x or more", times >= 20)
	b.row("audit, peak memory on 100,000 calls against 10,000", fmt.Sprintf("%.1f MB", largePeak), fmt.Sprintf("%.1f MB", smallPeak),
		fmt.Sprintf("%.2fx", largePeak/smallPeak), "1.25x", largePeak <= 1.25*smallPeak)
}

// hookWithProjectFile shows what it costs that a relaybay.toml tightens at once.
func hookWithProjectFile(b *bench) {
	without, applied, changed := b.newWorld(), b.newWorld(), b.newWorld()
	check(os.Remove(filepath.Join(without.project, "relaybay.toml")))
	text := string(must(os.ReadFile(filepath.Join(changed.project, "relaybay.toml"))))
	changed.write("shop/relaybay.toml", text+"\n[[environment.database]]\nhost = \"ledger.acme.example\"\n")
	b.compare(600, without.hook(ordinaryCall, ""),
		work{"hook, relaybay.toml as applied, against no file", 1.03, applied.hook(ordinaryCall, "")},
		work{"hook, relaybay.toml that adds to live, against no file", 2, changed.hook(ordinaryCall, "")})
}

// listEnvironments fills relaybay.toml up to a number of them.
func (w *world) listEnvironments(environments int) {
	var text strings.Builder
	text.Write(must(os.ReadFile(filepath.Join(w.project, "relaybay.toml"))))
	for i := range environments - 3 { // the world has three
		fmt.Fprintf(&text, "\n[[environment]]\nname = 'e%[1]d'\nkind = 'live'\nstages = ['e%[1]d']\nssh = [{ alias = 'web%[1]d' }]\n"+
			"kubectl = [{ context = 'cluster%[1]d' }]\ndatabase = [{ host = 'db%[1]d.example' }]\n", i)
	}
	w.write("shop/relaybay.toml", text.String())
}

func doctorAtScale(b *bench) {
	doctor := func(environments int) func() time.Duration {
		w := b.newWorld()
		w.listEnvironments(environments)
		w.cli("apply", "--yes", "relaybay.toml")
		w.cli("install", "--client", "claude")
		return func() time.Duration { return timed(w.command("relaybay", "doctor"), nil, "The guard is in force.") }
	}
	b.compare(5, doctor(100), work{"doctor, 1,000 environments against 100", linear, doctor(1000)})
}
