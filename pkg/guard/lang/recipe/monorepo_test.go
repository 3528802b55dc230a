package recipe_test

import (
	"strings"
	"testing"

	"relaybay/pkg/guard/lang/recipe"
	"relaybay/pkg/toolconfig"
)

func scriptsOf(steps []recipe.Step) string {
	var scripts []string
	for _, step := range steps {
		scripts = append(scripts, step.Script)
	}
	return strings.Join(scripts, "; ")
}

func workspaces() toolconfig.Files {
	return toolconfig.Files{
		"/m/package.json":             `{"workspaces": ["apps/*", "packages/*"], "scripts": {"build": "turbo build", "audit": "audit"}}`,
		"/m/apps/web/package.json":    `{"name": "web", "dependencies": {"@m/db": "*"}, "scripts": {"build": "build web", "deploy": "ship web"}}`,
		"/m/apps/docs/package.json":   `{"name": "docs", "scripts": {"build": "build docs"}}`,
		"/m/packages/db/package.json": `{"name": "@m/db", "scripts": {"migrate": "migrate db"}}`,
	}
}

func TestTurboFollowsDependencies(t *testing.T) {
	files := workspaces()
	files["/m/turbo.json"] = `{"tasks": {"build": {"dependsOn": ["^migrate"]}, "deploy": {"dependsOn": ["build", "//#audit"]}, "//#audit": {}}}`
	for want, call := range map[string]recipe.TurboCall{
		"build docs; migrate db; build web":         {Tasks: []string{"build"}},
		"build docs":                                {Tasks: []string{"build"}, Filters: []string{"!web"}},
		"migrate db; build web; audit; ship web -x": {Tasks: []string{"deploy"}, Filters: []string{"./apps/web"}, Args: []string{"-x"}},
		"ship web":   {Tasks: []string{"web#deploy"}, Only: true},
		"migrate db": {Tasks: []string{"migrate"}, Filters: []string{"web..."}},
		"":           {Tasks: []string{"migrate"}, Filters: []string{"web"}},
	} {
		if got := scriptsOf(recipe.Turbo(files, "/m", call)); got != want {
			t.Errorf("%+v runs %q, want %q", call, got, want)
		}
	}
}

func TestNxFollowsDependencies(t *testing.T) {
	files := workspaces()
	files["/m/nx.json"] = `{"targetDefaults": {"deploy": {"dependsOn": ["^migrate", "api:check"]}}}`
	files["/m/apps/api/project.json"] = `{"name": "api", "targets": {"check": {"command": "check {projectRoot}"},
		"push": {"executor": "nx:run-commands", "options": {"commands": ["push dev"]}, "configurations": {"live": {"commands": [{"command": "push live"}]}}}}}`
	for want, call := range map[string]recipe.NxCall{
		"migrate db; check apps/api; ship web": {Targets: []string{"deploy"}},
		"build docs":                           {Targets: []string{"build"}, Excluded: []string{"web"}},
		"push dev":                             {Targets: []string{"push"}, Projects: []string{"api"}},
		"push live":                            {Targets: []string{"push"}, Configuration: "live"},
	} {
		if steps, _ := recipe.Nx(files, "/m", call); scriptsOf(steps) != want {
			t.Errorf("%+v runs %q, want %q", call, scriptsOf(steps), want)
		}
	}
}

func TestEnvoyRunsEachTaskOnItsServers(t *testing.T) {
	files := toolconfig.Files{"/m/Envoy.blade.php": `
@setup
$host = "{$stage}.example";
$branch = $branch ?? 'main';
@endsetup
@servers(['here' => '127.0.0.1', 'web' => ['me@' . $host, env('SECOND', 'two')]])
@story('deploy')
    build
    pull
    deploy
@endstory
@task('build', ['on' => 'here'])
    npm run build
@endtask
@task('pull', ['on' => ['web'], 'parallel' => true])
    git pull origin {{ $branch }}
@endtask`}
	steps, _ := recipe.Envoy(files, "/m", "", "deploy", map[string]string{"stage": "prod"}, func(string) string { return "" })
	want := "npm run build; ssh me@prod.example 'git pull origin main'; ssh two 'git pull origin main'; "
	if got := scriptsOf(steps); !strings.HasPrefix(got, want) || !steps[len(steps)-1].Incomplete {
		t.Errorf("the story runs %.200q", got)
	}
}
