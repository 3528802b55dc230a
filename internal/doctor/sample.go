package doctor

import (
	"cmp"
	"context"
	"strings"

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

// chooseSample gives the call to the project's live environments that gets the strictest verdict.
func (e *exam) chooseSample(ctx context.Context, dir string) (sample string, strictest policy.Verdict, err error) {
	for _, env := range e.project.Environments {
		if env.Kind != policy.Live {
			continue
		}
		for _, command := range mistakes(&env.Environment) {
			judgement, err := e.Session.Check(ctx, dir, command)
			if err != nil {
				return "", policy.Pass, err
			}
			if judgement.Verdict > strictest {
				sample, strictest = command, judgement.Verdict
			}
		}
	}
	if sample != "" {
		return sample, strictest, nil
	}
	judgement, err := e.Session.Check(ctx, dir, tampering)
	return tampering, judgement.Verdict, err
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
