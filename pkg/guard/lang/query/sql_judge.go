package query

import (
	"strings"

	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
)

// verbs gives what a statement does by its first word, unless the rest shows more.
var verbs = lexicon.Effects{
	Read: `SELECT WITH VALUES TABLE FROM ( SHOW DESCRIBE DESC EXISTS LIST LS HELP SET RESET DECLARE FETCH MOVE CLOSE OPEN
		DEALLOCATE DISCARD BEGIN START COMMIT END ROLLBACK ABORT SAVEPOINT SAVE RELEASE LISTEN UNLISTEN UNLOCK CHECK CHECKSUM
		HANDLER PRINT WAITFOR PRAGMA CONSISTENCY PAGING TRACING EXPAND APPLY ASSERT GET UNSET IF WHILE ELSE RAISERROR THROW
		RETURN`,
	Write: `INSERT CREATE ALTER GRANT REVOKE DENY COMMENT RENAME MERGE VACUUM ANALYZE ANALYSE REINDEX CLUSTER REFRESH CHECKPOINT
		LOCK NOTIFY REASSIGN SECURITY IMPORT LOAD KILL FLUSH OPTIMIZE REPAIR INSTALL UNINSTALL CHANGE STOP SHUTDOWN RESTART XA
		CACHE BACKUP BULK RECONFIGURE ENABLE DISABLE ATTACH DETACH EXCHANGE SYSTEM UNDROP PUT UNLOAD EXPORT MSCK CANCEL PAUSE
		RESUME`,
	Unknown: "CALL DBCC BINLOG CLONE",
	Destroy: "DROP TRUNCATE DELETE UPDATE REPLACE UPSERT PURGE RESTORE REMOVE RM FLASHBACK",
}

// objectKinds are the words that say what a CREATE, ALTER or DROP acts on.
const objectKinds lexicon.Set = `TABLE TABLES DATABASE SCHEMA KEYSPACE INDEX VIEW SEQUENCE FUNCTION PROCEDURE PROC ROUTINE
	TRIGGER EVENT TYPE DOMAIN ROLE USER GROUP LOGIN EXTENSION POLICY RULE PUBLICATION SUBSCRIPTION SERVER TABLESPACE STATISTICS
	SYSTEM SESSION OWNED PRIVILEGES DICTIONARY WAREHOUSE STAGE TASK STREAM PIPE MODEL AGGREGATE COLUMNFAMILY PREPARE`

// judge classifies the tokens of one statement.
type judge struct {
	dialect Dialect
	depth   int
	// procedural says that SELECT INTO fills a variable.
	procedural bool
	prepared   map[string]Statement
}

func (j judge) deeper() judge {
	j.depth++
	return j
}

func (j judge) statement(t tokens) Statement {
	switch head := t.key(0); {
	case j.depth > maxNesting:
		return plain(policy.Unknown, "nested statement")
	case j.procedural:
		return j.procedure(t)
	case head == "EXPLAIN" || head == "DESCRIBE" || head == "DESC":
		return j.explain(t)
	case head == "ANALYZE" && j.dialect == MySQL && t.key(1) != "TABLE" && t.key(2) != "TABLE":
		return j.deeper().statement(t.from(1))
	case head == "PREPARE":
		return j.prepare(t)
	case head == "EXECUTE" || head == "EXEC" || strings.HasPrefix(head, "SP_"):
		return j.execute(t)
	case head == "DO":
		return j.do(t)
	case head == "COPY":
		return j.copy(t, false)
	}
	return j.byVerb(t)
}

func (j judge) byVerb(t tokens) Statement {
	head := t.key(0)
	effect, known := verbs.Of(head)
	s := plain(effect, head)
	switch {
	case !known:
		s.Verb = "unrecognised statement"
		j.raiseByClauses(&s, t)
	case head == "CREATE" || head == "ALTER" || head == "DROP":
		s = plain(definitionEffect(t), strings.TrimSpace(head+" "+objectKind(t)))
		if j.dialect == Generic && objectKind(t) == "TABLE" {
			j.raiseByClauses(&s, t.from(1))
		}
	case head == "UPDATE" && t.key(1) == "STATISTICS":
		s.Effect = policy.Write
	case lexicon.Set("SHOW GRANT REVOKE DENY SYSTEM").Has(head) && (j.dialect != Generic || head != "SHOW"):
	default:
		s.raise(modifiedEffect(t), head)
		j.raiseByClauses(&s, t)
		if s.Effect == policy.Read && head != "PRAGMA" || head == "SELECT" || head == "WITH" {
			j.raiseByCalls(&s, t)
		}
	}
	return s
}

// objectKind gives the kind of object in the opening words of a definition, or "".
func objectKind(t tokens) string {
	const maxModifiers = 16
	for _, one := range t[:min(len(t), maxModifiers)] {
		if objectKinds.Has(one.key) {
			return one.key
		}
	}
	return ""
}

