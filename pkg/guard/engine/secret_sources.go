package engine

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/reveal"
	"relaybay/pkg/policy"
	"relaybay/pkg/secrets"
	"relaybay/pkg/toolconfig"
)

// The ids of the rules for secrets that lie on this machine.
const (
	ruleSecretFile     = "secret.file"
	ruleSecretVariable = "secret.variable"
)

// IsLocalSecretRule reports whether a rule is one for showing a secret that lies on this machine, which reaches no environment.
func IsLocalSecretRule(rule string) bool { return rule == ruleSecretFile || rule == ruleSecretVariable }

// maxSources bounds the files that one call has searched for credentials.
const maxSources = 128

// sources are the files and inherited variables that the call has used. They are searched for live secrets only when it matters.
type sources struct {
	files, variables []string
	// filesDone and variablesDone count those that have been searched.
	filesDone, variablesDone int
}

func (s *sources) areUnsearched() bool {
	return s.filesDone < len(s.files) || s.variablesDone < len(s.variables)
}

func (t *Trace) usesFile(file string) {
	if len(t.sources.files) < maxSources && !slices.Contains(t.sources.files, file) &&
		(reveal.MayHoldCredentials(file) || len(t.index(t.dir).SecretFile(file, t.home())) > 0) {
		t.sources.files = append(t.sources.files, file)
	}
}

func (t *Trace) usesVariable(name, value string) {
	if len(value) >= len("x://y") && name != "HOME" && name != "PATH" && !slices.Contains(t.sources.variables, name) &&
		(strings.Contains(value, "@") || reveal.IsSecretVariable(name) || len(t.index(t.dir).SecretVariable(name)) > 0) {
		t.sources.variables = append(t.sources.variables, name)
	}
}

func (t *Trace) home() string {
	home, _ := t.host.Env("HOME")
	return home
}

func (t *Trace) scanner() *secrets.Scanner {
	return memo(t, "scanner", func() *secrets.Scanner {
		slug, _ := t.index(t.dir).Project()
		return secrets.Load(t.snap.Layers(t.snap.Project(slug)).Secrets()).Sparing(func(name string) bool { return len(t.snap.Names(name)) > 0 })
	})
}

func (t *Trace) searchSources() {
	s := &t.sources
	for ; s.filesDone < len(s.files); s.filesDone++ {
		t.searchFile(s.files[s.filesDone])
	}
	if s.variablesDone == len(s.variables) {
		return
	}
	s.variablesDone = len(s.variables)
	source := reveal.Source{Text: t.inheritedVariables(s.variables)}
	for _, found := range reveal.Credentials(source, t.index(t.dir), t.scanner()) {
		name, _, _ := strings.Cut(source.Text[strings.LastIndexByte(source.Text[:strings.Index(source.Text, found.Text)], '\n')+1:], "=")
		t.keepOf(found.Of, found.Text, ruleSecretVariable, "its output would hold the value of "+name)
	}
}

