package pipeline_test

import (
	"slices"
	"testing"

	"relaybay/pkg/toolconfig"
	"relaybay/pkg/toolconfig/pipeline"
)

const circleConfig = `
parameters: {nightly: {type: boolean, default: false}}
commands:
  ship: {parameters: {app: {type: string}}, steps: [{run: "fly deploy -a << parameters.app >>"}]}
jobs:
  test: {steps: [checkout, {run: make test}]}
  deploy: {parameters: {app: {type: string, default: shop-staging}}, steps: [{ship: {app: << parameters.app >>}}]}
workflows:
  main:
    jobs:
      - test: {filters: {tags: {only: /.*/}}}
      - deploy: {name: stage, requires: [test], filters: {branches: {only: [develop, /fix-\d+/]}}}
      - deploy: {name: live, app: shop, requires: [test], filters: {branches: {ignore: /.*/}, tags: {only: /v.*/}}}
      - hold: {type: approval, requires: [test]}
      - deploy: {name: held, requires: [hold]}
      - heroku/deploy-via-git: {name: orb, filters: pipeline.git.branch == "main" or pipeline.git.branch == "next"}
  timed: {triggers: [{schedule: {cron: "0 0 * * *"}}], jobs: [deploy]}
  asked: {when: << pipeline.parameters.nightly >>, jobs: [deploy]}
  logic: {when: {and: [{equal: [edge, << pipeline.git.branch >>]}, {not: << pipeline.parameters.nightly >>}]}, jobs: [deploy]}
`

func TestCircleCIFiltersApprovalsAndConditions(t *testing.T) {
	expect(t, toolconfig.Files{"/r/.circleci/config.yml": circleConfig},
		expectation{push("work"), "test"}, expectation{push("develop"), "test stage"}, expectation{push("fix-12"), "test stage"},
		expectation{push("fix-12-b"), "test"}, expectation{push("main"), "test orb"}, expectation{push("edge"), "test deploy"},
		expectation{tag("v1"), "test live"}, expectation{tag("rc1"), "test"}, expectation{push(pipeline.Unknown), "test stage orb deploy"})
}

func TestCircleCIHandsParametersToCommands(t *testing.T) {
	pipelines := pipeline.Read(toolconfig.Files{"/r/.circleci/config.yml": circleConfig}, "/r")
	for want, event := range map[string]pipeline.Event{"fly deploy -a shop": tag("v1"), "fly deploy -a shop-staging": push("develop")} {
		if steps := pipelines.Started(event)[1].Steps; steps[len(steps)-1].Run != want {
			t.Errorf("%+v runs %+v, want %q", event, steps, want)
		}
	}
	if got := pipelines.Branches(); !slices.Equal(got, []string{"develop"}) {
		t.Errorf("branches: %q", got)
	}
}

func TestTravisDeploys(t *testing.T) {
	for config, cases := range map[string][]expectation{
		`deploy: {provider: heroku}`:                                                             {{push("main"), "test deploy"}, {push("work"), "test"}, {tag("v1"), "test"}},
		`deploy: [{provider: s3, on: {branch: live}}]`:                                           {{push("live"), "test deploy"}, {push("main"), "test"}},
		`deploy: {provider: s3, on: {tags: true}}`:                                               {{tag("v1"), "test deploy"}, {push("main"), "test"}},
		"branches: {only: [main]}\ndeploy: {provider: s3, on: live}":                             {{push("live"), ""}},
		`jobs: {include: [{stage: ship, if: branch = main AND tag IS blank}]}`:                   {{push("main"), "test ship"}, {push("work"), "test"}, {tag("main"), "test"}},
		"stages: [{name: ship, if: type = cron}]\njobs: {include: [{stage: ship}, {script: x}]}": {{push("main"), "test"}},
	} {
		expect(t, toolconfig.Files{"/r/.travis.yml": config}, cases...)
	}
}

func TestBitbucketPicksOnePipelineAndStopsAtAManualStep(t *testing.T) {
	expect(t, toolconfig.Files{"/r/bitbucket-pipelines.yml": `
pipelines:
  default: [{step: {name: test}}]
  branches:
    main: [{step: {name: stage, deployment: staging}}, {step: {name: live, deployment: production, trigger: manual}}, {step: {name: after}}]
    "{release/*,hotfix}": [{parallel: [{step: {name: a}}, {step: {name: b}}]}, {stage: {deployment: production, steps: [{step: {name: live}}]}}]
  tags: {"v*": [{step: {name: live, deployment: production}}]}
`}, expectation{push("work"), "test"}, expectation{push("main"), "stage:staging"}, expectation{push("release/2"), "a b live:production"},
		expectation{tag("v2"), "live:production"}, expectation{tag("rc"), ""})
}

