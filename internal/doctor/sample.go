package doctor

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"relaybay/internal/client/protocols"
	"relaybay/pkg/guard"
	"relaybay/pkg/policy"
)

// Sample is a command that was shown to the hook, never run, and the hook's answer.
type Sample struct {
	Command string         `json:"command"`
	Verdict policy.Verdict `json:"verdict"`
	Reason  string         `json:"reason"`
}

// tampering is denied whatever the map holds, so it serves where no call to live would be stopped.
const tampering = "relaybay policy set guard.mode off"

// maxSamplesTried bounds the search in a project where few calls would be stopped.
const maxSamplesTried = 100

// chooseSample gives a call to a project's live environments that gets at least some verdict, and a folder to make it in.
func (e *exam) chooseSample(least policy.Verdict) (dir, sample string, strictest guard.Judgement) {
	dir = e.machine.Project
	project := e.snap.Map(e.sampleProject())
	if project == nil {
		project = &policy.Project{}
	} else if project.Slug == e.Project {
		dir = e.Dir
	} else if own := filepath.Join(project.Root, project.Folder); project.Root != "" && exists(own) {
		dir = own
	}
	var commands []string
	for i := range project.Environments {
		if env := &project.Environments[i]; env.Kind == policy.Live && len(commands) < maxSamplesTried {
			commands = append(commands, mistakes(env)...)
		}
	}
	for _, command := range append(commands, tampering) {
		if command == tampering && strictest.Verdict >= least {
			break
		}
		got := guard.Judge(e.snap, guard.Command(command, dir), protocols.Host(), e.At)
		if got.Verdict > strictest.Verdict || sample == "" {
			sample, strictest = command, got
		}
		if strictest.Verdict >= policy.Ask {
			break
		}
	}
	return dir, sample, strictest
}

// sampleProject names the project at hand or else the oldest, if there is any.
func (e *exam) sampleProject() string {
	slugs := append([]string{e.Project}, e.snap.Slugs()...)
	if i := slices.IndexFunc(slugs, e.maySee); i >= 0 {
		return slugs[i]
	}
	return ""
}

// mistakes gives destructive commands that would reach an environment. They name nothing that is likely to exist,
// in case a person pastes one into a shell.
func mistakes(env *policy.Environment) []string {
	var commands []string
	add := func(pattern, name string) {
		if name != "" && !strings.ContainsAny(name, "*' \t\n") && len(commands) < 20 {
			commands = append(commands, strings.ReplaceAll(pattern, "NAME", name))
		}
	}
	for _, cluster := range env.Kubectl {
		add("kubectl --context NAME delete deployment example", cluster.Context)
		add("kubectl --context NAME -n "+cmp.Or(cluster.Namespace, "default")+" delete deployment example", cluster.Context)
	}
	for _, db := range env.Database {
		switch db.Type {
		case "redis":
			add("redis-cli -h NAME del example", db.Host)
		case "mysql":
			add("mysql -h NAME "+db.Name+" -e 'DROP TABLE example'", db.Host)
		case "mongodb":
			add("mongosh mongodb://NAME/"+db.Name+" --eval 'db.example.drop()'", db.Host)
		default:
			add("psql postgres://NAME/"+db.Name+" -c 'DROP TABLE example'", db.Host)
		}
	}
	for _, machine := range env.SSH {
		add("ssh NAME rm -rf /srv/example", machine.Alias)
		add("ssh NAME rm -rf /srv/example", machine.Host)
	}
	for _, cloud := range env.Cloud {
		switch cloud.Provider {
		case "heroku":
			add("heroku addons:destroy example --app NAME", cloud.ID)
		case "fly":
			add("fly volumes destroy vol_example --app NAME", cloud.ID)
		case "aws":
			add("aws --profile NAME dynamodb delete-table --table-name example", cloud.ID)
		case "gcp", "firebase":
			add("gcloud --project NAME sql instances delete example", cloud.ID)
		}
	}
	add("curl -X DELETE NAME/example", strings.TrimRight(env.BaseURL, "/"))
	for _, host := range env.Hosts {
		add("curl -X DELETE https://NAME/example", host)
	}
	for _, stage := range env.Stages {
		add("serverless remove --stage NAME --config example.yml", stage)
	}
	return commands
}
