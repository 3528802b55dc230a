// Package code says what a short Python, JavaScript, Ruby or PHP program shows of what it would reach and do.
// It follows constants, imports and calls of the program's own functions, and runs nothing.
//
// In the texts it gives, an environment variable stands as ${NAME} or ${NAME:-default}, which toolconfig.Interpolate
// expands, and what cannot be known as statement.Hole.
package code

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/lang/scan"
	"relaybay/pkg/policy"
)

// Language is the language of a program.
type Language = scan.Language

// The languages. JavaScript includes TypeScript.
const (
	Python     = scan.Python
	JavaScript = scan.JavaScript
	Ruby       = scan.Ruby
	PHP        = scan.PHP
)

// Program is what a program's text shows.
type Program struct {
	// Variables are the environment variables that it reads by name.
	Variables   []string
	LoadsDotenv bool
	// Addresses are the URLs, DSNs and host names in it, except those that it only prints, sends or hands to a command.
	Addresses []string
	Requests  []Request
	// Commands are what it hands to a shell, or would have to type to start the same program.
	Commands []string
	// DataEffect is the gravest of its SQL and its calls of database and cloud clients, or NoEffect if it has none.
	DataEffect policy.Effect
	// Connects says that it uses a known client, starts a command or sends a request. Unless it does, or is Opaque, a name in it is only text.
	Connects bool
	// Opaque says that it runs code that could do anything: a module that is not known, or text that it evaluates.
	Opaque bool
	// Evaluates says that following its imports would not mend that: it evaluates text, or is too long to follow.
	Evaluates bool

	// IsCutShort says that its arguments or settings have ruled out some of its code, as --dry-run does.
	IsCutShort bool
	// IsDryRun says that it is given --dry-run, and has such a switch.
	IsDryRun bool
	// Settings are the variables that it sets, in their order.
	Settings []Setting
	// Resources are the buckets, tables and the like that it hands to a cloud's client.
	Resources      []Resource
	PackageChanges []PackageChange
	// Sites are the web addresses that it keeps in variables.
	Sites []string

	// defined names its functions, and called those of other files that it calls and whose effect their names do not tell.
	defined, called []string
}

// Clone gives a copy whose lists may be changed.
func (p Program) Clone() Program {
	for _, list := range []*[]string{&p.Variables, &p.Addresses, &p.Commands, &p.Sites, &p.defined, &p.called} {
		*list = slices.Clone(*list)
	}
	p.Requests, p.Settings, p.Resources = slices.Clone(p.Requests), slices.Clone(p.Settings), slices.Clone(p.Resources)
	return p
}

// Add adds what one of the program's modules does.
func (p *Program) Add(module Program) {
	p.Requests, p.Commands = append(p.Requests, module.Requests...), append(p.Commands, module.Commands...)
	p.Resources, p.PackageChanges = append(p.Resources, module.Resources...), slices.Concat(p.PackageChanges, module.PackageChanges)
	for _, setting := range module.Settings {
		setting.IsLate = true
		p.Settings = append(p.Settings, setting)
	}
	p.defined, p.called = append(p.defined, module.defined...), append(p.called, module.called...)
	p.DataEffect, p.Evaluates = max(p.DataEffect, module.DataEffect), p.Evaluates || module.Evaluates
}

// CallsUnknown reports whether the program calls something that is neither known nor defined in a module that has been added.
func (p *Program) CallsUnknown() bool {
	return slices.ContainsFunc(p.called, func(name string) bool { return !slices.Contains(p.defined, name) })
}

// Resource is a name that a cloud's client is handed.
type Resource struct {
	Name string
	// IsPlace says that the call takes it as the bucket, table or queue to work on. Any other may be mere text.
	IsPlace bool
	// Effect is that of the call, or NoEffect where it only makes a handle.
	Effect policy.Effect
}

// PackageChange is a call, named as a change is, of a package that is not listed. Its path starts with the package's name.
type PackageChange struct {
	Path   string
	Effect policy.Effect
}

// Request is an HTTP request. The method is in capitals.
type Request struct{ Method, URL, Body string }

// HasHost reports whether it could be worked out where the request goes.
func (r Request) HasHost() bool {
	_, rest, _ := strings.Cut(r.URL, "://")
	host, _, _ := strings.Cut(rest, "/")
	return isURL(r.URL) && !strings.Contains(host, hole) || strings.HasPrefix(r.URL, "${")
}

// Scan reads a program.
func Scan(text string, language Language) Program { return read(text, language, false) }

// ScanWithPackages reads a program of which it is known which imports are not the project's own.
func ScanWithPackages(text string, language Language, packages []string) Program {
	r := newReader(text, language)
	r.run.Packages = packages
	r.readAll()
	return r.Program
}

// ScanInApplication reads a program that starts Rails, Django or Laravel, in which every unknown name may do anything.
func ScanInApplication(text string, language Language) Program { return read(text, language, true) }

// ORM gives the effect of a line that runs inside an application, as with `rails runner`, `manage.py shell -c` or
// `artisan tinker --execute`. It is Unknown unless every call is known, and never less than Read.
func ORM(text string) policy.Effect {
	language := Ruby
	switch has := func(part string) bool { return strings.Contains(text, part) }; {
	case has("await ") || has("const "):
		language = JavaScript
	case has("import ") || has(".objects") || has("print("):
		language = Python
	case has("->") && !has("-> {") && !has("->(") || has("echo ") || has(`\Models\`) || has("DB::"):
		language = PHP
	}
	program := read(text, language, true)
	if strings.TrimSpace(text) == "" || len(program.Commands)+len(program.Requests) > 0 {
		return max(program.DataEffect, policy.Unknown)
	}
	return max(program.DataEffect, policy.Read)
}
