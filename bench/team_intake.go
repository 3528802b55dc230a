//go:build unix

package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"relaybay/internal/api"
	"relaybay/internal/testkit/pgserver"
)

const (
	intakeEvents = 100_000
	// machineBatch is what each machine sends at once, and insertBatch the rows of one plain INSERT.
	machineBatch = 100
	insertBatch  = 1000
)

// sendActions has all machines send their share of some events at the same time, each from a session of its own.
// A batch holds calls that were made one after another.
func (t *teamServer) sendActions(count, batchSize int) {
	share := count / len(t.machines)
	now := time.Now().Add(time.Hour) // the server brings the last calls back to the present, so they follow the machines' joining
	var sending sync.WaitGroup
	for m, machine := range t.machines {
		sending.Go(func() {
			for sent := 0; sent < share; sent += batchSize {
				batch := api.Batch{ID: rand.Text()}
				for i := sent; i < min(sent+batchSize, share); i++ {
					event := t.action(sent*len(t.machines)+m*min(batchSize, share)+i-sent, count, now)
					event.Session, event.Client = fmt.Sprintf("%08d-session", m), "claude"
					batch.Events = append(batch.Events, event)
				}
				err := api.ErrUnreachable
				for errors.Is(err, api.ErrUnreachable) { // a machine whose turn is long in coming tries again
					err = machine.SendBatch(context.Background(), batch)
				}
				check(err)
			}
		})
	}
	sending.Wait()
}

// measureIntake compares with the rows that intake has written, put into the same tables and indexes of another database.
func (t *teamServer) measureIntake(postgres *pgserver.Server) {
	t.sendActions(fleetSize, 1) // the sessions begin
	start := time.Now()
	t.sendActions(intakeEvents, machineBatch)
	intake := intakeEvents / time.Since(start).Seconds()

	ctx := context.Background()
	empty := &teamServer{world: t.world, database: must(postgres.NewDatabase())}
	empty.admin("project", "list")
	from, to := must(pgx.Connect(ctx, t.database)), must(pgx.Connect(ctx, empty.database))
	defer from.Close(ctx)
	defer to.Close(ctx)
	newest := func(table string) [][]any {
		rows := must(from.Query(ctx, fmt.Sprintf("SELECT * FROM (SELECT * FROM %s ORDER BY 1 DESC LIMIT %d) newest ORDER BY 1", table, intakeEvents)))
		return must(pgx.CollectRows(rows, func(row pgx.CollectableRow) ([]any, error) { return row.Values() }))
	}
	journal, search := newest("journal"), newest("journal_search")
	insertJournal, insertSearch := insertInto("journal", len(journal[0])), insertInto("journal_search", len(search[0]))
	start = time.Now()
	for at := 0; at < intakeEvents; at += insertBatch {
		var transaction pgx.Batch
		transaction.Queue(insertJournal, slices.Concat(journal[at:at+insertBatch]...)...)
		transaction.Queue(insertSearch, slices.Concat(search[at:at+insertBatch]...)...)
		check(to.SendBatch(ctx, &transaction).Close())
	}
	plain := intakeEvents / time.Since(start).Seconds()
	t.row("serve, intake from 1,000 machines against batched INSERT", fmt.Sprintf("%.0f/s", intake), fmt.Sprintf("%.0f/s", plain),
		fmt.Sprintf("%.2fx", intake/plain), "0.33x or more", intake >= plain/3)
}

func insertInto(table string, columns int) string {
	rows := make([]string, insertBatch)
	for r := range rows {
		parameters := make([]string, columns)
		for c := range parameters {
			parameters[c] = fmt.Sprint("$", r*columns+c+1)
		}
		rows[r] = "(" + strings.Join(parameters, ", ") + ")"
	}
	return "INSERT INTO " + table + " VALUES " + strings.Join(rows, ", ")
}

// analyse does at once what PostgreSQL does by itself within a minute of a table's growing.
func analyse(database string) {
	ctx := context.Background()
	conn := must(pgx.Connect(ctx, database))
	defer conn.Close(ctx)
	must(conn.Exec(ctx, "VACUUM ANALYZE"))
}
