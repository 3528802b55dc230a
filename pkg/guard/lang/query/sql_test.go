package query

import (
	"fmt"
	"strings"
	"testing"

	"relaybay/pkg/policy"
)

// lines splits a table of cases, in which ⏎ is a line break and ¿ a hole.
func lines(table string) []string {
	var cases []string
	for line := range strings.Lines(strings.TrimSpace(table)) {
		cases = append(cases, strings.NewReplacer("⏎", "\n", "¿", string(Hole), "´", "`").Replace(strings.TrimSpace(line)))
	}
	return cases
}

// postgresCases run on a real server too, in the schema of servers_test.go.
var postgresCases = map[policy.Effect]string{
	policy.Read: `
		SELECT a, count(*) FILTER (WHERE a > 1), sum(a) OVER (PARTITION BY b) FROM t GROUP BY a, b ORDER BY (1)
		select 'x; DROP TABLE t', $q$; delete from t$q$, E'\'; drop table t; --', 1 AS "update", 2 AS delete
		SELECT 1 /* a /* nested */ ; DROP TABLE t; */ -- ; DELETE FROM t
		WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < 3), m(j) AS (SELECT 1) SELECT * FROM n
		SELECT * FROM (VALUES (1)) v(x), generate_series(1, 2) AS g(y), unnest(ARRAY[1]) WITH ORDINALITY o(a, b)
		SELECT a::numeric(10, 2), CAST(b AS varchar(3)), extract(year FROM now()), pg_catalog.lower(b) FROM t
		SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY a) FROM t WHERE a = ANY (ARRAY[1]) AND NOT EXISTS (SELECT 1)
		SELECT DISTINCT ON (a) upper(b), CASE WHEN a > 1 THEN (1) ELSE (2) END FROM t JOIN u USING (a)
		SELECT pg_size_pretty(pg_total_relation_size('t')), has_table_privilege('t', 'DELETE')
		(SELECT 1) UNION (SELECT 2)
		TABLE t
		EXPLAIN DELETE FROM t
		EXPLAIN (ANALYZE false) UPDATE t SET a = 1
		EXPLAIN (ANALYZE, BUFFERS) SELECT * FROM t
		SET statement_timeout = '5s'; SHOW work_mem; RESET ALL
		COPY (SELECT * FROM t) TO STDOUT
		COPY t (a, b) TO STDOUT WITH (FORMAT csv)
		DECLARE c CURSOR FOR SELECT * FROM t; FETCH 1 FROM c; CLOSE c
		PREPARE p(int) AS SELECT $1; EXECUTE p(1); DEALLOCATE p
		DO $$ DECLARE n int; BEGIN SELECT count(*) INTO n FROM t; IF n > 0 THEN RAISE NOTICE 'delete %', n; END IF; END $$`,
	policy.Write: `
		INSERT INTO t VALUES (1, 'DELETE FROM t') ON CONFLICT DO NOTHING
		WITH x AS (INSERT INTO t VALUES (2) RETURNING a) SELECT * FROM x
		SELECT * INTO t2 FROM t
		SELECT * FROM t FOR UPDATE SKIP LOCKED
		SELECT * FROM t FOR NO KEY UPDATE OF t
		SELECT * FROM t FOR KEY SHARE
		SELECT nextval('s')
		SELECT pg_catalog."setval"('s', 1)
		MERGE INTO t USING u ON t.a = u.a WHEN NOT MATCHED THEN INSERT VALUES (u.a)
		CREATE TABLE w (a int REFERENCES t ON DELETE CASCADE ON UPDATE CASCADE)
		CREATE TEMP TABLE w AS SELECT 1
		CREATE OR REPLACE VIEW v AS SELECT * FROM t
		CREATE FUNCTION g() RETURNS void LANGUAGE sql AS $$ DELETE FROM t; $$
		CREATE FUNCTION g() RETURNS void LANGUAGE sql BEGIN ATOMIC DELETE FROM t; DELETE FROM u; END
		CREATE TRIGGER g AFTER UPDATE OR DELETE ON t EXECUTE FUNCTION suppress_redundant_updates_trigger()
		CREATE INDEX ON t (b)
		CREATE ROLE r
		ALTER TABLE t ADD COLUMN c int REFERENCES t ON DELETE SET NULL
		ALTER TABLE t ALTER b DROP NOT NULL, ALTER b DROP DEFAULT
		ALTER SEQUENCE s RESTART
		ALTER DEFAULT PRIVILEGES GRANT UPDATE, DELETE ON TABLES TO PUBLIC
		GRANT SELECT, UPDATE, DELETE ON t TO PUBLIC
		REVOKE TRUNCATE ON t FROM PUBLIC
		COMMENT ON TABLE t IS 'drop table'
		REFRESH MATERIALIZED VIEW m
		REINDEX TABLE t
		ANALYZE t
		LOCK TABLE t
		NOTIFY c
		DO $$ BEGIN INSERT INTO t VALUES (5); END $$`,
	policy.Unknown: `
		SELECT f()
		SELECT * FROM public.f()
		SELECT DISTINCT ON (a) f() FROM t
		SELECT a FROM t WHERE a IN (SELECT "f"())
		SELECT query_to_xml('select f()', true, true, '')
		CALL p()
		DO $$ BEGIN PERFORM f(); END $$
		DO $$ DECLARE n int := f(); BEGIN END $$`,
	policy.Destroy: `
		delete from t
		UPDATE ONLY t SET a = 2
		TRUNCATE t, u
		DROP TABLE IF EXISTS u
		DROP OWNED BY CURRENT_USER
		ALTER TABLE u DROP a
		SELECT 'a\'; DELETE FROM t; --'
		WITH x AS (DELETE FROM t RETURNING a) SELECT * FROM x
		WITH x AS (SELECT 1) UPDATE t SET a = 1
		INSERT INTO t VALUES (1) ON CONFLICT (a) DO UPDATE SET b = ''
		MERGE INTO t USING u ON t.a = u.a WHEN MATCHED THEN DELETE
		EXPLAIN ANALYZE VERBOSE DELETE FROM t
		COPY (DELETE FROM t RETURNING a) TO STDOUT
		PREPARE q AS DELETE FROM t; EXECUTE q
		DO $x$ BEGIN IF true THEN DELETE FROM t; END IF; END $x$
		DO LANGUAGE plpgsql $$ DECLARE r record; BEGIN FOR r IN SELECT 1 LOOP EXECUTE format('DROP TABLE %I', 'u'); END LOOP; END $$`,
}

