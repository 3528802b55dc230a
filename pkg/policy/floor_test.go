package policy

import (
	"testing"
	"time"

	"pgregory.net/rapid"

	"relaybay/internal/testkit"
)

func anyLevels(t *rapid.T) map[Capability]Level {
	return rapid.MapOf(rapid.SampledFrom([]Capability{Default, CapSSH}), rapid.SampledFrom(Levels)).Draw(t, "levels")
}

func anyPolicy(t *rapid.T) Policy {
	return Policy{
		Guard:  Guard{Mode: rapid.SampledFrom(append([]Mode{""}, Modes...)).Draw(t, "mode"), ConfirmDestroy: rapid.Ptr(rapid.Bool(), true).Draw(t, "confirm")},
		Levels: map[Kind]map[Capability]Level{Live: anyLevels(t)},
	}
}

func TestNoLaterLayerGoesBelowTheFloor(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		team, machine, project := anyPolicy(t), anyPolicy(t), anyPolicy(t)
		team.Floor = Floor{rapid.SampledFrom(Modes).Draw(t, "floor"), FloorLevels{anyLevels(t)}}
		machine.Floor.Levels.Live = anyLevels(t)
		env := &Environment{Kind: Live, Levels: anyLevels(t)}
		layers := Layers{Global: OnMachine(team, machine), Project: project}
		if mode := layers.Mode(); mode.Value.SofterThan(team.Floor.Mode) {
			t.Fatalf("mode %v under the floor %v", mode, team.Floor)
		}
		if level := layers.Level(env, CapSSH, time.Time{}); level.Value.LooserThan(team.Floor.highestLevel(Live, CapSSH)) {
			t.Fatalf("level %v under the floor %v", level, team.Floor)
		}
		bare := layers
		bare.Global.Floor.Levels.Live, bare.Global.Floor.Mode = nil, layers.Mode().Value
		for effect := Read; effect <= Destroy; effect++ {
			if with, without := layers.Decide(env, CapSSH, effect, time.Time{}), bare.Decide(env, CapSSH, effect, time.Time{}); with.Verdict < without.Verdict {
				t.Fatalf("the floor loosened %v from %v to %v", effect, without, with)
			}
		}
	})
}

func TestAFloorClosesTheOtherWaysRoundALevel(t *testing.T) {
	wipe := Rule{ID: "wipe", Program: "shopctl", Effect: Destroy}
	later := Policy{
		Guard: Guard{DisableRules: []string{"kubectl"}, ConfirmDestroy: new(false)},
		Rules: []Rule{{ID: "wipe", Program: "other", Effect: Write}, {ID: "look", Program: "kubectl", Effect: Read}},
	}
	team := Policy{Rules: []Rule{wipe}}
	for _, floored := range []bool{false, true} {
		if floored {
			team.Floor.Mode = ModeAsk
		}
		for name, layers := range map[string]Layers{"project": {Global: team, Project: later}, "machine": {Global: OnMachine(team, later)}} {
			rules := layers.Rules()
			onlyTheTeams := len(rules) == 1 && rules[0].Effect == Destroy
			if layers.Disables("kubectl.delete") == floored || layers.ConfirmDestroy().Value != floored || onlyTheTeams != floored {
				t.Errorf("a %s with floor %v: %+v", name, floored, layers)
			}
		}
	}
}

func TestOnlyAnotherPersonsUnlockCounts(t *testing.T) {
	now := time.Now()
	team := Policy{Guard: Guard{Approval: ApprovalOther}, Floor: Floor{ModeAsk, FloorLevels{map[Capability]Level{Default: LevelRead}}}}
	self := Policy{Guard: Guard{Approval: ApprovalSelf}}
	env := &Environment{Kind: Live, Unlocks: []Unlock{{Capability: Default, Until: now.Add(time.Hour), By: "ana"}}}
	for person, want := range map[string]Verdict{"ana": Ask, "ben": Pass} {
		got := Layers{Global: OnMachine(team, self), Project: self, Person: person}.Decide(env, CapSSH, Write, now)
		if got.Verdict != want || got.SecondPerson != (want == Ask) {
			t.Errorf("%s's agent: %+v", person, got)
		}
	}
}