func TestAzureTriggers(t *testing.T) {
	for trigger, cases := range map[string][]expectation{
		``:                {{push("work"), "job"}, {tag("v1"), ""}},
		`trigger: none`:   {{push("main"), ""}},
		`trigger: [main]`: {{push("main"), "job"}, {push("work"), ""}, {tag("main"), ""}},
		`trigger: {branches: {include: [rel/*], exclude: [rel/old*]}}`: {{push("rel/a/b"), "job"}, {push("rel/old1"), ""}},
		`trigger: {tags: {include: [v*]}}`:                             {{tag("v1"), "job"}, {push("v1"), ""}, {push(pipeline.Unknown), ""}},
	} {
		expect(t, toolconfig.Files{"/r/azure-pipelines.yml": trigger + "\nsteps: [{script: make}]"}, cases...)
	}
}

func TestAzureStagesTemplatesAndConditions(t *testing.T) {
	expect(t, toolconfig.Files{
		"/r/azure-pipelines.yml": `
variables: {isMain: "$[eq(variables['Build.SourceBranch'], 'refs/heads/main')]"}
stages:
  - {stage: build, jobs: [{job: build, steps: [{script: make}]}]}
  - {stage: qa, condition: "and(succeeded(), eq(variables.isMain, true))", jobs: [{template: ci/deploy.yml}]}
  - {stage: live, jobs: [{template: ci/deploy.yml, parameters: {to: production}}]}`,
		"/r/ci/deploy.yml": `
parameters: [{name: to, default: qa}]
jobs: [{deployment: ship, environment: "${{ parameters.to }}", strategy: {runOnce: {deploy: {steps: [{task: AzureWebApp@1}]}}}}]`,
	}, expectation{push("main"), "build ship:qa ship:production"}, expectation{push("work"), "build"})
}

func TestDroneAndWoodpeckerConditions(t *testing.T) {
	expect(t, toolconfig.Files{"/r/.drone.yml": `
steps: [{name: test, commands: [make]}, {name: ship, when: {branch: [main], event: push}}, {name: tell, when: {status: [failure]}}]
---
trigger: {event: [promote]}
steps: [{name: promoted}]`}, expectation{push("main"), "test ship"}, expectation{push("work"), "test"}, expectation{tag("v1"), "test"})
	expect(t, toolconfig.Files{"/r/.woodpecker/ship.yml": "when: [{event: tag}, {event: push, branch: {exclude: [wip/*]}}]\nsteps: {ship: {commands: [make]}}"},
		expectation{tag("v1"), "ship"}, expectation{push("main"), "ship"}, expectation{push("wip/a"), ""})
}

func TestAPipelineThatHoldsItselfEnds(t *testing.T) {
	for file, text := range map[string]string{
		"/r/azure-pipelines.yml":     "steps: [{template: azure-pipelines.yml}, {template: azure-pipelines.yml}]",
		"/r/.circleci/config.yml":    "commands: {a: {steps: [a, a, a, a]}}\njobs: {j: {steps: [a]}}\nworkflows: {w: {jobs: [{j: {requires: [j]}}]}}",
		"/r/bitbucket-pipelines.yml": "pipelines: {default: &a [{stage: {steps: *a}}, {step: {}}, {stage: {steps: *a}}]}",
	} {
		if jobs := pipeline.Read(toolconfig.Files{file: text}, "/r").Started(push("main")); len(jobs) > 1024 {
			t.Errorf("%s starts %d jobs", file, len(jobs))
		}
	}
}

func TestJenkinsStagesAndConditions(t *testing.T) {
	const file = `pipeline { environment {
	APP = 'shop'
} stages {
  stage('check') { steps { sh 'make test' } }
  stage('stage') { when { anyOf { branch 'develop'; branch 'fix/*' } } steps { sh "cap staging deploy" } }
  stage('others') { when { not { branch 'main' } } steps { sh 'true' } }
  stage('release') { when { tag "v*" } stages { stage('inner') { when { buildingTag() } steps { sh '''fly deploy -a ${env.APP}''' } } } }
  stage('approve') { when { branch 'next' } steps {
    input 'Go?'
  } }
  stage('held') { when { branch 'next' } steps { sh 'cap production deploy' } }
} }`
	files := toolconfig.Files{"/r/Jenkinsfile": file}
	expect(t, files, expectation{push("main"), "check"}, expectation{push("fix/a"), "stage others"}, expectation{push("next"), "others"},
		expectation{tag("v1"), "others release inner"}, expectation{tag("rc1"), "others"})
	step := pipeline.Read(files, "/r").Started(tag("v1"))[2].Steps[0]
	if step.Run != "fly deploy -a ${APP}" || step.Env[0].Value != "shop" {
		t.Errorf("the inner stage runs %+v", step)
	}
}