var otherCases = []struct {
	dialect Dialect
	effect  policy.Effect
	table   string
}{
	{Postgres, policy.Read, `
		\dt+ public.*
		\x on⏎\timing⏎SELECT 1 \gx
		\copy (SELECT 1) TO '/tmp/a' CSV
		SELECT * FROM ¿ WHERE id = ¿ AND b = '¿' AND c = :c
		BEGIN READ ONLY; SELECT 1; COMMIT;`},
	{Postgres, policy.Write, `
		\copy t FROM '/tmp/a'
		COPY t TO '/tmp/a'
		COPY t FROM stdin;⏎1	it's; DROP TABLE t⏎\.⏎SELECT 1;`},
	{Postgres, policy.Unknown, `
		¿
		SELECT 1; ¿
		SELECT q FROM jobs \gexec
		:statement
		SELECT 'never closed
		COPY t TO PROGRAM 'x'
		EXECUTE other
		DO $$ x $$ LANGUAGE plpython3u
		EXPLAIN ANALYZE ¿`},
	{Postgres, policy.Destroy, `
		SELECT 1 \g⏎DELETE FROM t
		\echo a \\ DELETE FROM t
		SELECT 'DROP TABLE ' || n FROM names \gexec
		COPY t FROM stdin;⏎1⏎\.⏎DROP TABLE t;
		SELECT dblink_exec('c', 'DELETE FROM t')`},
	{MySQL, policy.Read, `
		SHOW CREATE TABLE t\G
		SELECT 'a\'; DROP TABLE t', "b; DELETE FROM t", ´update´, IFNULL(a, 0), TRUNCATE(a, 1), REPLACE(b, 'a', 'b') FROM t # ; DROP TABLE t
		SELECT count(*) INTO @n FROM t FORCE INDEX (a)
		DESCRIBE t; status
		/*!40101 SET NAMES utf8 */;`},
	{MySQL, policy.Write, `
		SET GLOBAL max_connections = 1
		SET @@global.read_only = 1
		SELECT 1 INTO OUTFILE '/tmp/a'
		KILL 12
		DELIMITER $$⏎CREATE PROCEDURE p() BEGIN IF a THEN DELETE FROM t; END IF; DELETE FROM u; END$$⏎DELIMITER ;⏎SELECT 1;`},
	{MySQL, policy.Destroy, `
		/*!50001 DROP VIEW v */
		SELECT 1 /* /* */; DROP TABLE t
		SELECT 1--1; DROP TABLE t
		REPLACE INTO t VALUES (1)
		INSERT INTO t VALUES (1) ON DUPLICATE KEY UPDATE a = 2
		PREPARE s FROM 'DELETE FROM t'; EXECUTE s
		ALTER TABLE t TRUNCATE PARTITION p
		DELIMITER //⏎CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW BEGIN SET @a = 1; END//⏎DROP TABLE t//`},
	{Generic, policy.Read, `
		SELECT TOP (5) [Delete], GETDATE() FROM [dbo].[t] WITH (NOLOCK)⏎GO
		SELECT toDate(t), uniqExact(u), countIf(a), quantile(0.9)(d) FROM e FORMAT JSON
		EXEC sp_who2
		.tables⏎PRAGMA table_info(t);
		SELECT 'it\'s; drop table t'
		SELECT 'C:\'`},
	{Generic, policy.Destroy, `
		SELECT 1⏎DELETE FROM t
		IF OBJECT_ID('t') IS NOT NULL DROP TABLE t
		BEGIN TRAN UPDATE t SET a = 1 COMMIT
		ALTER TABLE e DELETE WHERE a = 1
		CREATE OR REPLACE TABLE a.b AS SELECT 1
		INSERT OR REPLACE INTO t VALUES (1)
		BEGIN BATCH DELETE FROM t WHERE a = 1; APPLY BATCH;
		EXEC sp_executesql N'TRUNCATE TABLE t'`},
}

