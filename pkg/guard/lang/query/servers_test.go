//go:build unix

package query

import (
	"encoding/json"
	"net"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"relaybay/internal/testkit"
	"relaybay/pkg/policy"
)

func freePort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

// serve starts a server for the length of the test, and waits until the probe succeeds.
func serve(t *testing.T, server *exec.Cmd, probe ...string) {
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = server.Process.Signal(os.Interrupt)
		_ = server.Wait()
	})
	for deadline := time.Now().Add(time.Minute); exec.Command(probe[0], probe[1:]...).Run() != nil; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%s did not start", server.Path)
		}
	}
}

func TestNoCommandThatRedisFlagsAsAWriteIsARead(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "redis-server")
	testkit.Need(t, "redis-cli")
	port := freePort(t)
	serve(t, exec.Command("redis-server", "--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", t.TempDir()), "redis-cli", "-p", port, "ping")
	output, err := exec.Command("redis-cli", "-p", port, "--json", "command").Output()
	var commands []any
	if err != nil || json.Unmarshal(output, &commands) != nil {
		t.Fatalf("%v: %.200s", err, output)
	}
	writes, reads := 0, 0
	for i := 0; i < len(commands); i++ {
		// An entry holds the name first, the flags third and the subcommands last.
		entry := commands[i].([]any)
		name, flags := entry[0].(string), entry[2].([]any)
		commands = append(commands, entry[len(entry)-1].([]any)...)
		switch effect := Redis(strings.Split(name, "|")); {
		case slices.Contains(flags, "write"):
			writes++
			if effect <= policy.Read {
				t.Errorf("%s writes, but is judged %v", name, effect)
			}
		case slices.Contains(flags, "readonly"):
			reads++
			if effect != policy.Read {
				t.Errorf("%s only reads, but is judged %v", name, effect)
			}
		}
	}
	t.Logf("%d commands write and %d read", writes, reads)
	if writes < 50 {
		t.Error("the server listed too few commands")
	}
}

// startPostgres starts a server on loopback, and gives a function that runs a script there and returns its output.
func startPostgres(t *testing.T) func(script string) string {
	program := func(name string) string { return testkit.Need(t, name, "/usr/lib/postgresql/*/bin/"+name) }
	// The folders above t.TempDir are closed to other users.
	dir, err := os.MkdirTemp("", "postgres")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	asOwner := func(command *exec.Cmd) *exec.Cmd {
		const nobody = 65534
		command.Dir = dir
		if os.Geteuid() == 0 && os.Chown(dir, nobody, nobody) == nil {
			command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		}
		return command
	}
	initdb := exec.Command(program("initdb"), "-D", "data", "-U", "test", "-A", "trust", "--no-sync", "--no-locale")
	if output, err := asOwner(initdb).CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v: %s", err, output)
	}
	port := freePort(t)
	client := []string{program("psql"), "-XAtq", "-h", "127.0.0.1", "-p", port, "-U", "test", "-d", "postgres"}
	serve(t, asOwner(exec.Command(program("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", port, "-k", "", "-F")), client...)
	return func(script string) string {
		command := exec.Command(client[0], client[1:]...)
		command.Stdin = strings.NewReader(script)
		output, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("psql: %v: %s", err, output)
		}
		return string(output)
	}
}

const postgresSchema = `CREATE TABLE t (a int PRIMARY KEY, b text); CREATE TABLE u (a int); INSERT INTO t VALUES (1, 'b'); CREATE SEQUENCE s;
	CREATE MATERIALIZED VIEW m AS SELECT 1; CREATE PROCEDURE p() LANGUAGE sql AS 'DELETE FROM u';
	CREATE FUNCTION f() RETURNS int LANGUAGE sql AS 'DELETE FROM u; SELECT 1';`

// volatileCalls calls each volatile built-in function that is judged a read, or that changes sequences or large objects.
const volatileCalls = `SELECT format('SELECT %s(%s)', proname, (SELECT string_agg(CASE WHEN k = 'regclass'::regtype THEN '''s'''
	WHEN k IN ('text'::regtype, 'name'::regtype) THEN '''x''' ELSE '''0''' END || '::' || k::regtype, ', ') FROM unnest(proargtypes::oid[]) k))
	FROM pg_proc WHERE provolatile = 'v' AND prokind = 'f' AND pronamespace = 'pg_catalog'::regnamespace`

func TestNoStatementThatPostgresRefusesWhenReadOnlyIsARead(t *testing.T) {
	run := startPostgres(t)
	if output := run(postgresSchema); output != "" {
		t.Fatal(output)
	}
	var statements []string
	for _, table := range postgresCases {
		for _, text := range lines(table) {
			statements = append(statements, text, strings.ToLower(text), "/* a; */ SELECT 1; -- b\n"+text, "EXPLAIN ANALYZE "+text,
				"EXPLAIN "+text, "WITH w AS ("+text+"\n) SELECT 1", "DO $w$ BEGIN "+text+"\n; END $w$")
		}
	}
	volatile := lines(run(volatileCalls))
	for _, call := range volatile {
		// The others are not reads whatever the server says, and some would stop it.
		if Gravest(SQL(call, Postgres)) == policy.Read || strings.Contains(call, "val(") {
			statements = append(statements, call)
		}
	}
	var script strings.Builder
	for _, text := range statements {
		script.WriteString("BEGIN READ ONLY;\nDEALLOCATE ALL;\n\\set LAST_ERROR_SQLSTATE 00000\n\\set ON_ERROR_ROLLBACK on\n" +
			text + "\n;\n\\r\n\\echo state= :LAST_ERROR_SQLSTATE\nROLLBACK;\n")
	}
	states := strings.Split(run(script.String()), "state= ")[1:]
	if len(states) != len(statements) {
		t.Fatalf("%d answers to %d statements", len(states), len(statements))
	}
	refused := 0
	for i, text := range statements {
		const readOnlyTransaction = "25006"
		if strings.HasPrefix(states[i], readOnlyTransaction) {
			refused++
			if Gravest(SQL(text, Postgres)) <= policy.Read {
				t.Errorf("the server refuses this, but it is judged a read: %s", text)
			}
		} else if slices.Contains(lines(postgresCases[policy.Read]), text) && !strings.HasPrefix(states[i], "00000") {
			t.Errorf("this read fails with %.5s: %s", states[i], text)
		}
	}
	t.Logf("%d of %d statements refused; %d volatile functions", refused, len(statements), len(volatile))
	if refused < 150 {
		t.Error("too few statements were refused for the check to mean much")
	}
}
