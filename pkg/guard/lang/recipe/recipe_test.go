package recipe

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"relaybay/internal/testkit"
	"relaybay/pkg/toolconfig"
)

func getenv(name string) string { return map[string]string{"INHERITED": "outer"}[name] }

// describe gives each step as its folder unless that is /p, its variables, files and arguments, and its script.
func describe(steps []Step, found bool) string {
	if !found {
		return "not found"
	}
	var lines []string
	for _, step := range steps {
		words := append([]string{strings.TrimPrefix(step.Dir, "/p")}, step.EnvFiles...)
		for _, variable := range step.Env {
			if variable.Value != "" {
				words = append(words, variable.Name+"="+variable.Value)
			}
		}
		if step.Args != nil {
			words = append(words, fmt.Sprint(step.Args))
		}
		lines = append(lines, strings.TrimSpace(strings.Join(append(words, step.Script), " ")))
	}
	return strings.Join(lines, "; ")
}

func expect(t *testing.T, call, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s\n got %s\nwant %s", call, got, want)
	}
}

func TestMakeAgreesWithTheRealProgram(t *testing.T) {
	program := testkit.Need(t, "gmake", "make")
	dir, err := filepath.Abs("testdata")
	testkit.Must(t, err)
	for _, goals := range []string{"", "first ship", "live", "scale-web", "restart-worker", "db:reset", "two.x", "twice", "late", "functions"} {
		for _, setting := range []struct{ inherited, override string }{{}, {"staging", ""}, {"", "live"}} {
			command := exec.Command(program, append([]string{"-n"}, strings.Fields(goals)...)...)
			command.Dir, command.Env = dir, []string{"FROM_ENV=" + setting.inherited, "PATH=" + os.Getenv("PATH")}
			var overrides []toolconfig.Variable
			if setting.override != "" {
				overrides = []toolconfig.Variable{{Name: "CONTEXT", Value: setting.override}, {Name: "FORCED", Value: "given"}}
				command.Args = append(command.Args, "CONTEXT="+setting.override, "FORCED=given")
			}
			want, err := command.Output()
			testkit.Must(t, err)
			steps, _ := Make(toolconfig.Disk, dir, "", strings.Fields(goals), overrides, func(name string) string {
				return map[string]string{"FROM_ENV": setting.inherited}[name]
			})
			var got strings.Builder
			for _, step := range steps {
				got.WriteString(step.Script + "\n")
			}
			expect(t, fmt.Sprint(command.Args, setting), got.String(), string(want))
		}
	}
}

func TestMake(t *testing.T) {
	for text, want := range map[string]string{
		"include .env\nexport\na:\n\tpsql":                             "URL=u psql",
		"INHERITED = own\nB = 1\na:\n\tx":                              "INHERITED=own x",
		"P = $(shell get pod)\nexport Q = a$(P)\na:\n\tx $(word 1,$P)": "export Q=\"a$(get pod)\"\nx $(get pod)",
		"P := $(shell early)\na:\n\tx":                                 "early; x",
		".ONESHELL:\na:\n\t@cd b\n\tx":                                 "cd b\nx",
		"A = $(A) $(B)\nB = $(A)b\na: a\n\t$(MAKE) $(A)":               "make  b",
		"A = 1": "not found",
	} {
		fs := toolconfig.Files{"/p/Makefile": text, "/p/.env": "URL=u\n"}
		expect(t, text, describe(Make(fs, "/p", "", nil, nil, getenv)), want)
	}
}

func TestOverridesReachASubMake(t *testing.T) {
	fs := toolconfig.Files{"/p/Makefile": "A = file\na:\n\t$(MAKE) b\nb:\n\tx $(A)"}
	outer, _ := Make(fs, "/p", "", nil, []toolconfig.Variable{{Name: "A", Value: "it's given"}}, getenv)
	inner, _ := Make(fs, "/p", "", []string{"b"}, nil, func(name string) string {
		return map[string]string{outer[0].Env[1].Name: outer[0].Env[1].Value}[name]
	})
	expect(t, "make b", inner[0].Script, "x it's given")
}

const sampleJustfile = `import? 'more.just'
mod db
alias d := deploy
context := env_var_or_default("INHERITED", 'kind')
url := "https://" + context / "api"
flag := if context == "live" { "--live" } else if context != "outer" { "--other" } else { "--outer" }
tag := ` + "`git describe`" + `

# The default.
first: (scale "web" "2") && last
    @echo {{ url }} {{{{ x }}

[private]
scale name n='1':
    -kubectl --context {{context}} scale {{name}} \
      {{n}}

deploy $STAGE="dev" *flags:
    ship {{flag}} {{uppercase(STAGE)}} {{flags}} {{tag}}

[working-directory: 'sub']
script:
    #!/usr/bin/env bash
    cd a
    b

python:
    #!/usr/bin/env python3
    print(1)
`

func TestJust(t *testing.T) {
	fs := toolconfig.Files{"/p/justfile": sampleJustfile, "/p/more.just": "last:\n\tdone", "/p/.env": "URL=u",
		"/p/db/mod.just": "set dotenv-load\nset positional-arguments := true\nexport A := env('URL')\nreset x:\n  drop $1"}
	for call, want := range map[string]string{
		"":                      "kubectl --context outer scale web \\\n  2; echo https://outer/api {{ x }}; done",
		"context=live d":        "STAGE=dev ship --live DEV  $(git describe)",
		"last deploy prod -a b": "done; STAGE=prod ship --outer PROD -a b $(git describe)",
		"script":                "/sub cd a\nb\n",
		"python":                "/usr/bin/env python3 <<'END_OF_RECIPE'\nprint(1)\nEND_OF_RECIPE",
		"db reset 1":            "/db /p/.env A=u [1] drop $1",
		"db::reset 1":           "/db /p/.env A=u [1] drop $1",
		"nothing":               "not found",
	} {
		expect(t, call, describe(Just(fs, "/p/below", "", strings.Fields(call), getenv)), strings.TrimSpace(want))
	}
}