func TestSQL(t *testing.T) {
	check := func(dialect Dialect, want policy.Effect, table string) {
		for _, text := range lines(table) {
			if got := Gravest(SQL(text, dialect)); got != want {
				t.Errorf("%s: got %v, want %v", text, got, want)
			}
		}
	}
	for effect, table := range postgresCases {
		check(Postgres, effect, table)
	}
	for _, c := range otherCases {
		check(c.dialect, c.effect, c.table)
	}
}

// describe gives each statement's verb and places, with "." for the current database.
func describe(statements []Statement) string {
	var parts []string
	for _, s := range statements {
		places := strings.Join(s.Databases, ",")
		if s.Unqualified && s.Include == "" {
			places += "."
		}
		parts = append(parts, fmt.Sprintf("%s(%s%s%s%s)", s.Verb, places, s.Use, s.Include, s.Shell))
	}
	return strings.Join(parts, " ")
}

func TestTargets(t *testing.T) {
	for dialect, table := range map[Dialect]string{
		MySQL: `
			DELETE FROM billing.a WHERE t.b = 'x.y' => DELETE(billing)
			DROP DATABASE IF EXISTS ´billing´ => DROP DATABASE(billing)
			DROP TABLE a.x, y => DROP TABLE(a.)
			TRUNCATE TABLE a.x => TRUNCATE(a)
			INSERT INTO a.x SELECT * FROM b.y => INSERT(a) SELECT(b)
			CREATE TABLE x LIKE b.y => CREATE TABLE(.) SELECT(b)
			UPDATE a.x JOIN b.y ON 1 SET x.c = 1 => UPDATE(a,b)
			UPDATE x SET c = (SELECT c FROM b.y) => UPDATE(.) SELECT(b)
			DELETE x FROM a.x JOIN a.y => DELETE(a)
			SELECT * FROM a.x p, b.y q => SELECT(a,b)
			SHOW TABLES FROM a => SHOW(a)
			GRANT ALL ON a.* TO u => GRANT(a)
			CREATE INDEX i ON a.x (c) => CREATE INDEX(a)
			DROP TABLE ¿.x => DROP TABLE(.)
			use billing⏎source a.sql⏎system ls => USE(billing) SOURCE(a.sql) SYSTEM(ls)`,
		Postgres: `
			DELETE FROM public.a => DELETE(.)
			DROP SCHEMA public => DROP SCHEMA(.)
			DROP DATABASE shop => DROP DATABASE(shop)
			\c shop me⏎\ir 'a b.sql'⏎\! ls => \c(shop me) \ir(a b.sql) \!(ls)`,
		Generic: `
			DELETE FROM [shop].dbo.a => DELETE(shop,dbo)
			USE shop DROP TABLE a => USE(shop) DROP TABLE(.)`,
	} {
		for _, line := range lines(table) {
			text, want, _ := strings.Cut(line, " => ")
			if got := describe(SQL(text, dialect)); got != want {
				t.Errorf("%s: got %s, want %s", text, got, want)
			}
		}
	}
}

func TestLooksLikeSQL(t *testing.T) {
	for want, table := range map[bool]string{
		true: `
			SELECT 1
			select id, name from users u where id = %s
			select count(*) from orders
			delete from carts
			update users set a = 1
			insert into a (b) values (1)
			drop table if exists a
			truncate carts
			alter table a add b int
			-- why⏎begin; DELETE FROM a
			with x as (select 1) select * from x`,
		false: `
			Select a plan from the list
			select one option from below please
			Delete from cart
			delete from cart when checkout fails
			Update README and set version
			Drop table support in exports
			create user accounts page
			Insert into editor
			Show tables
			DELETE
			DELETE /v1/orders
			update`,
	} {
		for _, text := range lines(table) {
			if LooksLikeSQL(text) != want {
				t.Errorf("LooksLikeSQL(%q) is not %v", text, want)
			}
		}
	}
}

func FuzzSQL(f *testing.F) {
	for _, c := range otherCases {
		for _, text := range lines(c.table) {
			f.Add(text)
		}
	}
	for _, text := range lines(postgresCases[policy.Destroy]) {
		f.Add(text)
	}
	f.Add("SELECT dblink_connect('a', 'host=h'); DO $$ BEGIN PERFORM dblink_exec('a', lower('x'), true); END $$")
	f.Fuzz(func(t *testing.T, text string) {
		LooksLikeSQL(text)
		Links(text)
		Mongo(text)
		GraphQL(text)
		Redis([]string{"eval", text})
		for _, dialect := range []Dialect{Postgres, MySQL, Generic} {
			if got := Gravest(SQL("DROP TABLE t;\n"+text, dialect)); got != policy.Destroy {
				t.Errorf("what follows a DROP made it %v", got)
			}
		}
	})
}
