//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
)

// setUpAtScale times the commands that go through a whole project.
func setUpAtScale(b *bench) {
	for _, shape := range []struct {
		name  string
		small int
		grow  func(w *world, count int)
	}{
		{"packages", 30, (*world).addPackages},
		{"services that deploy", 20, (*world).addServices},
		{"make targets", 50, (*world).addTargets},
	} {
		sized := func(count int) *world {
			w := b.newMonorepo()
			shape.grow(w, count)
			check(os.Remove(filepath.Join(w.project, "relaybay.toml")))
			return w
		}
		small, large := sized(shape.small), sized(10*shape.small)
		scale := fmt.Sprintf(", %d %s against %d", 10*shape.small, shape.name, shape.small)
		compare := func(args ...string) {
			b.compare(3, small.read("production", args...), work{strings.Join(args, " ") + scale, linear, large.read("production", args...)})
		}
		compare("init", "--dry-run")
		small.cli("init", "--yes", "--client", "claude")
		large.cli("init", "--yes", "--client", "claude")
		compare("check", "--all")
	}
}

// hookInAGrowingMonorepo runs a task, and those that it depends on, in every package.
func hookInAGrowingMonorepo(b *bench) {
	test := func(packages int) func() time.Duration {
		w := b.newMonorepo()
		w.addPackages(packages)
		w.cli("apply", "--yes", "relaybay.toml")
		return w.hook("pnpm test", "")
	}
	b.compare(10, test(100), work{"hook, turbo's tests in 1,000 packages against 100", linear, test(1000)})
}

func (b *bench) newMonorepo() *world {
	return b.newProject(must(txtar.ParseFile("bench/projects/monorepo.txtar")))
}

// addServices adds packages that each have an app, a database and a workflow of their own.
func (w *world) addServices(count int) {
	for i := range count {
		write := func(name, text string) {
			w.write(strings.ReplaceAll(name, "#", fmt.Sprint(i)), strings.ReplaceAll(text, "#", fmt.Sprint(i)))
		}
		write("shop/apps/service-#/package.json", `{"name": "service-#", "scripts": {"test": "vitest run", "deploy": "fly deploy"}}`)
		write("shop/apps/service-#/fly.toml", `app = "service-#-prod"`)
		write("shop/apps/service-#/.env.production", "DATABASE_URL=postgres://app@db-#.prod.acme.example/app\n")
		write("shop/.github/workflows/service-#.yml", "on: {push: {branches: [main]}}\njobs:\n  deploy:\n    environment: production\n"+
			"    steps:\n      - run: flyctl deploy -c apps/service-#/fly.toml\n")
	}
}

func (w *world) addTargets(count int) {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "deploy-%[1]d:\n\tkubectl --context acme-prod -n shop apply -f k8s/%[1]d.yaml\n", i)
	}
	w.write("shop/Makefile", text.String())
}
