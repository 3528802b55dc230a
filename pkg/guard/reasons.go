package guard

import (
	"time"

	"relaybay/pkg/policy"
	"relaybay/pkg/snapshot"
)

// explain says what was found and what the agent can do. It never says how to get round the guard.
func explain(snap *snapshot.Snapshot, f *Finding, now time.Time) string {
	if f.Effect == policy.Tamper {
		return "only a person changes what agents may do: " + f.Route + ". Ask the owner, or propose the change with environment_propose."
	}
	standing := "is read-only for agents"
	switch f.Level.Value {
	case policy.LevelNone:
		standing = "is closed to agents"
	case policy.LevelAsk:
		standing = "needs the owner's yes for each call"
	case policy.LevelRead, policy.LevelFull:
	}
	text := f.Project + " " + f.Environment + " " + standing + ": " + f.Route + "."
	switch f.Effect {
	case policy.Destroy:
		text += " That deletes or overwrites."
	case policy.Unknown:
		text += " That cannot be shown to be a read."
	default:
	}
	if open := openEnvironment(snap, f, now); open != "" {
		return text + " Use " + open + " or ask the owner."
	}
	return text + " Ask the owner."
}

// openEnvironment gives the environment of the same project that is most like live and where the call would pass.
func openEnvironment(snap *snapshot.Snapshot, f *Finding, now time.Time) string {
	project, best := snap.Project(f.Project), ""
	for i := range project.Environments {
		env := &project.Environments[i]
		if env.Kind == policy.Live || snap.Layers(project).Level(env, f.Capability, now).Value != policy.LevelFull {
			continue
		}
		if env.Kind == policy.Test {
			return env.Name
		}
		best = env.Name
	}
	return best
}
