package doctor

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"relaybay/internal/client"
	"relaybay/internal/client/adapters"
	"relaybay/internal/hook"
	"relaybay/internal/version"
	"relaybay/pkg/policy"
)

// checkSettings gives the entry that the client would run on a shell command, or nil.
func (e *exam) checkSettings() *client.Program {
	for _, fault := range e.client.Faults {
		status := Warning
		if fault.Off {
			status = Failed
		}
		e.add(e.adapter.Name(), status, fault.Fix, "%s", fault.Detail)
	}
	return e.client.Hook
}

// checkHook runs the installed command, and wants the verdict that this relaybay works out for itself.
func (e *exam) checkHook(ctx context.Context, entry *client.Program) error {
	program, err := e.program(*entry, client.HookProgram)
	if err != nil {
		e.add(e.adapter.Name(), Failed, reinstall, "%v", err)
		return nil
	}
	e.add(e.adapter.Name(), OK, "", "%s, in %s", program.argv[0], entry.File)
	said, _ := program.run(ctx, e.Root, nil, "--version")
	if fields := strings.Fields(string(said)); !slices.Contains(fields, version.String()) {
		e.versionDiffers(client.HookProgram, strings.Join(fields, " "))
	}
	if e.project == nil {
		return nil
	}
	dir := cmp.Or(e.project.Root, e.Root)
	if slug, _ := e.Session.Locate(ctx, e.Root); slug != "" || !exists(dir) {
		dir = e.Root
	}
	sample, expected, err := e.chooseSample(ctx, dir)
	if err != nil {
		return err
	}
	if expected == policy.Ask && !e.client.Asks {
		expected = policy.Deny
	}
	answer, reason, err := program.judge(ctx, e.adapter, dir, sample)
	switch {
	case err != nil:
		e.add("sample call", Failed, reinstall, "the installed hook gave no answer: %v", err)
	case answer != expected:
		e.add("sample call", Failed, reinstall+", and check that RELAYBAY_HOME is the same for the client and for you",
			"the installed hook answered %s to `%s`, where %s is right. %s", answer, sample, expected, reason)
	case answer != policy.Pass:
		e.Sample = &Sample{sample, answer, reason}
		e.add("sample call", OK, "", "the installed hook answered %s to `%s`", answer, sample)
	}
	return nil
}

func (e *exam) versionDiffers(program, other string) {
	e.add("versions", Warning, "put the three programs of one release in one folder, then "+reinstall,
		"relaybay is version %s, but the installed %s says %q", version.String(), program, other)
}

// judge shows the hook a command, which is never run.
func (p *program) judge(ctx context.Context, adapter adapters.Adapter, dir, command string) (policy.Verdict, string, error) {
	said, err := p.run(ctx, dir, bytes.NewReader(adapter.Probe(hook.ProbeSession, command, dir)))
	if err != nil || len(bytes.TrimSpace(said)) == 0 {
		return policy.Pass, "", err
	}
	return adapter.Verdict(said)
}
