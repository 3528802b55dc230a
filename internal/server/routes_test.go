package server

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"relaybay/internal/api"
	"relaybay/internal/testkit"
	"relaybay/internal/testkit/spooled"
	"relaybay/pkg/access"
	"relaybay/pkg/policy"
	"relaybay/pkg/spool"
	"relaybay/pkg/store"
	"relaybay/pkg/store/sqldb"
)

// What the table aims at: vic's work in the workspace payroll. No request holds these words, so an answer that does has read them.
const (
	// ofTheMap is seen by those who read payroll, and ofTheAgent only by vic and the admins, since her agents are Private.
	ofTheMap   = "ledger.hidden-map.example"
	ofTheAgent = "hidden-agent"
)

// caller is what a request presents.
type caller struct{ bearer, token string }

// tenant is a server on a SQLite file, with no socket.
type tenant struct {
	t       *testing.T
	file    string
	store   *store.Store
	handler http.Handler
}

func openTenant(t *testing.T, content []byte) *tenant {
	t.Helper()
	file := filepath.Join(t.TempDir(), "relaybay.db")
	testkit.Must(t, os.WriteFile(file, content, 0o600))
	db, err := sqldb.OpenSQLite(file, time.Minute)
	testkit.Must(t, err)
	st, err := store.Open(t.Context(), db, store.NoMachine{})
	testkit.Must(t, err)
	t.Cleanup(func() { _ = st.Close() })
	s := newServer(t.Context(), st, slog.New(slog.DiscardHandler))
	return &tenant{t, file, st, s.observed(s.routes(http.NotFoundHandler()))}
}

func (w *tenant) must(_ any, err error) {
	w.t.Helper()
	testkit.Must(w.t, err)
}

// person adds an account with a role, and joins a machine as it.
func (w *tenant) person(login, role, workspace string) caller {
	w.t.Helper()
	ctx, owner := w.t.Context(), w.store.As(store.Identity{})
	testkit.Must(w.t, owner.AddAccount(ctx, login, 0))
	testkit.Must(w.t, owner.AddGrant(ctx, store.Grant{Role: role, User: login, Workspace: workspace}))
	token, err := owner.NewToken(ctx, login)
	testkit.Must(w.t, err)
	joined, err := w.store.Join(ctx, token, login+"-laptop", store.MachineReport{Version: "1"})
	testkit.Must(w.t, err)
	return caller{joined.Credential, token}
}

func payroll(host string) *policy.Project {
	return &policy.Project{Slug: "payroll", Environments: []policy.Environment{
		{Name: "live", Kind: policy.Live, Hosts: []string{host}}, {Name: "test", Kind: policy.Test},
	}}
}

// populate gives the callers by name, and the claim of a follow-up that waits for vic's agent.
func (w *tenant) populate() (callers map[string]caller, claim string) {
	ctx, owner := w.t.Context(), w.store.As(store.Identity{})
	w.must(owner.Apply(ctx, payroll(ofTheMap), store.Options{}))
	w.must(owner.Apply(ctx, &policy.Project{Slug: "shop"}, store.Options{}))
	w.must(owner.Unlock(ctx, "payroll", "live", "", time.Hour))
	vic, admin, gone := w.person("vic", access.RoleAdmin, ""), w.person("ada", access.RoleAdmin, ""), w.person("rex", access.RoleAdmin, "")
	for _, err := range []error{
		owner.RevokeMachine(ctx, "rex-laptop"), owner.AddToGroup(ctx, "ops", "vic"), owner.AddRole(ctx, "spare", []string{"agent.read"}),
		owner.SaveServiceProfile(ctx, store.ServiceProfile{Name: "bot"}, false),
		owner.SaveSteeringPolicy(ctx, access.SteeringPolicy{Name: "spare", Least: access.Member}, false),
		w.store.NoteReport(ctx, vic.bearer, store.MachineReport{Version: ofTheAgent}),
	} {
		testkit.Must(w.t, err)
	}
	w.must(owner.NewProfileToken(ctx, "bot"))
	her := w.store.As(store.Identity{Machine: vic.bearer, Token: vic.token})
	for _, slug := range []string{"job", "asleep", "stopped"} {
		w.must(her.Spawn(ctx, store.Spawn{
			Slug: slug, Workspace: "payroll", DirWorkspace: "payroll", Dir: "/" + ofTheAgent, Prompt: ofTheAgent,
			AccessSetting: store.AccessSetting{Access: access.Private},
		}))
	}
	w.must(her.Sleep(ctx, "asleep"))
	w.must(her.Stop(ctx, "stopped"))
	w.must(her.Send(ctx, "job", ofTheAgent))
	call := spool.Event{Type: spool.LiveAction, At: time.Now(), Session: "hers", ToolUseID: "call", Project: "payroll", Command: spooled.Text(ofTheAgent)}
	testkit.Must(w.t, w.store.TakeInFrom(ctx, vic.bearer, "1",
		[]spool.Event{call, call.WithDetail(spool.ApprovalAsked, spool.AgentDetail{Call: "x", Code: "r1"})}))
	w.must(w.store.As(store.Identity{Door: store.DoorMCP, Machine: vic.bearer, Session: "hers"}).
		Propose(ctx, "payroll", "live", map[string]any{"notes": "new"}, ofTheAgent))
	run, err := w.store.RunsOf(vic.bearer).WaitingRun(ctx, 1)
	testkit.Must(w.t, err)
	return map[string]caller{
		"vic": vic, "no credential": {}, "a token alone": {token: admin.token}, "a made-up credential": {bearer: "rbt_m_unknown"},
		"an admin's machine": {bearer: admin.bearer}, "a revoked machine": gone,
		"a viewer": w.person("vera", access.RoleViewer, "payroll"), "another workspace's admin": w.person("otto", access.RoleAdmin, "shop"),
	}, run.Claims[1]
}

