package doctor

import (
	"bytes"
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"relaybay/internal/client"
	"relaybay/internal/hook"
	"relaybay/internal/version"
	"relaybay/pkg/guard"
	"relaybay/pkg/policy"
)

const (
	reinstall       = "run `relaybay install`"
	compareHomes    = reinstall + ", and check that RELAYBAY_HOME is the same for the client and for you"
	reunitePrograms = "put the three programs of one release in one folder, then " + reinstall
)

// checkHook finds the installed command and, on a probe, wants from it the verdicts that this relaybay works out for itself.
func (c *clientExam) checkHook(ctx context.Context) {
	entry := c.inspection.Hook
	if entry == nil {
		return // the inspection has said so
	}
	program, err := c.program(*entry, client.HookProgram)
	if err != nil {
		c.add(c.adapter.Name(), Failed, reinstall, "%v", err)
		return
	}
	c.add(c.adapter.Name(), OK, "", "%s, in %s", program.argv[0], entry.File)
	c.checkSibling(program.argv[0])
	if own := c.inspection.Env[client.HomeVariable]; own != "" && own != string(c.Home) && !sameFile(own, string(c.Home)) {
		c.add(c.adapter.Name(), Failed, reinstall+", or set RELAYBAY_HOME as the client has it",
			"the client's settings point the hook at %s, and not at the maps in %s", own, c.Home)
	}
	if !c.Probe {
		return
	}
	said, _ := program.run(ctx, c.machine.Project, nil, "--version")
	if fields := strings.Fields(string(said)); !slices.Contains(fields, version.String()) {
		c.versionDiffers(client.HookProgram, strings.Join(fields, " "))
	}
	if c.probeHarmless(ctx, program) {
		c.probeMistake(ctx, program)
	}
}

// checkSibling looks for relaybay where the hook will, which needs it to rebuild the snapshot and to take in the journal.
func (c *clientExam) checkSibling(hookPath string) {
	actual, err := filepath.EvalSymlinks(hookPath)
	if err != nil || !strings.HasPrefix(filepath.Base(actual), client.HookProgram) {
		return // a launcher finds the programs its own way
	}
	if _, err := exec.LookPath(filepath.Join(filepath.Dir(actual), "relaybay")); err != nil {
		c.add(c.adapter.Name(), Failed, reunitePrograms,
			"relaybay is missing beside %s, so after the next edit of policy.toml the hook can judge no call", actual)
	}
}

// harmless passes under every map and policy.
const harmless = "true"

// probeHarmless catches a hook that asks about everything, which a sample of a mistake would take for a working one.
func (c *clientExam) probeHarmless(ctx context.Context, program *program) bool {
	answer, reason, err := c.judge(ctx, program, c.machine.Project, harmless)
	switch {
	case err != nil:
		c.add(c.adapter.Name(), Failed, reinstall, "the installed hook gave no answer: %v", err)
	case answer != policy.Pass:
		c.add(c.adapter.Name(), Failed, "mend what its reason names; or "+reunitePrograms,
			"the installed hook answered %s even to the command `%s`, so it stops every call. %s", answer, harmless, reason)
	}
	return err == nil && answer == policy.Pass
}

func (c *clientExam) probeMistake(ctx context.Context, program *program) {
	least := policy.Warn
	if !c.inspection.Asks { // nor may it show a warning before the call has run
		least = policy.Ask
	}
	dir, sample, judgement := c.chooseSample(least)
	expected := judgement.Verdict
	if expected == policy.Ask && !c.inspection.Asks {
		expected = policy.Deny
	}
	answer, reason, err := c.judge(ctx, program, dir, sample)
	switch {
	case err != nil:
		c.add(c.adapter.Name(), Failed, reinstall, "the installed hook gave no answer: %v", err)
	case answer != expected:
		c.add(c.adapter.Name(), Failed, compareHomes, "the installed hook answered %s to `%s`, where %s is right. %s", answer, sample, expected, reason)
	case answer != policy.Pass && !strings.Contains(reason, placeOf(&judgement)):
		// Without any map, a hook still asks about a name like live, and about what relaybay.toml lists.
		c.add(c.adapter.Name(), Failed, compareHomes, "the installed hook does not know that `%s` reaches %s. %s", sample, placeOf(&judgement), reason)
	case answer != policy.Pass:
		c.Sample = &Sample{sample, answer, reason}
		c.add(c.adapter.Name(), OK, "", "the installed hook answered %s to `%s`", answer, sample)
	}
}

// placeOf gives the registered environment that a judgement's reason names, or "".
func placeOf(judgement *guard.Judgement) string {
	if first := judgement.Findings[0]; first.Environment != "" && !first.Unapplied {
		return first.Project + " " + first.Environment
	}
	return ""
}

func (e *exam) versionDiffers(program, other string) {
	e.add("versions", Warning, reunitePrograms, "relaybay is version %s, but the installed %s says %q", version.String(), program, other)
}

// judge shows the hook a command, which is never run.
func (c *clientExam) judge(ctx context.Context, p *program, dir, command string) (policy.Verdict, string, error) {
	said, err := p.run(ctx, dir, bytes.NewReader(c.adapter.Probe(hook.ProbeSession, command, dir)))
	if err != nil || len(bytes.TrimSpace(said)) == 0 {
		return policy.Pass, "", err
	}
	return c.adapter.Verdict(said)
}