// inheritedVariables writes some variables as a .env file, with those beside them that may tell whose they are.
func (t *Trace) inheritedVariables(names []string) string {
	names = slices.Clone(names)
	for _, name := range t.variableNames() {
		if strings.HasSuffix(name, "HOST") || strings.HasSuffix(name, "_ADDR") || strings.HasSuffix(name, "_URL") || name == "AWS_PROFILE" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	var text strings.Builder
	for _, name := range slices.Compact(names) {
		if value, set := t.host.Env(name); set {
			text.WriteString(name + "=" + strings.ReplaceAll(value, "\n", " ") + "\n")
		}
	}
	return text.String()
}

func (t *Trace) variableNames() (names []string) {
	if t.host.Environ == nil {
		return nil
	}
	for _, assignment := range t.host.Environ() {
		name, _, _ := strings.Cut(assignment, "=")
		names = append(names, name)
	}
	return names
}

func (t *Trace) searchFile(file string) {
	index := t.index(t.dir)
	if _, top := index.Project(); top == "" || !strings.HasPrefix(file, top+"/") {
		if slug, _ := t.snap.Locate(path.Dir(file)); slug != "" { // another project's file
			index = t.index(path.Dir(file))
		}
	}
	source := reveal.Source{Name: path.Base(file), Listed: index.SecretFile(file, t.home())}
	if _, top := index.Project(); top != "" && strings.HasPrefix(file, top+"/") {
		source.Name = file[len(top)+1:]
	}
	if info, err := t.host.Files.Stat(file); err != nil || info.Size() > reveal.MaxSourceBytes {
		return
	}
	source.Text, _ = (&machine{Trace: t}).fromDisk(file)
	for _, found := range reveal.Credentials(source, index, t.scanner()) {
		t.keepOf(found.Of, found.Text, ruleSecretFile, "its output would hold a secret from "+path.Base(file))
	}
}

// Unread implements bash.Machine. A file that cannot be seen holds a secret if a map says so or, on a live machine, its name does.
func (m *machine) Unread(by bash.Process, file string) bash.Stream {
	c := m.call(by, "shell")
	c.Action = Keywords(c, "<")[0]
	return c.unread(file)
}

func (c *Call) unread(file string) bash.Stream {
	marks := ""
	switch {
	case !c.Away:
		marks = c.on.keepOf(c.on.index(c.on.dir).SecretFile(file, c.on.home()), "", ruleSecretFile, "its output would hold a secret from "+path.Base(file))
	case len(c.PartOf) > 0 && reveal.IsSecretFile(file):
		reader := *c
		reader.Action = cmp.Or(c.Action, c.Name)
		marks = SecretOf(&reader, nil)
	}
	if marks == "" {
		return bash.Unseen
	}
	return bash.Text(bash.Hole + marks)
}

// absentSecret gives the mark for a variable that is not set here, and holds a live secret where the command runs.
func (m *machine) absentSecret(dir, name string) string {
	if !m.away {
		return m.keepOf(m.index(dir).SecretVariable(name), "", ruleSecretVariable, "its output would hold the value of "+name)
	}
	if len(m.partOf) == 0 || name != strings.ToUpper(name) || !reveal.IsSecretVariable(name) {
		return ""
	}
	var s secret
	for _, target := range m.partOf {
		s.touches = append(s.touches, Touch{
			Project: target.Project, Environment: target.Environment, Capability: m.capability, Effect: policy.Read,
			Rule: ruleSecretVariable, Route: "its output would hold the value of " + name + " on " + target.Name.Name,
		})
	}
	s.touches = m.onLive(s.touches)
	return m.keep(s)
}

// SecretVariables gives those of the program's variables that hold live secrets, as `env` prints them.
func SecretVariables(c *Call) bash.Stream {
	for _, name := range c.on.variableNames() {
		c.Env.Lookup(name) // which notes an inherited one as used
	}
	unseen := SecretOf(c, nil)
	return bash.Lazy(func() string {
		values := c.Env.Own()
		for _, name := range c.on.sources.variables {
			if value, set := c.Env.Lookup(name); set {
				values = append(values, value)
			}
		}
		text := ""
		for _, value := range values {
			if line := value.Name + "=" + value.Text + "\n"; SecretsIn(c, line) != "" {
				text += line
			}
		}
		return text + bash.Hole + unseen + "\n"
	})
}

// CredentialFiles gives the files at the top of a folder, one level down or on the map, that a search through it is likeliest
// to find secrets in. Walking the whole folder would cost more than the search.
func CredentialFiles(c *Call, folder string) []string {
	folder = c.Path(folder)
	quoted := toolconfig.QuoteGlob(folder)
	files := slices.Concat(c.Glob(quoted+"/.env*"), c.Glob(quoted+"/*.env"), c.Glob(quoted+"/config/*.y*ml"))
	if _, top := c.Map().Project(); folder != top { // a narrow search, as through config or ~/.aws
		files = append(files, slices.DeleteFunc(c.Glob(quoted+"/*"), func(file string) bool { return !reveal.MayHoldCredentials(file) })...)
	}
	for _, file := range c.Map().SecretFiles(c.on.home()) {
		if strings.HasPrefix(file, folder+"/") && c.Exists(file) {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	files = slices.Compact(files)
	return files[:min(len(files), maxSources/4)]
}