// requests gives a body for every route. With vic's credentials each reads or changes something of hers or of the tenant's.
func requests(claim string, journalled int64) map[string]any {
	type args = []any
	yes, none, env := store.Options{Confirm: store.ConfirmAll}, struct{}{}, policy.Environment{Name: "live", Kind: policy.Test}
	calls := map[string]args{
		"Me": {}, "Self": {}, "Require": {access.WorkspaceRead, "payroll"}, "CheckPermissions": {"job", "", []string{"agent.read"}},
		"Apply": {payroll("other.example"), yes}, "SaveProject": {"payroll", payroll("other.example"), yes},
		"SaveEnvironment": {"payroll", "live", env, yes}, "AddEnvironment": {"payroll", policy.Environment{Name: "new", Kind: policy.Test}, yes},
		"MoveEnvironment": {"payroll", "live", 1, yes}, "RemoveEnvironment": {"payroll", "live", yes}, "RemoveProject": {"payroll", yes},
		"Policy": {}, "SavePolicy": {policy.Policy{Guard: policy.Guard{Mode: policy.ModeOff}}, yes},
		"Proposals": {none}, "CountProposals": {none}, "Proposal": {1}, "Accept": {1, store.ConfirmAll, ""}, "Reject": {1, ""},
		"Propose": {"payroll", "live", map[string]string{"notes": "other"}, "why"},
		"Project": {"payroll"}, "Projects": {"", 0}, "Overview": {"payroll", 10},
		"Unlock": {"payroll", "live", "ssh", time.Hour}, "Lock": {"payroll", "live"},
		"Days": {"payroll", 7}, "Tally": {none, 7}, "Journal": {none}, "Event": {journalled}, "Prune": {time.Now().Add(time.Hour), yes},
		"Agents": {none}, "CountAgents": {none}, "Agent": {"job"}, "History": {"job", 0},
		"Approvals": {none}, "CountApprovals": {none}, "Approval": {1}, "ApprovalWithCode": {"r1"}, "Approve": {1, 0, ""}, "Refuse": {1, ""},
		"Sleep": {"job"}, "Wake": {"asleep"}, "Stop": {"job"}, "Purge": {"stopped"}, "Send": {"job", "hello"}, "Attach": {"job", none},
		"SetAgent":  {"job", store.AgentSettings{AccessSetting: store.AccessSetting{Access: access.Shared}}},
		"Spawn":     {store.Spawn{Slug: "job/below", DirWorkspace: "payroll", Dir: "/", Prompt: "hello"}},
		"SaveTasks": {"job", []store.Task{}, []store.Task{{Title: "new"}}},
		"Accounts":  {}, "AddAccount": {"new", 0}, "SetAccount": {"vic", store.AccountSettings{Login: new("new")}}, "RemoveAccount": {"vera"},
		"Grants": {}, "AddGrant": {store.Grant{Role: access.RoleAdmin, User: "otto", Workspace: "payroll"}},
		"RemoveGrant": {store.Grant{Role: access.RoleAdmin, User: "ada"}},
		"Groups":      {}, "SaveGroup": {store.Group{Name: "new", Members: []string{"otto"}}, false}, "AddToGroup": {"ops", []string{"otto"}},
		"RemoveFromGroup": {"ops", []string{"vic"}}, "RemoveGroup": {"ops"},
		"ServiceProfiles": {}, "SaveServiceProfile": {store.ServiceProfile{Name: "new"}, false}, "RemoveServiceProfile": {"bot"},
		"Roles": {}, "AddRole": {"new", []string{"*"}}, "RemoveRole": {"spare"},
		"SteeringPolicies": {}, "SaveSteeringPolicy": {access.SteeringPolicy{Name: "new", Least: access.Anyone}, false},
		"RemoveSteeringPolicy": {"spare"}, "Tokens": {"vic"}, "NewToken": {"ada"}, "RevokeTokens": {"ada", ""},
		"Machines": {}, "RevokeMachine": {"ada-laptop"}, "NewProfileToken": {"bot"}, "RevokeProfileTokens": {"bot"},
	}
	run := store.Run{Agent: 1, Claims: []string{claim}}
	runs := map[string]args{
		"WaitingRun": {1}, "StartRun": {run, run.Claims}, "GiveBack": {run}, "EndRun": {1, true},
		"RecordRun": {run, []store.HistoryEntry{{Kind: store.HistoryOutput, Text: "forged"}}},
	}
	asHer := spool.Event{At: time.Now(), Session: "hers", ToolUseID: "call", Project: "payroll"}
	bodies := map[string]any{
		api.JoinRoute: api.Joining{}, api.LeaveRoute: nil, api.FeedRoute: nil, api.ReportRoute: store.MachineReport{},
		api.EventsRoute: api.Batch{ID: "2", Events: []spool.Event{
			asHer.WithDetail(spool.Ran, spool.AgentDetail{Call: "x"}), asHer.WithDetail(spool.Claimed, spool.AgentDetail{Claim: claim}),
			asHer.WithDetail(spool.Ended, spool.AgentDetail{}), asHer.WithDetail(spool.Started, spool.AgentDetail{Agent: 1, Cleared: true}),
		}},
	}
	for prefix, methods := range map[string]map[string]args{api.CallRoute: calls, api.RunRoute: runs} {
		for name, body := range methods {
			bodies[prefix+name] = body
		}
	}
	return bodies
}

