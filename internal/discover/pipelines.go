package discover

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/toolconfig"
	"relaybay/pkg/toolconfig/pipeline"
)

// readPipelines reads what the project's CI jobs reach, and the branches to which a push deploys.
func (f *finder) readPipelines() {
	pipelines, read := pipeline.Read(disk, f.Root), map[string]bool{}
	var events []pipeline.Event
	for _, branch := range merge([]string{f.defaultBranch()}, pipelines.Branches()) {
		events = append(events, pipeline.Event{Kind: pipeline.Push, Ref: branch})
	}
	for _, kind := range []pipeline.EventKind{
		pipeline.Tag, pipeline.Release, pipeline.Dispatch, pipeline.RepositoryDispatch, pipeline.Play, pipeline.Schedule,
	} {
		events = append(events, pipeline.Event{Kind: kind, Ref: pipeline.Unknown, Name: pipeline.Unknown})
	}
	var jobs []pipeline.Job
	stagesIn := map[string][]string{} // by file
	for _, event := range events {
		event.DefaultBranch = f.defaultBranch()
		for _, job := range pipelines.Started(event) {
			sc := f.inJob(job)
			if event.Kind == pipeline.Push && (job.Deploys() || sc.hint.clue == bySetting) {
				f.addDeployBranch(sc, job, event.Ref)
			}
			if whole := fmt.Sprint(job); !read[whole] { // most jobs are the same whatever starts them
				read[whole], jobs = true, append(jobs, job)
				stagesIn[job.File] = merge(stagesIn[job.File], []string{sc.hint.stage})
			}
		}
	}
	for _, job := range jobs {
		if len(stagesIn[job.File]) == 1 { // then the workflow's variables are as good as the job's own
			job.SharedVariables = 0
		}
		f.readJob(f.inJob(job), job)
	}
}

// inJob gives the scope of a job. The environment that it declares says more than its names.
func (f *finder) inJob(job pipeline.Job) scope {
	sc := scope{source: job.File}
	for _, label := range job.Labels {
		sc = f.inBlock(sc, label)
	}
	if sc.hint.stage == Test && job.Deploys() && !hasAny(words(job.ID), Test) {
		sc.hint = hint{} // as in "Test and deploy"
	}
	return f.under(sc, job.Environment, bySetting)
}

func (f *finder) inStep(job scope, step pipeline.Step) scope {
	sc := f.inBlock(job, step.Name)
	if job.hint.clue == bySetting {
		sc.hint = job.hint
	}
	return sc
}

func (f *finder) readJob(sc scope, job pipeline.Job) {
	f.addStage(sc, job.Environment)
	if job.Environment != "" && !strings.Contains(job.Environment, "pages") {
		f.addSite(sc, job.URL)
	}
	for _, name := range job.Secrets {
		f.addSecretVariable(sc, strings.ToUpper(name), "")
	}
	var inherited []toolconfig.Variable
	for _, step := range job.Steps {
		in := f.inStep(sc, step)
		if !slices.Equal(step.Env, inherited) {
			f.readVariables(f.scopeOfFile(job.File), step.Env[:job.SharedVariables])
			f.readVariables(in, step.Env[job.SharedVariables:])
			inherited = step.Env
		}
		in.platform = platformIn(step.Uses)
		f.readVariables(in, step.With)
		f.readURLs(in, step.Run)
		f.readShell(in, shellText{text: step.Run, dir: path.Join(f.Root, step.Dir), env: step.Env})
	}
}

func (f *finder) readVariables(sc scope, variables []toolconfig.Variable) {
	var all []setting
	for _, v := range variables {
		if !strings.Contains(v.Value, pipeline.Unknown) {
			all = append(all, setting{f.under(sc, v.Name, sc.clueOr(bySetting)), v.Name, v.Value})
		}
	}
	f.readSettings(all)
}

// addDeployBranch notes a branch that starts a job which deploys. Where the job names no stage, its steps may.
func (f *finder) addDeployBranch(sc scope, job pipeline.Job, branch string) {
	stages := []string{sc.hint.stage}
	if sc.hint.stage == "" {
		stages = nil
		for _, step := range job.Steps {
			alone := job
			if alone.Steps = []pipeline.Step{step}; alone.Deploys() {
				commands := strings.ReplaceAll(strings.Join(pipeline.DeployLines(step.Run), " "), "/dev/", " ")
				stages = append(stages, cmp.Or(f.stageOf(step.Name), f.stageOf(step.Input("environment", "stage")), f.stageOf(commands)))
			}
		}
	}
	for _, stage := range stages {
		at := scope{source: sc.source}
		if stage != "" {
			at.hint = hint{stage, bySetting, "a push deploys to " + stage}
		} else if isOneOf(branch, "main", "master", "trunk", "release") {
			at.usual = "a push deploys, and names no other stage"
		}
		f.addBranch(at, f.origin(), branch)
	}
}

// readSyncs reads the branches that Flux or Argo CD apply to a cluster.
func (f *finder) readSyncs() {
	for _, sync := range pipeline.ParseSyncs(f.syncManifests) {
		sc := f.scopeOfFile(sync.File)
		for _, label := range []string{sync.Cluster, sync.Namespace, sync.Path, sync.Name} {
			sc = f.under(sc, label, bySetting)
		}
		f.addNamespace(sc, sync.Namespace)
		repository := cmp.Or(withoutCredentials(sync.Repository), f.origin())
		// A sync of someone else's repository installs their software, and nobody here pushes to it.
		if sync.Versions != "" || strings.Contains(repository, pipeline.Unknown) || !f.isOwnRepository(repository) {
			continue
		}
		if sync.Automatic {
			sc.usual = sync.Tool + " applies it, and names no other stage"
		}
		f.addBranch(sc, repository, cmp.Or(sync.Revision, f.defaultBranch()))
	}
}
