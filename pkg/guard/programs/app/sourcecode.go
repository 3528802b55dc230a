package app

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lang/code"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/guard/programs/cloud"
	"relaybay/pkg/guard/programs/database"
	"relaybay/pkg/guard/programs/http"
	"relaybay/pkg/guard/programs/kube"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

func languageOf(c *engine.Call, file string) code.Language {
	switch name := c.Program.ID(); {
	case name == "python", path.Ext(file) == ".py":
		return code.Python
	case name == "ruby", path.Ext(file) == ".rb":
		return code.Ruby
	case name == "php":
		return code.PHP
	}
	return code.JavaScript
}

// maxImports bounds how many of a program's own modules are read with it.
const maxImports = 8

// readSource scans a program with the modules of its own that it imports, and loads the .env files that it would.
// A module is taken for its settings only: which of its functions are called cannot be told.
func readSource(c *engine.Call, text, file string) code.Program {
	program := code.Scan(text, languageOf(c, file))
	for _, name := range program.Imports[:min(len(program.Imports), maxImports)] {
		for _, module := range moduleFiles(c, file, name) {
			if text, readable := c.ScriptText(module); readable {
				imported := code.Scan(text, languageOf(c, file))
				program.Variables = append(program.Variables, imported.Variables...)
				program.DotenvFiles = append(program.DotenvFiles, imported.DotenvFiles...)
				program.LoadsDotenv = program.LoadsDotenv || imported.LoadsDotenv
				break
			}
		}
	}
	c.Load(program.DotenvFiles...)
	for _, file := range program.DotenvFiles { // what the program prints may come from there
		settings, _ := c.ReadFile(file)
		engine.Mention(c, settings)
	}
	if program.LoadsDotenv && len(program.DotenvFiles) == 0 {
		engine.LoadConfigured(c, text)
		c.LoadNearest(".env")
	}
	if strings.Contains(text, "PrismaClient") {
		c.LoadNearest(".env")
		program.Variables = append(program.Variables, "DATABASE_URL")
	}
	return program
}

func moduleFiles(c *engine.Call, importer, name string) []string {
	dir := path.Dir(c.Path(importer))
	if languageOf(c, importer) == code.Python {
		name = strings.ReplaceAll(strings.TrimLeft(name, "."), ".", "/") + ".py"
		return []string{path.Join(dir, name), c.Path(name)}
	}
	base := path.Join(dir, strings.TrimSuffix(name, ".js"))
	return []string{base, base + path.Ext(importer), base + ".ts", base + ".js", base + "/index.ts", base + "/index.js"}
}

// filledIn gives a text of a program's with the variables in it expanded.
func filledIn(c *engine.Call, text string) string {
	return toolconfig.Interpolate(text, func(name string) string { return engine.VariableOrListed(c, name).Text })
}

// sourceTargets gives the environments at a program's addresses and in the variables that it reads.
func sourceTargets(c *engine.Call, program *code.Program, name string) []engine.Target {
	var targets []engine.Target
	var urls []string
	for _, r := range program.Requests {
		urls = append(urls, r.URL)
	}
	slices.Sort(urls)
	requested := func(start string) bool { // then each request is judged by its own method
		i, _ := slices.BinarySearch(urls, start)
		return i < len(urls) && strings.HasPrefix(urls[i], start)
	}
	for _, address := range program.Addresses {
		if !requested(address) {
			targets = append(targets, database.DSN(engine.Found{Text: filledIn(c, address), After: ", named in " + name}).Reaches(c)...)
		}
	}
	for _, variable := range program.Variables {
		value := engine.VariableOrListed(c, variable)
		switch {
		case lexicon.In(hostVariables, variable):
			targets = append(targets, database.Connection{
				Address: value, Port: parse.Number(c.Variable(portVariables).Text), Database: c.Variable(nameVariables).Text,
			}.Reaches(c)...)
		case requested("${"+variable) || parse.IsLocalPath(value.Text):
		case parse.IsURL(value.Text):
			targets = append(targets, database.DSN(value).Reaches(c)...)
		default:
			targets = append(targets, engine.NamedIn(c, value)...)
		}
	}
	return targets
}

func RunSource(c *engine.Call, text, file string, args []string) {
	if bash.HasHole(text) && len(text) < 8 {
		c.Reach(policy.Unknown, append(engine.NamedInArgs(c, args), engine.NamedInVariables(c)...))
		return
	}
	program := readSource(c, text, file)
	if changesFiles(text) {
		engine.TamperIfOpened(c, text+bash.Join(args))
		c.Reach(policy.Unknown, nil)
	}
	for _, command := range program.Commands {
		c.Step(c.Action).Shell(command)
	}
	if !program.Connects {
		c.Offline()
		return
	}
	for _, r := range program.Requests {
		http.Request{Method: r.Method, URL: engine.Found{Text: filledIn(c, r.URL)}, Body: bash.Text(r.Body)}.Send(c.Using(policy.Default))
	}
	effect := cmp.Or(program.DataEffect, policy.Unknown)
	if program.Opaque {
		effect = max(effect, policy.Unknown)
	}
	targets := append(sourceTargets(c, &program, "its code"), engine.NamedInArgs(c, args)...)
	if program.Opaque || len(program.Requests) == 0 && len(targets) == 0 {
		targets = append(targets, engine.NamedInVariables(c)...)
	}
	targets = append(targets, clientTargets(c, text)...)
	if len(targets) > 0 || len(program.Requests) == 0 {
		c.Reach(effect, targets)
	}
}

// clientTargets gives the environments that the cloud libraries in a program take from their surroundings, as their CLIs would.
func clientTargets(c *engine.Call, text string) []engine.Target {
	named := func(option string) string {
		return parse.FirstGroup(option+`\s*[=:(]\s*['"]([^'"]+)`, text)
	}
	var targets []engine.Target
	if strings.Contains(text, "boto3") || strings.Contains(text, "@aws-sdk/") {
		if profile := named(`profile(?:_name)?`); profile != "" {
			c.Env = c.Env.With(bash.Value{Name: "AWS_PROFILE", Text: profile, Origin: bash.Origin{Name: "its code"}})
		}
		targets = cloud.AWSTarget(c)
	}
	if strings.Contains(text, "google.cloud") || strings.Contains(text, "@google-cloud/") {
		targets = append(targets, c.Cloud("gcp", engine.First(engine.Found{Text: named(`project(?:Id)?`)}, c.Variable("GOOGLE_CLOUD_PROJECT"), cloud.GCPProject(c)))...)
	}
	if strings.Contains(text, "load_kube_config") || strings.Contains(text, "@kubernetes/client-node") {
		targets = append(targets, kube.Aim{Context: engine.Found{Text: named(`(?:context|setCurrentContext)`)}, Everywhere: true}.Targets(c)...)
	}
	return targets
}

// changesFiles reports whether a program holds a call that could write or remove a file.
func changesFiles(text string) bool {
	text = strings.NewReplacer("stdout.write", "", "stderr.write", "").Replace(strings.ToLower(text))
	const calls = `write|"w|'w|"a"|'a'|append|remove|unlink|rename|replace(|rmtree|rmsync|shutil|copy|dump(|chmod|` +
		`update |delete|insert |drop |put_contents`
	return slices.ContainsFunc(strings.Split(calls, "|"), func(call string) bool { return strings.Contains(text, call) })
}
