package store_test

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"relaybay/internal/testkit"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
	"relaybay/pkg/store"
)

// columnText has no NUL, which PostgreSQL cannot keep in a column and the store replaces there.
var columnText = rapid.StringN(0, 12, -1).Filter(func(text string) bool { return !strings.Contains(text, "\x00") })

func drawEnvironment(t *rapid.T, name string) policy.Environment {
	env := policy.Environment{
		Name: name, Kind: rapid.SampledFrom(policy.Kinds).Draw(t, "kind"), Notes: columnText.Draw(t, "notes"),
		Levels: rapid.MapOf(rapid.SampledFrom(policy.Capabilities), rapid.SampledFrom(policy.Levels)).Draw(t, "levels"),
	}
	for i, kind := range rapid.SliceOfN(rapid.SampledFrom(config.EntryKinds), 0, 6).Draw(t, "entries") {
		fields := map[string]string{}
		for _, field := range config.EntryFields(kind) {
			switch field {
			case "port", "port_forward":
				fields[field] = fmt.Sprint(1000 + i)
			case "allowed":
				fields[field] = "false"
			case "capability":
				fields[field] = "ssh"
			case "url":
				fields[field] = fmt.Sprintf("https://logs.example/%d", i)
			case "secret.env":
				fields[field] = fmt.Sprintf("NAME_%d", i)
			case "user", "secret.file":
				fields[field] = rapid.StringMatching(`[^:\r\n]{0,8}`).Draw(t, field)
			case "notes":
				fields[field] = rapid.StringN(0, 8, -1).Draw(t, field)
			default:
				fields[field] = fmt.Sprintf("name-%d", i)
			}
		}
		if err := config.SetEntry(&env, kind, config.NewEntry, fields); err != nil {
			t.Fatal(err)
		}
	}
	return env
}

func TestExportThenApplyChangesNothing(t *testing.T) {
	s, ctx := openShop(t), t.Context()
	testkit.Property(t, func(t *rapid.T) {
		project := &policy.Project{Slug: "acme-shop", Name: columnText.Draw(t, "name")}
		project.Policy.Guard = policy.Guard{Mode: rapid.SampledFrom(policy.Modes).Draw(t, "mode"),
			ConfirmDestroy: rapid.Ptr(rapid.Bool(), true).Draw(t, "confirm")}
		project.Policy.Rules = []policy.Rule{{ID: "r", Program: "p", Effect: policy.Effect(rapid.IntRange(1, 4).Draw(t, "effect"))}}
		for _, name := range rapid.SliceOfDistinct(rapid.SampledFrom([]string{"a", "b", "c", "é"}), rapid.ID).Draw(t, "names") {
			project.Environments = append(project.Environments, drawEnvironment(t, name))
		}
		if _, err := s.Apply(ctx, project, anyway); err != nil {
			t.Fatal(err)
		}
		stored := s.project()
		text := config.FormatProject(stored.Map())
		if err := config.CheckProject(project, policy.Policy{}); err != nil || config.FormatProject(project) != text {
			t.Fatalf("the store holds another project than was applied: %v\n%s", err, text)
		}
		exported, err := config.ParseProject("export", text, policy.Policy{})
		if err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
		if difference, err := s.Apply(ctx, exported, store.Options{}); err != nil || !reflect.DeepEqual(s.project(), stored) {
			t.Fatalf("%v, %v\n%s", difference, err, text)
		}
	})
}

func TestNoWriteLetsASecretIn(t *testing.T) {
	s, ctx := openShop(t), t.Context()
	waiting, err := s.Propose(ctx, "acme-shop", "staging", map[string]any{"notes": "n"}, "needed")
	s.must(waiting, err)
	testkit.Property(t, func(t *rapid.T) {
		core := "Zq7" + rapid.StringMatching(`[a-zA-Z0-9]{4}`).Draw(t, "core") + "k9Xw2Lm5Rt8Vb1Nc4Hd6Jf3Gp0Ys7"
		secret := fmt.Sprintf(rapid.SampledFrom([]string{"ghp_%s", "postgres://app:%s@db/x", "see token=%s here"}).Draw(t, "form"), core)
		kind := rapid.SampledFrom(config.EntryKinds).Draw(t, "kind")
		field := rapid.SampledFrom(config.EntryFields(kind)).Draw(t, "field")
		setting := rapid.SampledFrom([]string{"name", "kind", "base_url", "notes", "level", "levels.ssh", "hosts"}).Draw(t, "setting")
		rule := map[string]any{"id": "r", "program": "p", "effect": "write"}
		rule[rapid.SampledFrom([]string{"id", "program", "pattern", "environment", "ignores", "notes"}).Draw(t, "rule")] = secret
		errorOf := func(_ any, err error) error { return err }
		for door, err := range map[string]error{
			"setting": s.set(anyway, setting, secret),
			"entry": errorOf(s.EditEnvironment(ctx, "acme-shop", "staging", anyway, func(env *policy.Environment) error {
				return config.SetEntry(env, kind, config.NewEntry, map[string]string{field: secret})
			})),
			"apply":       errorOf(s.Apply(ctx, &policy.Project{Slug: "new", Name: secret}, anyway)),
			"add":         errorOf(s.AddEnvironment(ctx, "acme-shop", &policy.Environment{Name: secret, Kind: policy.Test}, anyway)),
			"policy":      errorOf(s.EditPolicy(ctx, anyway, func(p *policy.Policy) error { return config.SetField(p, "rule", rule) })),
			"change":      errorOf(s.Propose(ctx, "acme-shop", "staging", map[string]any{"link": map[string]any{"url": secret}}, "r")),
			"reason":      errorOf(s.Propose(ctx, "acme-shop", "staging", map[string]any{"notes": "m"}, secret)),
			"environment": errorOf(s.Propose(ctx, "acme-shop", secret, map[string]any{"kind": "test"}, "r")),
			"note":        errorOf(s.Reject(ctx, waiting.ID, secret)),
		} {
			if _, refused := errors.AsType[config.Problems](err); !refused || strings.Contains(err.Error(), core) {
				t.Fatalf("%s: %v", door, err)
			}
		}
	})
}