func (w *tenant) ask(who caller, route string, body any) *httptest.ResponseRecorder {
	content, err := json.Marshal(body)
	testkit.Must(w.t, err)
	method, path, _ := strings.Cut(route, " ")
	request := httptest.NewRequestWithContext(w.t.Context(), method, path, bytes.NewReader(content))
	request.Header.Set("Authorization", "Bearer "+who.bearer)
	request.Header.Set(api.TokenHeader, who.token)
	request.Header.Set(api.VersionHeader, strconv.Itoa(api.Version))
	answer := httptest.NewRecorder()
	w.handler.ServeHTTP(answer, request)
	return answer
}

// rows gives every row of the database as text, but for counters and the index of the search.
func (w *tenant) rows() map[string]bool {
	db, err := sqldb.OpenSQLite(w.file, time.Minute)
	testkit.Must(w.t, err)
	defer db.Close()
	all := map[string]bool{}
	testkit.Must(w.t, db.Read(w.t.Context(), func(t *sqldb.Tx) error {
		tables, err := sqldb.Column[string](t, `SELECT name FROM sqlite_master WHERE type = 'table'
			AND name NOT LIKE 'sqlite%' AND name NOT LIKE 'journal_search%' AND name <> 'journal_pieces'`)
		for i := 0; i < len(tables) && err == nil; i++ {
			query := "SELECT * FROM " + tables[i]
			if tables[i] == "store_state" {
				query = "SELECT last_good_policy FROM store_state"
			}
			err = t.Each(query, nil, func(rows *sql.Rows) error {
				columns, _ := rows.Columns()
				into := make([]any, len(columns))
				for j := range into {
					into[j] = new(any)
				}
				err := rows.Scan(into...)
				all[tables[i]+sqldb.ToJSON(into)] = true
				return err
			})
		}
		return err
	}))
	return all
}

func missingFrom(rows, wanted map[string]bool) (missing []string) {
	for row := range wanted {
		if !rows[row] {
			missing = append(missing, row)
		}
	}
	return missing
}