const sampleTaskfile = `version: '3'
vars: {STAGE: dev, TAG: {sh: git describe}}
includes:
  db: {taskfile: ./db, dir: ./db, vars: {NAME: shop}}
tasks:
  default: [one, {task: scale, vars: {N: 2}}]
  scale:
    aliases: [s]
    deps: [lint]
    vars: {N: '{{.N | default "1"}}'}
    cmds:
      - scale {{.N}} {{.CLI_ARGS}} {{if eq .STAGE "prod"}}--live{{else}}--test{{end}}
  lint: lint {{.TAG}}
  env:
    dotenv: ['.env.{{.STAGE}}']
    env: {A: '{{.STAGE}}', INHERITED: lost}
    cmd: x {{.URL}}
  each:
    cmds: [{for: [a, b], cmd: 'x {{.ITEM}}'}, {task: each}]
  start:*: start {{index .MATCH 0}}
`

func TestTask(t *testing.T) {
	fs := toolconfig.Files{"/p/Taskfile.yml": sampleTaskfile, "/p/.env.prod": "URL=u",
		"/p/db/Taskfile.yaml": "tasks: {reset: {cmds: ['drop {{.NAME}} {{.STAGE}}', {task: ':lint'}]}}"}
	for call, want := range map[string]string{
		"":               "one; lint $(git describe); scale 2 'a b' --test",
		"s STAGE=prod":   "lint $(git describe); scale 1 'a b' --live",
		"env STAGE=prod": "/p/.env.prod A=prod x u",
		"each start:web": "x a; x b; start web",
		"db:reset":       "/db drop shop dev; lint $(git describe)",
		"db:nothing":     "not found",
	} {
		expect(t, call, describe(Task(fs, "/p/below", "", strings.Fields(call), []string{"a b"}, getenv)), want)
	}
}

func TestPackageScripts(t *testing.T) {
	fs := toolconfig.Files{
		"/p/package.json":          `{"workspaces": ["apps/**", "!apps/old"], "scripts": {"postgo": "c", "go": "b", "prego": "a"}}`,
		"/p/composer.json":         `{"scripts": {"go": ["@putenv A=1", "Acme\\Hooks::run", "@inner", "@go"], "inner": "@php artisan migrate"}}`,
		"/p/deno.jsonc":            `{"tasks": {"ship": {"command": "b", "dependencies": ["build", "ship"]}, "build": "a"}}`,
		"/p/apps/a/b/package.json": `{"name": "@x/b"}`, "/p/apps/old/package.json": `{}`, "/p/apps/node_modules/c/package.json": `{}`,
	}
	args := []string{"-x", "it's"}
	expect(t, "npm", describe(Package(fs, "/p/src", "go", args)), `a; b -x 'it'\''s'; c`)
	expect(t, "npm", describe(Package(fs, "/p/apps/old", "go", args)), "not found")
	expect(t, "composer", describe(Composer(fs, "/p", "go", args[:1])), "A=1 php artisan migrate -x")
	expect(t, "deno", describe(Deno(fs, "/p", "ship", args[:1])), "a; b -x")
	expect(t, "deno", describe(Deno(fs, "/p", "go", nil)), "a; b; c")
	expect(t, "scripts", fmt.Sprint(PackageScripts(fs, "/p")), "[postgo go prego]")
	var workspaces []string
	for _, workspace := range Workspaces(fs, "/p/apps/old") {
		workspaces = append(workspaces, workspace.Name, workspace.Dir)
	}
	expect(t, "workspaces", fmt.Sprint(workspaces), "[@x/b /p/apps/a/b]")
}

func TestExplodingFilesAreCutShort(t *testing.T) {
	fs := toolconfig.Files{
		"/p/Makefile":     "A := xx\n" + strings.Repeat("A := $(A)$(A)\n", 64) + "a:\n\t$(A)",
		"/p/justfile":     "a x='x': (a (x + 'a')) (a (x + 'b'))\n\tx",
		"/p/Taskfile.yml": "tasks: {default: [{task: default, vars: {A: '{{.A}}a'}}, {task: default, vars: {A: '{{.A}}b'}}, x]}",
	}
	made, _ := Make(fs, "/p", "", nil, nil, getenv)
	just, _ := Just(fs, "/p", "", nil, getenv)
	task, _ := Task(fs, "/p", "", nil, nil, getenv)
	for i, steps := range [][]Step{made, just, task} {
		if !steps[len(steps)-1].Incomplete {
			t.Errorf("runner %d does not say that its steps are incomplete", i)
		}
	}
}

func FuzzRecipes(f *testing.F) {
	makefile, _ := toolconfig.Disk.ReadFile("testdata/Makefile")
	for _, seed := range []string{makefile, sampleJustfile, sampleTaskfile} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		fs := toolconfig.Files{"/p/Makefile": text, "/p/justfile": text, "/p/Taskfile.yml": text}
		made, _ := Make(fs, "/p", "", nil, nil, getenv)
		just, _ := Just(fs, "/p", "", nil, getenv)
		task, _ := Task(fs, "/p", "", nil, nil, getenv)
		if max(len(made), len(just), len(task)) > maxSteps+1 {
			t.Error("more steps than the bound")
		}
	})
}
