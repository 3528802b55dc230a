package discover

import (
	"slices"
	"testing"
)

func TestEveryScriptTaskAndTargetIsListed(t *testing.T) {
	all, _ := Commands(writeProject(t, files{
		"Makefile":                    ".PHONY: db.reset\ndb.reset:\n\ttrue\nship: build\nout/a.o:\n\tcc\n%.o:\n\tcc\nSHELL := bash",
		"justfile":                    "mod ops\n_hidden:\n  true\n[private]\ninner:\n  true\nup stage region='eu' *more:\n  true",
		"ops/mod.just":                "wipe:\n  true",
		"Taskfile.yml":                "includes: {db: db/tasks.yml}\ntasks: {lint: 'true', inner: {internal: true}}",
		"db/tasks.yml":                "tasks: {migrate: 'true'}",
		"fabfile.py":                  "from fabric import task\n@task(\n  hosts=[],\n)\ndef pull_data(c): pass\ndef helper(): pass",
		"orders/tasks.py":             "from celery import task\n@task\ndef send(): pass",
		"Envoy.blade.php":             "@story('deploy')\n@endstory",
		"pnpm-lock.yaml":              "",
		"my app/package.json":         `{"scripts": {"//": "a comment", "db:push": "true"}}`,
		"node_modules/a/package.json": `{"scripts": {"build": "true"}}`,
		"bin/release":                 "#!/bin/sh",
		"bin/README":                  "Scripts.",
		"scripts/backfill.py":         "",
		"src/main.py":                 "",
	}))
	var got []string
	for _, command := range all {
		got = append(got, command.FromTop())
	}
	want := []string{
		"envoy run deploy", "make db.reset", "make ship", "task lint", "task db:migrate", "fab pull-data", "just up STAGE", "just ops wipe",
		"./bin/release", "cd 'my app' && pnpm run db:push", "python scripts/backfill.py",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}
