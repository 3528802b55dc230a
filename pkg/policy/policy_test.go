package policy

import (
	"strings"
	"testing"
	"time"
)

func TestTheDecisionTables(t *testing.T) {
	// For each level in order: the verdicts on a read, a write, an unknown and a destruction.
	for mode, want := range map[Mode]string{
		ModeOff:   "pass pass pass pass, pass pass pass pass, pass pass pass pass, pass pass pass pass",
		ModeWarn:  "warn warn warn ask, pass warn warn ask, ask ask ask ask, pass pass pass pass",
		ModeAsk:   "ask ask ask ask, pass ask ask ask, ask ask ask ask, pass pass pass pass",
		ModeBlock: "deny deny deny deny, pass deny deny deny, ask ask ask ask, pass pass pass pass",
	} {
		var rows []string
		for _, level := range Levels {
			var row []string
			for effect := Read; effect <= Destroy; effect++ {
				layers := Layers{Global: Policy{Guard: Guard{Mode: mode}}}
				row = append(row, layers.Decide(&Environment{Kind: Live, Level: level}, CapSSH, effect, time.Time{}).Verdict.String())
			}
			rows = append(rows, strings.Join(row, " "))
		}
		if got := strings.Join(rows, ", "); got != want {
			t.Errorf("mode %s: got %s", mode, got)
		}
	}
}

func TestEachLaterLayerWins(t *testing.T) {
	now, layers, env := time.Now(), Layers{}, &Environment{Kind: Live}
	check := func(value Level, layer Layer) {
		t.Helper()
		if got := layers.Level(env, CapSSH, now); got != (Setting[Level]{value, layer}) {
			t.Errorf("want %s from %s, got %v", value, layer, got)
		}
	}
	check(LevelRead, LayerBuiltIn)
	layers.Global.Levels = map[Kind]map[Capability]Level{Live: {Default: LevelFull, CapSSH: LevelNone}}
	check(LevelNone, LayerGlobal)
	layers.Project.Levels = map[Kind]map[Capability]Level{Live: {Default: LevelAsk}}
	check(LevelAsk, LayerProject)
	env.Level = LevelRead
	check(LevelRead, LayerEnvironment)
	env.Levels = map[Capability]Level{CapSSH: LevelNone}
	env.Unlocks = []Unlock{{Capability: CapDeploy, Until: now.Add(time.Hour)}, {Capability: Default, Until: now}}
	check(LevelNone, LayerCapability)
	now = now.Add(-time.Second)
	check(LevelFull, LayerUnlock)
}

func TestLiveNeverAllowsSignIn(t *testing.T) {
	env := Environment{Kind: Test, SignIn: &SignIn{Allowed: new(true)}}
	before := env.SignInAllowed()
	env.Kind = Live
	if !before || env.SignInAllowed() {
		t.Error("a change of kind kept sign-in on")
	}
}

func TestSpellingsOfOnePlace(t *testing.T) {
	for _, remote := range []string{
		"git@Git.example:Acme/shop.git", "https://me@git.example/acme/shop/", "ssh://git@git.example:22/acme/shop.git", "git.example/acme/shop",
	} {
		if got := RepositoryName(remote); got != "git.example/acme/shop" {
			t.Errorf("%s: got %s", remote, got)
		}
	}
	for _, address := range []string{"localhost:80", "http://me@127.0.0.1:80/a@b", "[::1]:80", "LOCALHOST.:80"} {
		if host, port := SplitAddress(address); host != Loopback || port != 80 {
			t.Errorf("%s: got %s, %d", address, host, port)
		}
	}
}
