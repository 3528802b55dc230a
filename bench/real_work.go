//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
)

// The targets, against an empty Go program.
const (
	medianTarget  = 1.7
	tailTarget    = 2.8
	importsTarget = 5
	realRounds    = 15
)

// sample is one event of the real work, with the times that it took.
type sample struct {
	group, name string
	// tuned marks the calls that may be looked at while tuning.
	tuned bool
	run   func() time.Duration
	times []time.Duration
}

const (
	beforeCalls = "before a call"
	afterCalls  = "after a call"
	importCalls = "following imports"
)

// realWork times the hook on every call of the projects in bench/projects, and on the event after each.
// The calls at the start of a project's archive are those to tune on, and those in its .held-out.txt give the figures.
func realWork(b *bench) {
	var samples []*sample
	var w *world
	for _, file := range must(filepath.Glob("bench/projects/*.txtar")) {
		archive := must(txtar.ParseFile(file))
		w = b.newProject(archive)
		w.cli("apply", "--yes", "relaybay.toml")
		project := strings.TrimSuffix(file, ".txtar")
		heldOut, _ := os.ReadFile(project + ".held-out.txt") // a new project may have none yet
		samples = slices.Concat(samples, w.samples(project, string(archive.Comment), true), w.samples(project, string(heldOut), false))
	}
	var floors []time.Duration
	for range realRounds {
		for turn, i := range rand.Perm(len(samples)) {
			samples[i].times = append(samples[i].times, samples[i].run())
			if turn%4 == 0 {
				floors = append(floors, w.empty())
			}
		}
	}
	b.reportRealWork(samples, median(floors))
}

// samples reads a project's calls, one a line: a command, or Read, Grep, Edit, Write or HEREDOC and a file.
// A command after IMPORTS runs with live's database in its variables, so that the project's own code has to be read.
func (w *world) samples(project, calls string, tuned bool) (samples []*sample) {
	for line := range strings.FieldsFuncSeq(calls, func(r rune) bool { return r == '\n' }) {
		name := filepath.Base(project) + ": " + line
		if command, imports := strings.CutPrefix(line, "IMPORTS "); imports {
			run := w.event("PreToolUse", command, "DATABASE_URL=postgres://app@db.prod.acme.example/app")
			samples = append(samples, &sample{group: importCalls, name: name, tuned: tuned, run: run})
			continue
		}
		samples = append(samples,
			&sample{group: beforeCalls, name: name, tuned: tuned, run: w.event("PreToolUse", line)},
			&sample{group: afterCalls, name: name, tuned: tuned, run: w.event("PostToolUse", line)})
	}
	return samples
}

func (b *bench) reportRealWork(samples []*sample, floor time.Duration) {
	slices.SortFunc(samples, func(a, b *sample) int { return int(median(a.times) - median(b.times)) })
	percentile := func(group string, tuned bool, percent int, target float64) {
		chosen := slices.DeleteFunc(slices.Clone(samples), func(s *sample) bool { return s.group != group || s.tuned != tuned })
		if len(chosen) == 0 {
			return
		}
		took := median(chosen[(len(chosen)*percent+99)/100-1].times)
		name := fmt.Sprintf("hook, %s: percentile %d of %d", group, percent, len(chosen))
		if tuned {
			name += ", tuned to"
		}
		ratio := float64(took) / float64(floor)
		b.row(name, milliseconds(took), milliseconds(floor), fmt.Sprintf("%.2fx", ratio), fmt.Sprintf("%gx", target), ratio <= target)
	}
	for _, tuned := range []bool{false, true} {
		for _, group := range []string{beforeCalls, afterCalls} {
			percentile(group, tuned, 50, medianTarget)
			percentile(group, tuned, 90, tailTarget)
			percentile(group, tuned, 99, tailTarget)
		}
		percentile(importCalls, tuned, 100, importsTarget)
	}
	if os.Getenv("BENCH_SLOWEST") != "" {
		for _, s := range samples {
			if s.tuned && s.group != afterCalls {
				fmt.Printf("%6.2fx  %.110s\n", float64(median(s.times))/float64(floor), s.name)
			}
		}
	}
}

// newProject gives a home that holds one project of bench/projects, on a branch of its own.
func (b *bench) newProject(archive *txtar.Archive) *world {
	w := b.newHome()
	for _, file := range archive.Files {
		check(os.Chmod(w.write("shop/"+file.Name, string(file.Data)), 0o700))
		if file.Name == "pnpm-workspace.yaml" {
			w.addPackages(24)
		}
	}
	w.write("shop/.git/HEAD", "ref: refs/heads/work\n")
	w.write("shop/.git/config", "[remote \"origin\"]\nurl = git@git.acme.example:acme/monorepo.git\n"+
		"[remote \"staging\"]\nurl = https://git.heroku.com/shop-web-staging.git\n")
	return w
}

// addPackages fills a workspace with libraries, each of which uses the one before it.
func (w *world) addPackages(count int) {
	for i := range count {
		folder, uses, source := fmt.Sprint("shop/packages/part-", i), "", "export const price = (cents: number) => cents / 100;\n"
		if i%8 != 0 {
			uses, source = fmt.Sprintf(`"@acme/part-%d": "workspace:*", `, i-1), fmt.Sprintf("export { price } from \"@acme/part-%d\";\n", i-1)
		}
		w.write(folder+"/src/index.ts", source)
		w.write(folder+"/package.json", fmt.Sprintf(`{"name": "@acme/part-%d", "version": "1.0.0", "main": "src/index.ts",
  "scripts": {"build": "tsup src/index.ts --dts", "lint": "eslint src", "typecheck": "tsc --noEmit", "test": "vitest run", "clean": "rm -rf dist"},
  "dependencies": {%s"zod": "^3.23.0"}, "devDependencies": {"eslint": "^9.0.0", "tsup": "^8.3.0", "typescript": "^5.6.0", "vitest": "^2.1.0"}}`, i, uses))
	}
}

// event times one event about a call, which must be answered in a form that the client takes.
func (w *world) event(name, line string, env ...string) func() time.Duration {
	source := strings.Repeat("\tconst total = items.reduce((sum, item) => sum + item.price * item.count, 0); // in \"cents\"\n", 200)
	tool, operand, _ := strings.Cut(line, " ")
	input := map[string]string{"file_path": filepath.Join(w.project, operand)}
	switch tool {
	case "Read":
	case "Grep":
		input = map[string]string{"pattern": operand, "output_mode": "content"}
	case "Edit":
		input["old_string"], input["new_string"] = "name", source[:400]
	case "Write":
		input["content"] = source[:4000]
	case "HEREDOC":
		tool, input = "Bash", map[string]string{"command": "cat > " + operand + " <<'EOF'\n" + source + "EOF"}
	default:
		tool, input = "Bash", map[string]string{"command": line, "description": "Run it"}
	}
	return func() time.Duration {
		fields := w.eventFields(name, tool, input)
		if name == "PostToolUse" {
			fields["tool_response"] = map[string]string{"stdout": source[:3000], "stderr": ""}
		}
		var output bytes.Buffer
		cmd := w.command("relaybay-hook")
		cmd.Env, cmd.Stdin, cmd.Stdout = append(cmd.Env, env...), bytes.NewReader(must(json.Marshal(fields))), &output
		start := time.Now()
		check(cmd.Run())
		took := time.Since(start)
		if output.Len() > 0 && !json.Valid(output.Bytes()) || strings.Contains(output.String(), "cannot judge") {
			panic(line + " was answered with " + output.String())
		}
		return took
	}
}
