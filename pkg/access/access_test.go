package access_test

import (
	"testing"

	"relaybay/pkg/access"
)

func TestWhatNothingAllowsIsDeniedWithAReason(t *testing.T) {
	admin, _ := access.BuiltInRole(access.RoleAdmin)
	shared := &access.Agent{ID: 1, Slug: "job", Access: access.Setting{Mode: access.Shared}}
	denied := func(caller access.Caller, request access.Request) {
		if d := access.Authorize(&caller, request); d.Allowed || len(d.Reasons) == 0 || d.Err() == nil {
			t.Errorf("%+v asking for %+v: got %+v", caller, request, d)
		}
	}
	for _, permission := range access.Permissions() {
		denied(access.Caller{}, access.Request{Permission: permission})
		denied(access.Caller{}, access.Request{Permission: permission, Agent: shared})
		denied(access.Caller{Account: 1, Grants: []access.Grant{{Role: admin, Workspace: "east"}}},
			access.Request{Permission: permission, Workspace: "west"})
	}
	denied(access.Caller{Account: 1, Grants: []access.Grant{{Role: admin}}}, access.Request{Permission: "no.such-thing"})
}

func TestRule17ASteeringPolicyIsALeastAssociationAndAList(t *testing.T) {
	associations := []string{"NONE", "FIRST_TIME_CONTRIBUTOR", "CONTRIBUTOR", "COLLABORATOR", "MEMBER", "OWNER"}
	for least, first := range map[access.Association]int{access.Anyone: 0, access.Collaborator: 3, access.Member: 4, access.Nobody: 6} {
		policy := access.SteeringPolicy{Least: least, GitHubIDs: []int64{5}}
		for i, association := range associations {
			for id, want := range map[int64]bool{9: i >= first, 0: i >= first, 5: true, 7: true} {
				if got, why := policy.Admits(access.Author{ID: id, Association: association}, 7); got != want {
					t.Errorf("%s, author %d who is %s: got %v (%s)", least, id, association, got, why)
				}
			}
		}
	}
	if admitted, _ := access.DefaultSteeringPolicy().Admits(access.Author{}, 0); admitted {
		t.Error("an author with no id passed for an owner with none")
	}
}

func TestPullRequestName(t *testing.T) {
	for text, want := range map[string]string{
		"https://github.com/Acme/Shop/pull/12\n":            "github.com/acme/shop#12",
		"https://github.com/acme/shop/pull/12/files#diff-1": "github.com/acme/shop#12",
		"https://git.acme.example/acme/shop/pull/12?w=1":    "git.acme.example/acme/shop#12",
		" acme/shop#012 ":                                     "github.com/acme/shop#12",
		"git.acme.example/acme/shop#12":                       "git.acme.example/acme/shop#12",
		"https://github.com/acme/shop/issues/12":              "",
		"https://github.com/acme/shop/pull/new/fix-the-tests": "",
		"12": "",
	} {
		if got, err := access.PullRequestName(text); got != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
}