func definitionEffect(t tokens) policy.Effect {
	kind := objectKind(t)
	switch head := t.key(0); {
	case head == "DROP" && kind == "PREPARE", head == "ALTER" && kind == "SESSION":
		return policy.Read
	case head == "DROP", t.key(2) == "REPLACE" && lexicon.Set("TABLE DATABASE SCHEMA").Has(kind):
		return policy.Destroy
	case head == "CREATE" || !lexicon.Set("TABLE TYPE VIEW COLUMNFAMILY").Has(kind):
		return policy.Write
	}
	for i := range t {
		switch key, next := t.key(i), t.key(i+1); {
		case key == "DROP" && !lexicon.Set("DEFAULT NOT IDENTITY EXPRESSION").Has(next),
			(key == "DELETE" || key == "UPDATE") && t.key(i-1) != "ON",
			lexicon.Set("TRUNCATE CLEAR DISCARD REPLACE").Has(key) && lexicon.Set("PARTITION COLUMN TABLESPACE").Has(next):
			return policy.Destroy
		}
	}
	return policy.Write
}

// modifiedEffect gives the effect of the forms that do more than their first word says.
func modifiedEffect(t tokens) policy.Effect {
	second := t.key(1)
	switch head := t.key(0); {
	case head == "RESET" && lexicon.Set("MASTER BINARY").Has(second),
		head == "LOAD" && (t.has("REPLACE", "INTO") || t.has("OVERWRITE")):
		return policy.Destroy
	case head == "RESET" && lexicon.Set("SLAVE REPLICA PERSIST QUERY CLUSTER").Has(second),
		head == "START" && second != "TRANSACTION",
		(head == "COMMIT" || head == "ROLLBACK") && second == "PREPARED",
		head == "SET" && (lexicon.Set("PASSWORD DEFAULT CLUSTER").Has(second) || t.has("GLOBAL") || t.has("PERSIST") ||
			t.has("PERSIST_ONLY")),
		head == "PRAGMA" && (t.has("=") || lexicon.Set("OPTIMIZE WAL_CHECKPOINT INCREMENTAL_VACUUM").Has(second)):
		return policy.Write
	}
	return policy.NoEffect
}

// raiseByClauses looks for changes anywhere in a statement: in a CTE, an upsert or a MERGE, or where SQL Server needs no semicolon.
func (j judge) raiseByClauses(s *Statement, t tokens) {
	for i := range t {
		if t[i].kind != word || t.key(i-1) == "." || t.key(i-1) == "@" {
			continue
		}
		switch key, before, next := t[i].key, t.key(i-1), t.key(i+1); key {
		case "UPDATE", "DELETE":
			if key == "UPDATE" && (before == "FOR" || before == "KEY" && t.key(i-2) == "NO") {
				s.raise(policy.Write, "SELECT FOR UPDATE")
			} else if startsChange(t, i) {
				s.raise(policy.Destroy, key)
			}
		case "SHARE":
			if before == "FOR" || before == "KEY" || next == "MODE" {
				s.raise(policy.Write, "SELECT FOR SHARE")
			}
		case "INSERT":
			if next == "OVERWRITE" || next == "OR" && t.key(i+2) == "REPLACE" {
				s.raise(policy.Destroy, "INSERT OR REPLACE")
			} else if next != "(" && before != "AS" {
				s.raise(policy.Write, key)
			}
		case "INTO":
			if next != "@" && !j.procedural && (j.dialect != Generic || next != "OUTFILE") {
				s.raise(policy.Write, "SELECT INTO")
			}
		case "DROP", "TRUNCATE", "ALTER", "CREATE":
			if objectKinds.Has(next) && before != "SHOW" {
				s.raise(max(definitionEffect(t[i:min(len(t), i+maxBracketName)]), verbEffect(key)), key+" "+next)
			}
		case "EXEC", "EXECUTE", "GRANT", "REVOKE", "KILL", "DBCC", "SHUTDOWN", "BACKUP", "RESTORE":
			if j.dialect == Generic && i > 0 && t.at(i+1).kind != symbol && !clauseWords.Has(before) && before != "," {
				s.raise(policy.Unknown, key)
			}
		}
	}
}

func verbEffect(verb string) policy.Effect {
	effect, _ := verbs.Of(verb)
	return effect
}

// startsChange tells the UPDATE or DELETE at i from a column of that name, and from ON DELETE CASCADE.
func startsChange(t tokens, i int) bool {
	before, next := t.key(i-1), t.at(i+1)
	if before == "THEN" || before == "DO" || before == "KEY" {
		return next.key != "ELSE" && (next.key != "END" || t.key(0) == "MERGE")
	}
	if lexicon.Set("ON AS SELECT , BY WHERE AND OR TTL").Has(before) || next.key == "STATISTICS" {
		return false
	}
	return next.isName() && !lexicon.Set("IS AS IN AND OR").Has(next.key) || next.key == "#"
}
