package guard

import (
	"time"

	"relaybay/pkg/policy"
	"relaybay/pkg/shellword"
	"relaybay/pkg/snapshot"
)

// explain says what would happen, where, by which route, and what can be done instead. It never says how to get round the guard.
func explain(snap *snapshot.Snapshot, f *Finding, now time.Time) string {
	switch {
	case f.Effect == policy.Tamper:
		return "only a person changes what agents may do: " + f.Route.String() + ". Ask the owner, or propose the change with environment_propose."
	case f.Unapplied:
		return explainUnapplied(f)
	case f.Unmapped != "":
		return explainUnmapped(snap.Project(f.Project), f)
	case f.Reveals:
		return explainReveal(f)
	}
	text := whatHappens(f, f.Project+" "+f.Environment+" ("+string(f.Kind)+")") + ": " + f.Route.String() + ". " + standing(f)
	if open := openEnvironment(snap, f, now); open != "" {
		text += " Agents are free to use " + open + "."
	}
	if f.Verdict == policy.Warn {
		return text
	}
	return text + " For a longer repair, a person can run `relaybay unlock " + shellword.Quote(f.Environment) +
		" --project " + f.Project + " --for 30m`."
}

func whatHappens(f *Finding, place string) string {
	if f.Verdict == policy.Warn { // the call runs, and the agent reads this afterwards
		return [...]string{policy.Read: "this read ", policy.Write: "this changed ", policy.Unknown: "this may have changed ",
			policy.Destroy: "this deleted or overwrote something on "}[f.Effect] + place
	}
	return [...]string{policy.Read: "this would read ", policy.Write: "this would change ", policy.Unknown: "this may change ",
		policy.Destroy: "this would delete or overwrite something on "}[f.Effect] + place
}

func standing(f *Finding) string {
	text := ""
	if f.Effect == policy.Unknown {
		text = "It cannot be shown to be a read. "
	}
	switch {
	case f.Verdict == policy.Warn:
		return text + "The mode is warn, so it was not stopped; do no more there without the owner's word."
	case f.Verdict == policy.Ask && f.SecondPerson:
		return text + "It needs a second person's yes."
	case f.Verdict == policy.Ask:
		return text + "It needs a person's yes."
	case f.Level.Value == policy.LevelNone:
		return text + "That environment is closed to agents."
	}
	return text + "That environment is read-only for agents."
}

const useWithoutSeeing = "Use the value without seeing it: put it in a variable, as in `export NAME=$(...)` or `set -a; . FILE`, " +
	"or send it to a file or to the program that needs it. Names and counts are free to print, as with `cut -d= -f1`."

func explainReveal(f *Finding) string {
	standing := "Agents may not see live's secrets. "
	if f.Verdict == policy.Ask {
		standing = "It needs a person's yes, and the secret should be rotated afterwards. "
	}
	text := "this would put a secret of " + f.Project + " " + f.Environment + " (live) in the transcript: " + f.Route.String() + ". " + standing
	if f.Level.Value == policy.LevelNone {
		return text + "That environment is closed to agents."
	}
	return text + useWithoutSeeing
}

// alsoReveals tells of a secret that the call would show, where the reason is about something graver.
func alsoReveals(findings []Finding) string {
	for i, f := range findings {
		if f.Reveals && f.Verdict != policy.Pass {
			if i == 0 {
				break
			}
			return " It would also put a live secret in the transcript: " + f.Route.String() + "."
		}
	}
	return ""
}

func explainUnapplied(f *Finding) string {
	return "relaybay.toml lists this target as live, and nobody has applied that yet: " + f.Route.String() +
		". Ask the owner, who registers it with `relaybay apply`."
}

func explainUnmapped(project *policy.Project, f *Finding) string {
	text := whatHappens(f, f.Unmapped) + ", which is on no map and is named like live: " + f.Route.String() + ". It needs a person's yes. "
	if project == nil {
		return text + "To say what is live here and what is not, a person can run `relaybay init` in the project's folder."
	}
	return text + "To settle it, a person can run `" + MapCommand(project, f.unmapped, policy.Live) + "` if it is live, or `" +
		MapCommand(project, f.unmapped, policy.Test) + "` if it is not."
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
