package migrations

import (
	"database/sql"
	"encoding/json"
	"strings"

	"relaybay/pkg/config"
	"relaybay/pkg/policy"
	"relaybay/pkg/secrets"
	"relaybay/pkg/store/journal"
	"relaybay/pkg/store/sqldb"
)

// masking takes out of the store the secrets that the first release's detectors missed.
type masking struct {
	*sqldb.Tx
	tenant   *secrets.Scanner
	projects map[string]*secrets.Scanner
	// registered holds the names on the maps, in lower case.
	registered map[string]bool
}

func maskAgain(t *sqldb.Tx) error {
	m := &masking{Tx: t, projects: map[string]*secrets.Scanner{}, registered: map[string]bool{}}
	for _, step := range []func() error{m.loadScanners, m.maskMaps, m.maskAgents, m.maskProposals} {
		if err := step(); err != nil {
			return err
		}
	}
	return journal.MaskAgain(t, m.scanner)
}

func (m *masking) loadScanners() error {
	var global policy.Policy
	if err := m.Row("SELECT last_good_policy FROM store_state").Scan(sqldb.JSON(&global)); err != nil {
		return err
	}
	m.tenant = secrets.Load(global.Secrets)
	return m.Each("SELECT slug, policy FROM projects", nil, func(rows *sql.Rows) error {
		var slug string
		layers := policy.Layers{Global: global}
		err := rows.Scan(&slug, sqldb.JSON(&layers.Project))
		m.projects[slug] = secrets.Load(layers.Secrets())
		return err
	})
}

func (m *masking) scanner(project string) *secrets.Scanner {
	scanner, found := m.projects[project]
	if !found {
		scanner = m.tenant
	}
	return scanner.Sparing(func(name string) bool { return m.registered[strings.ToLower(name)] })
}

// table says which columns of text to mask. Project is the SQL for the slug that a row belongs to.
type table struct {
	name, key, project string
	columns            []string
	// mask changes the values of the columns in place.
	mask func(project string, values []string) error
}

func (m *masking) mask(tables ...table) error {
	for _, table := range tables {
		var changed [][]any
		query := "SELECT " + table.key + ", coalesce(" + table.project + ", ''), " + strings.Join(table.columns, ", ") + " FROM " + table.name
		err := m.Each(query, nil, func(rows *sql.Rows) error {
			var key int64
			var project string
			values, into := make([]string, len(table.columns)), []any{&key, &project}
			for i := range values {
				into = append(into, &values[i])
			}
			if err := rows.Scan(into...); err != nil {
				return err
			}
			before := strings.Join(values, "\n")
			if err := table.mask(project, values); err != nil || strings.Join(values, "\n") == before {
				return err
			}
			var args []any
			for _, value := range values {
				args = append(args, value)
			}
			changed = append(changed, append(args, key))
			return nil
		})
		for i := 0; i < len(changed) && err == nil; i++ {
			err = m.Exec("UPDATE "+table.name+" SET "+strings.Join(table.columns, " = ?, ")+" = ? WHERE "+table.key+" = ?", changed[i]...)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// redact masks what would be refused today, and leaves the rest of what people wrote as it is.
func (m *masking) redact(project string, values []string) error {
	for i := range values {
		values[i] = m.scanner(project).Redact(values[i])
	}
	return nil
}

// positionedRow is one number for a row whose key is an owner and a position.
func positionedRow(owner string) string { return owner + " * 1000000 + position" }

func (m *masking) maskMaps() error {
	const project = "(SELECT slug FROM projects WHERE id = project_id)"
	entry := func(project string, values []string) error {
		var env policy.Environment
		if _, err := config.AppendEntry(&env, values[0], []byte(values[1])); err != nil {
			return err
		}
		if config.Redact(&env, m.projects[project]) {
			values[1] = sqldb.ToJSON(config.Entries(&env)[0].Value)
		}
		for _, id := range env.Identifiers() {
			m.registered[strings.ToLower(id.Name)] = true
		}
		return nil
	}
	rules := func(project string, values []string) error {
		var own policy.Policy
		err := json.Unmarshal([]byte(values[0]), &own)
		if config.Redact(&own.Rules, m.projects[project]) {
			values[0] = sqldb.ToJSON(own)
		}
		return err
	}
	return m.mask(
		table{"entries", positionedRow("environment_id"), "(SELECT " + project + " FROM environments WHERE id = environment_id)",
			[]string{"kind", "body"}, entry},
		table{"environments", "id", project, []string{"base_url", "notes"}, m.redact},
		table{"projects", "id", "slug", []string{"name"}, m.redact},
		table{"projects", "id", "slug", []string{"policy"}, rules},
	)
}

func (m *masking) maskAgents() error {
	const workspace = "(SELECT workspace FROM agents WHERE agents.id = agent_id)"
	history := func(project string, values []string) error {
		values[0] = m.scanner(project).Mask(values[0])
		return nil
	}
	approval := func(project string, values []string) error {
		call := journal.MaskCallAgain(m.scanner(project), values[0], values[1], "")
		values[0], values[1] = call.Command.String(), call.Route.String()
		return m.redact(project, values[2:])
	}
	return m.mask(
		table{"approvals", "id", "project", []string{"command", "reason", "task", "note"}, approval},
		table{"history", "id", workspace, []string{"text"}, history},
		table{"follow_ups", "id", workspace, []string{"text"}, m.redact},
		table{"tasks", positionedRow("agent_id"), workspace, []string{"title"}, m.redact},
	)
}

func (m *masking) maskProposals() error {
	documents := func(project string, values []string) error {
		for i := range values {
			var document any
			if err := json.Unmarshal([]byte(values[i]), &document); err != nil {
				return err
			}
			if before := sqldb.ToJSON(document); sqldb.ToJSON(redactJSON(document, m.scanner(project))) != before {
				values[i] = sqldb.ToJSON(document)
			}
		}
		return nil
	}
	return m.mask(
		table{"proposals", "id", "project", []string{"reason", "note"}, m.redact},
		table{"proposals", "id", "project", []string{"change", "basis"}, documents},
	)
}

func redactJSON(value any, scanner *secrets.Scanner) any {
	switch value := value.(type) {
	case string:
		return scanner.Redact(value)
	case []any:
		for i := range value {
			value[i] = redactJSON(value[i], scanner)
		}
	case map[string]any:
		for key := range value {
			value[key] = redactJSON(value[key], scanner)
		}
	}
	return value
}
