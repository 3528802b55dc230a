package cli

import (
	"bufio"
	"context"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"relaybay/internal/audit"
	"relaybay/internal/client"
	"relaybay/pkg/home"
)

// findingsShown is how many of each kind an audit prints, unless it is asked for all.
const findingsShown = 20

func (a *app) auditCommand() *cobra.Command {
	var since string
	var all bool
	command := a.withJSON(&cobra.Command{
		Use:   "audit",
		Short: "Show what agents on this machine have already done to live",
		Long: "Reads the coding agents' own transcripts, and judges each past call by today's maps and policy.\n" +
			"It runs nothing, changes nothing and sends nothing. Commands are shown without their secrets.",
		Example: "  relaybay audit\n  relaybay audit --since 7d --all\n  relaybay audit --json",
		Args:    takes(0, 0),
		RunE: func(command *cobra.Command, _ []string) error {
			from, err := parseTime("since", since)
			if err != nil {
				return err
			}
			limit := findingsShown
			if all {
				limit = math.MaxInt
			}
			return a.audit(command.Context(), from, limit)
		},
	})
	command.Flags().StringVar(&since, "since", "30d", "look at calls from this `time` on: an age such as 7d, or a date")
	command.Flags().BoolVar(&all, "all", false, "list every finding, and not only the newest of each kind")
	return command
}

func (a *app) audit(ctx context.Context, since time.Time, limit int) error {
	dir, err := home.Find()
	if err != nil {
		return err
	}
	pass, err := audit.New(ctx, dir, since)
	if err != nil {
		return err
	}
	done := a.showProgress(pass)
	if a.json {
		defer done()
		return a.streamAudit(ctx, pass)
	}
	report, err := pass.Report(ctx, limit)
	done()
	if err != nil {
		return err
	}
	a.printAudit(report)
	return nil
}

// offerAudit ends `init`. Transcripts are the person's own, so they are read only on a yes.
func (a *app) offerAudit(ctx context.Context) error {
	since := time.Now().Add(-audit.DefaultSpan)
	dir, err := home.Find()
	if err != nil {
		return err
	}
	if pass, err := audit.New(ctx, dir, since); err == nil && pass.Progress().Transcripts > 0 && a.interactive() && !a.yes {
		a.printf("\n")
		if a.confirm("See what agents have done to live in the last 30 days? Their transcripts are only read.") == nil {
			return a.audit(ctx, since, findingsShown)
		}
	}
	a.printf("\n`relaybay audit` shows what agents on this machine have already done to live.\n")
	return nil
}

// showProgress reports on standard error until done is called: in place on a terminal, and elsewhere a line now and then.
func (a *app) showProgress(pass *audit.Audit) (done func()) {
	const eraseLine = "\r\x1b[K"
	every, start, end := time.Second, "", "\n"
	if isTerminal(a.errOut) && (!a.json || !isTerminal(a.out)) {
		every, start, end = 100*time.Millisecond, eraseLine, ""
	}
	show := func() {
		p := pass.Progress()
		_, _ = fmt.Fprintf(a.errOut, "%srelaybay: read %d of %s, judged %s%s", start, p.Finished, count(p.Transcripts, "transcript"),
			count(p.Calls, "call"), end)
	}
	if start == eraseLine {
		show()
	}
	stop, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		ticks := time.NewTicker(every)
		defer ticks.Stop()
		for {
			select {
			case <-ticks.C:
				show()
			case <-stop:
				_, _ = fmt.Fprint(a.errOut, start)
				return
			}
		}
	}()
	return func() {
		close(stop)
		<-stopped
	}
}

// streamAudit prints each finding as it is made, so that none has to be kept.
func (a *app) streamAudit(ctx context.Context, pass *audit.Audit) error {
	buffer := bufio.NewWriter(a.out)
	out := &app{out: buffer}
	out.printf("{\"findings\": [\n")
	separator := " "
	summary, err := pass.Run(ctx, func(finding *audit.Finding) error {
		out.printf("%s", separator)
		separator = ","
		return out.encode(finding, "")
	})
	if err != nil {
		return err
	}
	out.printf("],\n\"summary\": ")
	if err := out.printJSON(summary); err != nil {
		return err
	}
	out.printf("}\n")
	return buffer.Flush()
}

func (a *app) printAudit(report *audit.Report) {
	marked := false
	for _, section := range report.Sections {
		a.printf("%v\n", bold.on(fmt.Sprintf("%s (%d)", section.Title, section.Total)))
		for _, finding := range section.Findings {
			a.printFinding(finding)
			marked = marked || finding.RestsOnTodaysFiles
		}
		if section.Omitted() > 0 {
			a.printf("  and %d older, which `relaybay audit --all` lists\n", section.Omitted())
		}
		a.printf("\n")
	}
	if marked {
		a.printf("%v\n\n", dim.on("* The verdict rests on today's files or variables, which may have been different then."))
	}
	a.printAuditSummary(report.Summary)
}

// commandColumns keeps a long script to its start. The JSON has the rest.
const commandColumns = 300

func (a *app) printFinding(f *audit.Finding) {
	where := strings.TrimSpace(f.Project + " " + f.Environment)
	if f.Environment == "" && f.Unmapped != "" {
		where = f.Unmapped
	}
	notes := ""
	if f.Outcome != client.Ran && f.Outcome != "" {
		notes += ", " + string(f.Outcome) + " at the time"
	}
	if f.RestsOnTodaysFiles {
		notes += " *"
	}
	command := []rune(strings.Join(strings.Fields(f.Command), " "))
	if len(command) > commandColumns {
		command = append(command[:commandColumns], '…')
	}
	a.printf("  %v  %s  %s: %v, %v%s\n    %s\n",
		dim.on(moment(f.At)), f.Agent(), where, f.Effect, verdictStyle(f.Verdict.String()), notes, string(command))
}

func (a *app) printAuditSummary(s *audit.Summary) {
	number := func(n int) string { return humanize.Comma(int64(n)) }
	if s.Transcripts == 0 {
		a.printf("No coding agent on this machine has a transcript that changed since %s.\n", moment(s.Since))
	} else {
		a.printf("Since %s, agents made %s in %s.\n", moment(s.Since), count(s.Calls, "call"), count(s.Transcripts, "transcript"))
		var targets []string
		for _, target := range s.Unmapped[:min(len(s.Unmapped), findingsShown)] {
			targets = append(targets, target.Name+" ("+count(target.Calls, "call")+")")
		}
		a.fields(
			"reached live", fmt.Sprintf("%s, of which %s did more than read", number(s.ReachedLive), number(s.ChangedLive)),
			"printed a live secret", number(s.SecretsPrinted),
			"would have been stopped", fmt.Sprintf("%s, or %g per 1,000 calls", number(s.WouldStop), s.InterruptionsPer1000),
			"look live, on no map", strings.Join(targets, ", "),
			"lines that could not be read", number(s.UnreadableLines))
	}
	if s.SecretsPrinted > 0 {
		a.printf("A printed secret has gone to the model's provider and lies in the transcript. Replace it.\n")
	}
	if s.NoMap {
		a.printf("No project is registered, so live is known only by its names and by relaybay.toml files. Run `relaybay init` in a project.\n")
	}
	for _, problem := range s.Problems {
		a.warnf("%s", problem)
	}
}
