package postgres

import (
	"bytes"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"relaybay/pkg/store/sqldb"
)

var (
	plannerHints = regexp.MustCompile(` (INDEXED BY \w+|NOT INDEXED)`)
	spellings    = strings.NewReplacer("CROSS JOIN", "JOIN", "json_group_array(", "json_agg(", "json_object(", "json_build_object(")
	// insertValues finds the table, columns and VALUES of an INSERT.
	insertValues = regexp.MustCompile(`^(INSERT INTO (\w+) \(([^)]*)\))\s+VALUES \([?, ]+\)`)
)

func (dialect) Statement(query string) string {
	if strings.Contains(query, "INDEXED") {
		query = plannerHints.ReplaceAllString(query, "")
	}
	return numberParameters(spellings.Replace(query))
}

// numberParameters counts as SQLite does: a bare ? is one more than the highest so far.
func numberParameters(query string) string {
	var out strings.Builder
	highest, quoted := 0, false
	for i := 0; i < len(query); i++ {
		quoted = quoted != (query[i] == '\'')
		if query[i] != '?' || quoted {
			out.WriteByte(query[i])
			continue
		}
		digits := len(query[i+1:]) - len(strings.TrimLeft(query[i+1:], "0123456789"))
		number := highest + 1
		if digits > 0 {
			number, _ = strconv.Atoi(query[i+1 : i+1+digits]) // they are all digits
		}
		out.WriteString("$" + strconv.Itoa(number))
		highest, i = max(highest, number), i+digits
	}
	return out.String()
}

func (dialect) Argument(value any) any {
	if list, ok := value.([]string); ok {
		texts := make([]string, len(list))
		for i, text := range list {
			texts[i] = storable(text)
		}
		return texts
	}
	// pgx would take a named type's String method for its value, where SQLite's driver takes what is underneath.
	plain, err := driver.DefaultParameterConverter.ConvertValue(value)
	if err != nil {
		return value
	}
	if text, ok := plain.(string); ok {
		return storable(text)
	}
	return plain
}

// storable replaces the bytes that PostgreSQL refuses in text, so that one odd event cannot hold up a whole batch.
func storable(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}

func (d dialect) ExecRows(t *sqldb.Tx, query string, rows [][]any) error {
	query, records, err := d.asOneInsert(query, rows)
	if err != nil {
		return err
	}
	return t.Exec(query, records)
}

func (d dialect) InsertRows(t *sqldb.Tx, query string, rows [][]any) ([]int64, error) {
	query, records, err := d.asOneInsert(query, rows)
	if err != nil {
		return nil, err
	}
	ids, err := sqldb.Column[int64](t, query+" RETURNING id", records)
	slices.Sort(ids) // they were drawn in the order of the rows
	return ids, err
}

// asOneInsert passes all rows as one JSON argument, which PostgreSQL reads with the types of the table's own columns.
func (d dialect) asOneInsert(query string, rows [][]any) (statement, records string, err error) {
	parts := insertValues.FindStringSubmatch(query)
	if parts == nil {
		return "", "", fmt.Errorf("not an INSERT that names its columns and has only parameters: %s", query)
	}
	head, table, columns := parts[1], parts[2], strings.Fields(strings.ReplaceAll(parts[3], ",", " "))
	var text bytes.Buffer
	values, separator := json.NewEncoder(&text), "[{"
	for _, row := range rows {
		for i, value := range row {
			text.WriteString(separator + `"` + columns[i] + `":`)
			if err := values.Encode(d.Argument(value)); err != nil {
				return "", "", err
			}
			separator = ","
		}
		separator = "},{"
	}
	text.WriteString("}]")
	return fmt.Sprintf("%s SELECT %s FROM json_populate_recordset(NULL::%s, ?)%s", head, parts[3], table, query[len(parts[0]):]), text.String(), nil
}
