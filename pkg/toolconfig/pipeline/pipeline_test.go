package pipeline_test

import (
	"slices"
	"strings"
	"testing"

	"relaybay/pkg/toolconfig"
	"relaybay/pkg/toolconfig/pipeline"
)

func push(branch string) pipeline.Event { return pipeline.Event{Kind: pipeline.Push, Ref: branch} }
func tag(name string) pipeline.Event    { return pipeline.Event{Kind: pipeline.Tag, Ref: name} }

// started gives the jobs of an event as "id" or "id:environment", parted by spaces.
func started(files toolconfig.Files, event pipeline.Event) string {
	event.DefaultBranch = "main"
	var names []string
	for _, job := range pipeline.Read(files, "/r").Started(event) {
		names = append(names, strings.TrimSuffix(job.ID+":"+strings.ReplaceAll(job.Environment, pipeline.Unknown, "?"), ":"))
	}
	return strings.Join(names, " ")
}

type expectation struct {
	event pipeline.Event
	want  string
}

func expect(t *testing.T, files toolconfig.Files, expectations ...expectation) {
	t.Helper()
	for _, e := range expectations {
		if got := started(files, e.event); got != e.want {
			t.Errorf("%+v starts %q, want %q, in\n%v", e.event, got, e.want, files)
		}
	}
}

func TestGitHubTriggers(t *testing.T) {
	for on, cases := range map[string][]expectation{
		`push`:                                    {{push("a/b"), "j"}, {tag("v1"), "j"}},
		`[pull_request]`:                          {{push("main"), ""}, {pipeline.Event{Kind: pipeline.Opened}, "j"}, {pipeline.Event{Kind: pipeline.Merged}, ""}},
		`{push: {branches: [main]}}`:              {{push("main"), "j"}, {push("maint"), ""}, {tag("main"), ""}, {push(pipeline.Unknown), "j"}},
		`{push: {branches-ignore: [wip*]}}`:       {{push("wip-1"), ""}, {push("wip/1"), "j"}, {tag("v1"), ""}},
		`{push: {paths: [src]}}`:                  {{push("x"), "j"}, {tag("v1"), "j"}},
		`{push: {tags: ["v[0-9]+.*", "!*-rc*"]}}`: {{tag("v10.2"), "j"}, {tag("v1.0-rc1"), ""}, {tag("vx.1"), ""}, {push("v1.0"), ""}},
		`{release: {types: [released]}}`: {
			{pipeline.Event{Kind: pipeline.Release}, "j"}, {pipeline.Event{Kind: pipeline.Release, Prerelease: true}, ""}, {tag("v1"), ""},
		},
		`{pull_request: {types: [closed], branches: [main]}}`: {
			{pipeline.Event{Kind: pipeline.Merged, Ref: "main"}, "j"}, {pipeline.Event{Kind: pipeline.Merged, Ref: "dev"}, ""},
		},
		`workflow_dispatch`: {
			{pipeline.Event{Kind: pipeline.Dispatch, Name: "w.yml"}, "j"}, {pipeline.Event{Kind: pipeline.Dispatch, Name: "ship it"}, "j"},
			{pipeline.Event{Kind: pipeline.Dispatch, Name: "other.yml"}, ""}, {push("main"), ""},
		},
	} {
		expect(t, toolconfig.Files{"/r/.github/workflows/w.yml": "name: Ship it\non: " + on + "\njobs: {j: {steps: []}}"}, cases...)
	}
}

func TestGitHubConditions(t *testing.T) {
	for condition, want := range map[string]bool{
		`github.ref == 'refs/heads/MAIN'`:                                                 true,
		`${{ github.ref_name != 'main' }}`:                                                false,
		`startsWith(github.ref, 'refs/tags/')`:                                            false,
		`github.event_name == 'push' && !contains(github.event.head_commit.message, 'x')`: true,
		`vars.ENABLED == 'yes' && github.event_name == 'schedule'`:                        false,
		`contains(fromJSON('["main-2", "dev"]'), github.ref_name)`:                        false,
		`github.ref == format('refs/heads/{0}', github.event.repository.default_branch)`:  true,
		`failure() || inputs['force']`:                                                    false,
		`always() && steps.deploy.conclusion == 'cancelled'`:                              false,
		`) nonsense (`:              true,
		strings.Repeat("(", 10_000): true,
	} {
		files := toolconfig.Files{"/r/.github/workflows/w.yml": "on: push\njobs:\n  j:\n    if: >\n      " + condition + "\n"}
		if got := started(files, push("main")) == "j"; got != want {
			t.Errorf("if: %.80s runs: %v, want %v", condition, got, want)
		}
	}
}