func TestNoRouteReadsWhatIsHiddenOrChangesAnything(t *testing.T) {
	first := openTenant(t, nil)
	callers, claim := first.populate()
	page, err := first.store.As(store.Identity{}).Journal(t.Context(), store.Filter{Type: store.LiveAction})
	testkit.Must(t, errors.Join(err, first.store.Close()))
	content, err := os.ReadFile(first.file)
	testkit.Must(t, err)
	bodies, routes := requests(claim, page.Events[0].ID), slices.Sorted(maps.Keys(new(Server).apiRoutes()))
	if listed := slices.Sorted(maps.Keys(bodies)); !slices.Equal(listed, routes) {
		t.Fatalf("the table must have a request for every route:\n%v\n%v", listed, routes)
	}
	// With these a machine looks after its own affairs. They come last, and may add rows or change the machine's own.
	own := []string{api.CallRoute + "Propose", api.EventsRoute, api.ReportRoute, api.LeaveRoute}
	routes = append(slices.DeleteFunc(routes, func(route string) bool { return slices.Contains(own, route) }), own...)

	for name, want := range map[string]struct {
		hidden []string
		known  bool
	}{
		"no credential": {}, "a token alone": {}, "a made-up credential": {}, "a revoked machine": {},
		"an admin's machine":        {known: true},
		"a viewer":                  {[]string{ofTheAgent}, true},
		"another workspace's admin": {[]string{ofTheAgent, ofTheMap}, true},
	} {
		t.Run(name, func(t *testing.T) {
			w := openTenant(t, content)
			initial := w.rows()
			before := initial
			for _, route := range routes {
				answer := w.ask(callers[name], route, bodies[route])
				if !want.known && answer.Code != http.StatusUnauthorized {
					t.Errorf("%s gave %d: %s", route, answer.Code, answer.Body)
				}
				for _, hidden := range want.hidden {
					if strings.Contains(answer.Body.String(), hidden) {
						t.Errorf("%s shows %s: %s", route, hidden, answer.Body)
					}
				}
				after := w.rows()
				changed, added := missingFrom(after, before), missingFrom(before, after)
				if want.known && slices.Contains(own, route) {
					added, changed = nil, slices.DeleteFunc(changed, func(row string) bool {
						return !initial[row] || strings.HasPrefix(row, "machines") && !strings.Contains(row, "vic-laptop")
					})
				}
				if len(changed)+len(added) > 0 {
					t.Errorf("%s changed %v and added %v", route, changed, added)
				}
				before = after
			}
		})
	}

	// The same requests work for vic, so the refusals above are not those of malformed requests.
	t.Run("vic", func(t *testing.T) {
		w := openTenant(t, content)
		before := w.rows()
		for _, route := range routes {
			who := callers["vic"]
			if route == api.JoinRoute {
				who.bearer = who.token
			}
			if answer := w.ask(who, route, bodies[route]); answer.Code >= http.StatusBadRequest && route != api.CallRoute+"Self" { // she is no agent
				t.Errorf("%s gave %d: %s", route, answer.Code, answer.Body)
			}
			if !maps.Equal(w.rows(), before) {
				w = openTenant(t, content)
			}
		}
	})
}

func TestLimitsAndVersionsAreRefusedClearly(t *testing.T) {
	w := openTenant(t, nil)
	ana := w.person("ana", access.RoleMember, "")
	refused := func(answer *httptest.ResponseRecorder, status int, saying string) {
		t.Helper()
		if answer.Code != status || !strings.Contains(answer.Body.String(), saying) {
			t.Errorf("want %d with %q, got %d: %s", status, saying, answer.Code, answer.Body)
		}
	}
	many, huge := make([]spool.Event, api.MaxBatchEvents+1), strings.Repeat("x", api.MaxCallBytes)
	refused(w.ask(ana, api.EventsRoute, api.Batch{ID: "1", Events: many}), http.StatusRequestEntityTooLarge, "at most 1000 events")
	refused(w.ask(ana, api.EventsRoute, api.Batch{ID: huge}), http.StatusRequestEntityTooLarge, "4096 KB")
	refused(w.ask(ana, api.CallRoute+"Project", []string{huge}), http.StatusRequestEntityTooLarge, "16384 KB")
	refused(w.ask(ana, api.EventsRoute, "words"), http.StatusUnprocessableEntity, "not the JSON")
	refused(w.ask(ana, api.CallRoute+"Apply", []any{nil, nil}), http.StatusUnprocessableEntity, "argument 1")
	refused(w.ask(ana, api.CallRoute+"Days", []any{"", 1 << 40}), http.StatusUnprocessableEntity, "days")
	refused(w.ask(ana, api.CallRoute+"FromALaterRelease", nil), http.StatusUpgradeRequired, "upgrade the server")
	for version, saying := range map[int]string{api.OldestVersion - 1: "this machine's relaybay is too old", api.Version + 1: "upgrade the server"} {
		request, answer := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/api/feed", nil), httptest.NewRecorder()
		request.Header = http.Header{"Authorization": {"Bearer " + ana.bearer}, api.VersionHeader: {strconv.Itoa(version)}}
		w.handler.ServeHTTP(answer, request)
		refused(answer, http.StatusUpgradeRequired, saying)
	}
	for try := range maxFailures {
		refused(w.ask(caller{bearer: fmt.Sprint("guess", try)}, api.JoinRoute, api.Joining{}), http.StatusUnauthorized, "token")
	}
	refused(w.ask(caller{bearer: ana.token}, api.JoinRoute, api.Joining{}), http.StatusTooManyRequests, "try again in")
	refused(w.ask(caller{}, "POST /sign-in", nil), http.StatusTooManyRequests, "try again in")
	refused(w.ask(ana, api.FeedRoute, nil), http.StatusOK, "ana") // machines that have joined go on
}
