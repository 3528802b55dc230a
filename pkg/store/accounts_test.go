package store_test

import (
	"errors"
	"strings"
	"testing"

	"relaybay/internal/testkit"
	"relaybay/pkg/access"
	"relaybay/pkg/store"
)

// shows requires that a result, as JSON, holds each of some texts.
func (s *shop) shows(result any, err error) func(parts ...string) {
	return func(parts ...string) {
		s.t.Helper()
		testkit.Must(s.t, err)
		for _, part := range parts {
			if text := toText(result); !strings.Contains(text, part) {
				s.t.Errorf("expected %s in %s", part, text)
			}
		}
	}
}

func (s *shop) refuses(err error, why string) {
	s.t.Helper()
	if err == nil || !strings.Contains(err.Error(), why) {
		s.t.Errorf("got %v, want a refusal that says %q", err, why)
	}
}

func second[T any](_ T, err error) error { return err }

func TestAnAccountFromItsFirstTokenToItsRemoval(t *testing.T) {
	s, ctx := openShop(t), t.Context()
	s.shows(s.Node.AnyTokens(ctx))("false")
	for _, login := range []string{"zed", "a-z", "ab"} {
		testkit.Must(t, s.AddAccount(ctx, login, 0))
	}
	testkit.Must(t, s.SetAccount(ctx, "zed", store.AccountSettings{Login: new("Ana"), GitHubID: new(int64(1) << 40)}))
	testkit.Must(t, s.SaveGroup(ctx, store.Group{Name: "ops", Members: []string{"ana", "ab", "a-z"}}, false))
	testkit.Must(t, s.AddToGroup(ctx, "empty"))
	s.shows(s.Groups(ctx))(`{"name":"empty","members":[]},{"name":"ops","members":["a-z","ab","ana"]}`)
	testkit.Must(t, s.RemoveFromGroup(ctx, "ops", "ab", "a-z"))
	testkit.Must(t, s.AddGrant(ctx, store.Grant{Role: access.RoleMember, Group: "ops", Workspace: "acme-shop"}))

	lost, token := must(s.NewToken(ctx, "ana"))(t), must(s.NewToken(ctx, "ana"))(t)
	s.shows(s.RevokeTokens(ctx, "ana", lost))("[1]")
	s.shows(s.Tokens(ctx, "ana"))(token[len(token)-6:])
	s.shows(s.Accounts(ctx))(`"login":"ana","github_id":1099511627776,"groups":["ops"],"tokens":1,"os_user":false`, `"os_user":true`)
	ana := s.Node.As(store.Identity{Door: store.DoorCLI, Token: token})
	s.shows(ana.Grants(ctx))(`"group":"ops","workspace":"acme-shop"}]`)
	s.must(ana.Spawn(ctx, store.Spawn{Slug: "hers", Prompt: "Begin."}))

	testkit.Must(t, s.RemoveGroup(ctx, "ops"))
	if ana.Can(ctx, access.WorkspaceRead, "acme-shop") {
		t.Error("a removed group's grant still holds")
	}
	testkit.Must(t, s.RemoveAccount(ctx, "ana"))
	s.refuses(second(ana.Me(ctx)), "revoked")
	s.shows(s.Agent(ctx, "hers"))(`"state":"stopped"`, "whose account has been removed")
	s.refuses(second(s.Spawn(ctx, store.Spawn{Slug: "hers", Resurrect: true, Prompt: "Again."})), "has been removed")
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		testkit.Must(t, err)
		return value
	}
}

func TestWhatAnAgentUsesCannotBeRemovedUntilItIsPurged(t *testing.T) {
	s, ctx := openShop(t), t.Context()
	profile := store.ServiceProfile{Name: "ci", Secrets: []store.ProfileSecret{{Variable: "KEY", Env: "CI_KEY"}}}
	testkit.Must(t, s.SaveServiceProfile(ctx, profile, false))
	profile.Repositories = []string{"acme/shop"}
	testkit.Must(t, s.SaveServiceProfile(ctx, profile, true))
	testkit.Must(t, s.AddRole(ctx, "looker", []string{"workspace.read"}))
	testkit.Must(t, s.SaveSteeringPolicy(ctx, access.SteeringPolicy{Name: "open", Least: access.Anyone, GitHubIDs: []int64{7}}, false))
	s.must(s.NewProfileToken(ctx, "ci"))
	s.shows(s.RevokeProfileTokens(ctx, "ci"))("[1]")
	s.shows(s.ServiceProfiles(ctx))("CI_KEY", "acme/shop")
	s.shows(s.SteeringPolicies(ctx))(`"open"`, "[7]")

	spawned := must(s.Spawn(ctx, store.Spawn{Slug: "job", ServiceProfile: "ci", Prompt: "Begin."}))(t)
	s.must(s.SetAgent(ctx, "job", store.AgentSettings{Role: "looker", SteeringPolicy: "open"}))
	s.shows(s.Node.NextRun(ctx, spawned.Agent.ID))("CI_KEY")
	remove := func() []error {
		return []error{s.RemoveRole(ctx, "looker"), s.RemoveSteeringPolicy(ctx, "open"), s.RemoveServiceProfile(ctx, "ci")}
	}
	for _, err := range remove() {
		s.refuses(err, "purge")
	}
	s.must(s.Stop(ctx, "job"))
	s.must(s.Purge(ctx, "job"))
	testkit.Must(t, errors.Join(remove()...))
}
