package sqldb

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"
)

// copyPage is how many rows a copy holds in memory.
const copyPage = 2000

// Copy replaces the rows of every table in to with those in from, but for tables whose names start with a prefix to leave out.
// Both must have had the same migrations, and one of them be SQLite, whose catalog names the tables.
func Copy(from, to *Tx, leaveOut ...string) error {
	catalog := from
	if from.Kind() != SQLite {
		catalog = to
	}
	all, err := tablesOf(catalog)
	if err != nil {
		return err
	}
	tables := slices.DeleteFunc(all, func(table table) bool {
		return slices.ContainsFunc(leaveOut, func(prefix string) bool { return strings.HasPrefix(table.name, prefix) })
	})
	for _, table := range slices.Backward(tables) {
		if err := to.Exec("DELETE FROM " + table.name); err != nil {
			return err
		}
	}
	for _, table := range tables {
		if err := table.copyRows(from, to); err != nil {
			return fmt.Errorf("copying %s: %w", table.name, err)
		}
	}
	last, err := from.dialect.LastIDs(from)
	if err != nil {
		return err
	}
	return to.dialect.RaiseLastIDs(to, last)
}

type table struct {
	name                string
	columns, references []string
}

// plainName holds all that the name of a table or column may, since a backup's catalog ends up in statements.
const plainName = "abcdefghijklmnopqrstuvwxyz0123456789_"

// tablesOf lists a SQLite database's tables, each after those that it references.
func tablesOf(t *Tx) ([]table, error) {
	left, err := Collect(t, `SELECT m.name, (SELECT json_group_array(name) FROM pragma_table_info(m.name)),
		(SELECT json_group_array("table") FROM pragma_foreign_key_list(m.name) WHERE "table" <> m.name)
		FROM sqlite_master m WHERE m.type = 'table' AND m.name NOT LIKE 'sqlite%'`, nil,
		func(t *table) []any { return []any{&t.name, JSON(&t.columns), JSON(&t.references)} })
	var ordered []table
	for len(left) > 0 && err == nil {
		waits := func(t table) bool {
			return slices.ContainsFunc(left, func(other table) bool { return slices.Contains(t.references, other.name) })
		}
		i := max(slices.IndexFunc(left, func(t table) bool { return !waits(t) }), 0)
		if strings.Trim(left[i].name+strings.Join(left[i].columns, ""), plainName) != "" {
			err = fmt.Errorf("the table %q is not one of relaybay's", left[i].name)
		}
		ordered = append(ordered, left[i])
		left = slices.Delete(left, i, i+1)
	}
	return ordered, err
}

func (t table) copyRows(from, to *Tx) error {
	columns := strings.Join(t.columns, ", ")
	insert := fmt.Sprintf("INSERT INTO %s (%s) VALUES (?%s)", t.name, columns, strings.Repeat(", ?", len(t.columns)-1))
	var page [][]any
	err := from.Each("SELECT "+columns+" FROM "+t.name, nil, func(rows *sql.Rows) error {
		row, into := make([]any, len(t.columns)), make([]any, len(t.columns))
		for i := range row {
			into[i] = &row[i]
		}
		if err := rows.Scan(into...); err != nil {
			return err
		}
		if page = append(page, row); len(page) < copyPage {
			return nil
		}
		full := page
		page = nil
		return to.ExecRows(insert, full)
	})
	if err != nil {
		return err
	}
	return to.ExecRows(insert, page)
}
