package journal

import (
	"database/sql"
	"strings"

	"relaybay/pkg/secrets"
	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/store/txn"
)

// MaskedCall is the text that is kept of a call. The route, or a reason that holds it, and the rule repeat words of the command.
type MaskedCall struct {
	Command, Route secrets.Text
	Rule           string
}

// MaskCallAgain masks a call that an earlier release has masked less well. That release could hide a value in the command
// and still repeat it in the route, so a word stays there only if the masked command vouches for it.
func MaskCallAgain(scanner *secrets.Scanner, command, route, rule string) MaskedCall {
	c := MaskedCall{Command: scanner.Subject(command), Rule: rule}
	command = c.Command.String()
	pieces := strings.Split(route, "`")
	for i := 1; i < len(pieces); i += 2 {
		words := strings.Split(pieces[i], " ")
		typed := strings.Contains(command, words[0]) && strings.Contains(command, secrets.Masked)
		for j, word := range words {
			// What a script spells out is not in the command, and is judged by its look.
			if !strings.Contains(command, word) && word != "…" &&
				(j > 0 && (typed || secrets.LooksLikePassword(word)) || scanner.Mask(word) != word) {
				words[j], c.Rule = "…", strings.ReplaceAll(c.Rule, "."+strings.ToLower(word), "")
			}
		}
		pieces[i] = strings.Join(words, " ")
	}
	c.Route = scanner.Redacted(strings.Join(pieces, "`"))
	return c
}

// maskAgain reports whether it changed the event.
func (e *Event) maskAgain(scanner *secrets.Scanner) bool {
	before := e.body()
	call := MaskCallAgain(scanner, e.Command, e.Route, e.Rule)
	e.Command, e.Route, e.Rule = call.Command.String(), call.Route.String(), call.Rule
	e.Task, e.Summary = scanner.Redact(e.Task), scanner.Redact(e.Summary)
	for i := range e.Changes {
		e.Changes[i].Before, e.Changes[i].After = scanner.Redact(e.Changes[i].Before), scanner.Redact(e.Changes[i].After)
	}
	for i := range e.Loosens {
		e.Loosens[i] = scanner.Redact(e.Loosens[i])
	}
	return e.body() != before
}

// MaskAgain masks every event by its project's scanner, and indexes anew those that change. It is a step of a migration.
func MaskAgain(in *sqldb.Tx, scannerOf func(project string) *secrets.Scanner) error {
	const batch = 5000
	t := &tx{&txn.Tx{Tx: in}}
	for last, read := int64(0), batch; read == batch; {
		var changed []*Event
		read = 0
		err := t.Each(`SELECT journal.body, journal.id, journal.agent, s.type, s.project, s.environment, s.verdict, s.effect
			FROM journal JOIN journal_streams s ON s.id = journal.stream WHERE journal.id > ? ORDER BY journal.id LIMIT ?`,
			[]any{last, batch}, func(rows *sql.Rows) error {
				e := &Event{}
				err := rows.Scan(sqldb.JSON(e), &e.ID, &e.Agent, &e.Type, &e.Project, &e.Environment, &e.Verdict, &e.Effect)
				if last, read = e.ID, read+1; e.maskAgain(scannerOf(e.Project)) {
					changed = append(changed, e)
				}
				return err
			})
		if err != nil {
			return err
		}
		if err := t.rewrite(changed); err != nil {
			return err
		}
	}
	return nil
}

func (t *tx) rewrite(events []*Event) error {
	ids := make([]int64, len(events))
	for i, e := range events {
		ids[i] = e.ID
		if err := t.Exec("UPDATE journal SET body = ? WHERE id = ?", e.body(), e.ID); err != nil {
			return err
		}
	}
	if err := t.Exec("DELETE FROM journal_search WHERE rowid = ANY(?)", ids); err != nil {
		return err
	}
	return t.index(ids, events)
}