func TestGitHubFollowsNeedsCallsAndRuns(t *testing.T) {
	files := toolconfig.Files{
		"/r/.github/workflows/ci.yml": `
name: CI
on: {push: , workflow_dispatch: {inputs: {to: {default: staging}}}}
jobs:
  after: {needs: gate}
  gate: {if: "github.ref_type == 'tag'"}
  ship:
    uses: ./.github/workflows/deploy.yml
    with: {stage: "${{ inputs.to || github.ref_name == 'main' && 'production' || 'preview' }}"}`,
		"/r/.github/workflows/deploy.yml": `
on: {workflow_call: {inputs: {stage: {}}}}
jobs:
  deploy:
    environment: {name: "${{ inputs.stage }}"}
    steps: [{uses: ./.github/actions/fly, with: {app: "shop-${{ inputs.stage }}"}}]`,
		"/r/.github/actions/fly/action.yml": `runs: {steps: [{run: "fly deploy -a ${{ inputs.app }} -t ${{ secrets.FLY }}"}]}`,
		"/r/.github/workflows/later.yml": `
on: {workflow_run: {workflows: [CI], branches: [release]}}
jobs: {each: {strategy: {matrix: {to: [eu, us]}}, environment: "${{ matrix.to }}"}}`,
	}
	expect(t, files,
		expectation{push("main"), "deploy:production"},
		expectation{push("release"), "deploy:preview each:eu each:us"},
		expectation{tag("v1"), "gate after deploy:preview"},
		expectation{pipeline.Event{Kind: pipeline.Dispatch, Name: "CI", Ref: "main"}, "deploy:staging"},
		expectation{pipeline.Event{Kind: pipeline.Dispatch, Name: "CI", Ref: "main", Inputs: map[string]string{"to": "live"}}, "deploy:live"},
	)
	pipelines := pipeline.Read(files, "/r")
	job := pipelines.Started(push("main"))[0]
	if job.Steps[0].Run != "fly deploy -a shop-production -t "+pipeline.Unknown || !job.Deploys() || !slices.Equal(job.Secrets, []string{"fly"}) {
		t.Errorf("the job is %+v", job)
	}
	if got := pipelines.Branches(); !slices.Equal(got, []string{"main", "release"}) {
		t.Errorf("the branches are %q", got)
	}
}

func TestGitLab(t *testing.T) {
	files := toolconfig.Files{
		"/r/.gitlab-ci.yml": `
include: [{local: /ci/*.yml}]
stages: [test, approve, deploy]
workflow: {rules: [{if: $CI_COMMIT_BRANCH =~ /^wip\//i, when: never}, {when: always}]}
test: {script: [make test], except: [tags]}
approve: {stage: approve, rules: [{if: $CI_COMMIT_BRANCH == "held", when: manual}]}
staging: {extends: .deploy, variables: {TO: staging}, only: [develop, held]}
production:
  extends: .deploy
  rules:
    - !reference [.releases, rules]
    - {if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH, when: manual}`,
		"/r/ci/templates.yml": `
.releases: {rules: [{if: '$CI_COMMIT_TAG =~ /^v\d+/ && $PAUSED != "1"'}]}
.deploy: {stage: deploy, variables: {TO: production}, environment: {name: $TO}, script: ["./deploy.sh $TO"]}`,
	}
	expect(t, files,
		expectation{push("main"), "test"},
		expectation{push("WIP/x"), ""},
		expectation{push("develop"), "test staging:staging"},
		expectation{push("held"), "test"},
		expectation{tag("v2"), "production:production"},
		expectation{tag("nightly"), ""},
		expectation{pipeline.Event{Kind: pipeline.Play, Name: "production", Ref: "main"}, "production:production"},
	)
	if got := pipeline.Read(files, "/r").Branches(); !slices.Equal(got, []string{"develop", "held"}) {
		t.Errorf("the branches are %q", got)
	}
}

func TestFilesThatHoldThemselvesEnd(t *testing.T) {
	files := toolconfig.Files{
		"/r/.gitlab-ci.yml":          "include: .gitlab-ci.yml\na: {extends: [a, a], script: [!reference [a, script], !reference [a, script]]}",
		"/r/.github/workflows/w.yml": "on: push\njobs: {a: {needs: a, uses: ./.github/workflows/w.yml}, b: {uses: ./.github/workflows/w.yml}, c: {steps: [{uses: ./x}]}}",
		"/r/x/action.yml":            "runs: {steps: [{uses: ./x}, {uses: ./x}, {uses: ./x}]}",
	}
	if got := started(files, push("main")); !strings.HasSuffix(got, "a") {
		t.Errorf("started %q", got)
	}
}

func TestSyncs(t *testing.T) {
	flux := func(branch, folder string) string {
		return `{apiVersion: source.toolkit.fluxcd.io/v1, kind: GitRepository, metadata: {name: flux-system}, spec: {url: u, ref: {branch: ` + branch + `}}}
---
{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, spec: {path: ./` + folder + `, sourceRef: {kind: GitRepository, name: flux-system}}}`
	}
	syncs := pipeline.FindSyncs(toolconfig.Files{
		"/r/clusters/production/flux-system/gotk-sync.yaml": flux("release", "production"),
		"/r/clusters/staging/flux-system/gotk-sync.yaml":    flux("main", "staging"),
		"/r/src/fixtures/sync.yaml":                         flux("main", "fixture"),
		"/r/argocd/apps.yaml": `
{apiVersion: argoproj.io/v1alpha1, kind: Application, spec: {source: {repoURL: u, path: manual}}}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
spec:
  generators: [{list: {elements: [{to: eu, at: HEAD}, {to: us, at: "1.*"}]}}]
  template: {spec: {source: {repoURL: u, path: "{{ .to }}", targetRevision: "{{at}}"}, syncPolicy: {automated: {}}}}`,
	}, "/r")
	for _, e := range []expectation{{push("main"), "eu staging"}, {push("release"), "production"}, {push("fix"), ""}, {tag("1.2.0"), "us"}} {
		e.event.DefaultBranch = "main"
		var paths []string
		for _, sync := range syncs {
			if sync.Follows(e.event) {
				paths = append(paths, sync.Path)
			}
		}
		if got := strings.Join(paths, " "); got != e.want {
			t.Errorf("%+v syncs %q, want %q", e.event, got, e.want)
		}
	}
}
