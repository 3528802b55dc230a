//go:build unix

package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"relaybay/internal/api"
	"relaybay/internal/testkit/pgserver"
)

const (
	fleetSize = 1000
	fleetOf   = 50 // people
)

// teamServer is a running `relaybay serve` on PostgreSQL, with an admin signed in to its dashboard.
type teamServer struct {
	*world
	*dashboard
	database, adminToken string
	// machines are simulated: each has the real client, a credential and a connection of its own, and no files.
	machines []*api.Client
}

// withPostgres runs a section on a PostgreSQL of its own, with the settings that it is installed with.
func withPostgres(run func(*bench, *pgserver.Server)) func(*bench) {
	return func(b *bench) {
		postgres, err := pgserver.Start()
		if errors.Is(err, pgserver.ErrNotInstalled) {
			b.row("a team server: not measured, since "+err.Error(), "", "", "", "", false)
			return
		}
		check(err)
		defer postgres.Close()
		run(b, postgres)
	}
}

func (b *bench) newTeamServer(postgres *pgserver.Server, machines int) *teamServer {
	t := &teamServer{world: b.newWorld(), database: must(postgres.NewDatabase())}
	t.admin("apply", "--yes", "relaybay.toml")
	t.adminToken = t.addPerson("admin", "relaybay-admin")
	t.start()
	var token string
	for i := range machines {
		if i%(fleetSize/fleetOf) == 0 {
			token = t.addPerson(fmt.Sprint("person-", i), "relaybay-member")
		}
		joining := must(api.NewClient(t.base, token, ""))
		credential := must(joining.Join(context.Background(), api.Joining{Name: fmt.Sprint("machine-", i)})).Credential
		joining.Close()
		t.machines = append(t.machines, must(api.NewClient(t.base, credential, "")))
	}
	return t
}

func (t *teamServer) admin(args ...string) string {
	cmd := t.command("relaybay", args...)
	cmd.Env = append(cmd.Env, "RELAYBAY_DATABASE_URL="+t.database)
	return strings.TrimSpace(string(must(cmd.Output())))
}

func (t *teamServer) addPerson(login, role string) (token string) {
	t.admin("account", "add", login)
	t.admin("grant", "add", role, "--user", login)
	return t.admin("account", "token", login)
}

// start starts the server, on the address that it had before if it had one.
func (t *teamServer) start() {
	address := "127.0.0.1:0"
	if t.dashboard != nil {
		address = strings.TrimPrefix(t.base, "http://")
	}
	t.dashboard = &dashboard{server: t.command("relaybay", "serve", "--listen", address, "--database", t.database)}
	t.client = &http.Client{Jar: must(cookiejar.New(nil))}
	output := bufio.NewReader(must(t.server.StdoutPipe()))
	check(t.server.Start())
	_, t.base, _ = strings.Cut(strings.TrimSpace(must(output.ReadString('\n'))), " at ")
	check(must(t.client.PostForm(t.base+"/sign-in", url.Values{"token": {t.adminToken}})).Body.Close()) //nolint:bodyclose // it is closed here
}

func (t *teamServer) metric(name string) float64 {
	response, err := t.client.Get(t.base + "/metrics")
	check(err)
	defer response.Body.Close()
	_, rest, _ := strings.Cut(string(must(io.ReadAll(response.Body))), "\n"+name+" ")
	value, _, _ := strings.Cut(rest, "\n")
	return must(strconv.ParseFloat(value, 64))
}

// follow has some machines wait on the server as their sync processes do, until stop is called.
// Each feed that arrives after the first is timed on the channel.
func (t *teamServer) follow(machines int) (arrivals chan time.Time, stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	arrivals = make(chan time.Time, machines)
	var following sync.WaitGroup
	for _, machine := range t.machines[:machines] {
		tag := must(machine.Feed(ctx, "", false)).Tag
		following.Go(func() {
			for ctx.Err() == nil {
				if feed, _ := machine.Feed(ctx, tag, true); feed != nil {
					tag = feed.Tag
					arrivals <- time.Now()
				}
			}
		})
	}
	t.awaitWaiting(machines)
	return arrivals, func() { cancel(); following.Wait() }
}

func (t *teamServer) awaitWaiting(machines int) {
	for t.metric("relaybay_machines_waiting") < float64(machines) {
		time.Sleep(20 * time.Millisecond)
	}
}

func teamOfAThousand(b *bench, postgres *pgserver.Server) {
	t := b.newTeamServer(postgres, fleetSize)
	defer func() { t.stop() }()
	t.measureMemory()
	t.measureReach()
	t.measureIntake(postgres)
}

// measureMemory starts a fresh server for each number of waiting machines.
func (t *teamServer) measureMemory() {
	megabytes := map[int]float64{}
	for _, machines := range []int{1, fleetSize / 4, fleetSize} {
		t.stop()
		t.start()
		_, stop := t.follow(machines)
		megabytes[machines] = t.metric("process_resident_memory_bytes") / 1e6
		stop()
	}
	few, all := megabytes[fleetSize/4]-megabytes[1], megabytes[fleetSize]-megabytes[1]
	t.row(fmt.Sprintf("serve, memory added to its %.0f MB by 1,000 waiting machines against 250", megabytes[1]),
		fmt.Sprintf("%.1f MB", all), fmt.Sprintf("%.1f MB", few), fmt.Sprintf("%.2fx", all/few), "5x", all/few <= 5)
}

// measureReach times a change to a map from the start of the command that makes it, and gives the worst of five.
func (t *teamServer) measureReach() {
	arrivals, stop := t.follow(fleetSize)
	defer stop()
	var worst time.Duration
	for change := range 5 {
		t.awaitWaiting(fleetSize)
		start := time.Now()
		t.admin("env", "set", "production", "--host", fmt.Sprintf("new-%d.acme.example", change))
		took := make([]time.Duration, fleetSize)
		for i := range took {
			took[i] = (<-arrivals).Sub(start)
		}
		slices.Sort(took)
		worst = max(worst, took[fleetSize*99/100-1])
	}
	t.row("serve, a change to a map reaches 99% of 1,000 machines", milliseconds(worst), "", "", "2 s", worst <= 2*time.Second)
}

func teamActivity(b *bench, postgres *pgserver.Server) {
	small, large := b.newTeamServer(postgres, 10), b.newTeamServer(postgres, 100)
	defer small.stop()
	defer large.stop()
	small.sendActions(1000, 100)
	large.sendActions(1_000_000, api.MaxBatchEvents)
	analyse(small.database)
	analyse(large.database)
	for _, page := range []string{"/activity", "/activity?person=person-0", "/activity?machine=machine-1"} {
		b.compare(50, small.page(page, "kubectl"), work{"serve, " + page + ": 1,000,000 events against 1,000", 2, large.page(page, "kubectl")})
	}
}

func hookOnAJoinedMachine(b *bench, postgres *pgserver.Server) {
	t := b.newTeamServer(postgres, 0)
	defer t.stop()
	alone, joined := b.newWorld(), b.newWorld()
	t.join(joined)
	defer joined.cli("leave", "--yes")
	b.compare(1500, alone.hook(ordinaryCall, ""), work{"hook, ordinary call on a joined machine against one that is not", 1.05, joined.hook(ordinaryCall, "")})
	b.compare(600, alone.hook(liveCall, asks), work{"hook, call on live on a joined machine against one that is not", 1.05, joined.hook(liveCall, asks)})
}
