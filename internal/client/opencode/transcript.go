package opencode

import (
	"cmp"
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	_ "modernc.org/sqlite" // OpenCode keeps its sessions in SQLite

	"relaybay/internal/client"
	"relaybay/internal/client/opencode/opencodehook"
	"relaybay/internal/client/settings"
	"relaybay/pkg/guard"
)

// Transcripts implements adapters.Adapter. Each release channel has a database of its own.
func (Adapter) Transcripts(m client.Machine, since time.Time) ([]client.Transcript, error) {
	var found []client.Transcript
	for _, path := range settings.FilesIn(filepath.Join(m.Folder("XDG_DATA_HOME", ".local/share"), "opencode"), ".db") {
		info, err := os.Stat(path)
		if err != nil || !strings.HasPrefix(filepath.Base(path), "opencode") {
			continue
		}
		transcript := client.Transcript{Path: path, Size: info.Size(), Modified: info.ModTime()}
		if log, err := os.Stat(path + "-wal"); err == nil && log.ModTime().After(transcript.Modified) {
			transcript.Modified = log.ModTime()
		}
		transcript.Read = func(yield func(*client.PastCall) bool) (int, error) {
			unreadable, err := readDatabase(path, since, yield)
			if err != nil {
				err = fmt.Errorf("cannot read OpenCode's sessions in %s: %w", path, err)
			}
			return unreadable, err
		}
		found = append(found, transcript)
	}
	return found, nil
}

// The file also holds accounts and credentials, so no other table is ever named.
const partsQuery = `SELECT part.data, part.time_created, session.id, coalesce(session.parent_id, ''), session.directory
	FROM part JOIN session ON session.id = part.session_id WHERE part.time_created >= ? ORDER BY part.rowid`

func readDatabase(path string, since time.Time, yield func(*client.PastCall) bool) (unreadable int, err error) {
	options := "mode=ro&_pragma=busy_timeout(5000)"
	if _, err := os.Stat(path + "-wal"); err != nil {
		options += "&immutable=1" // OpenCode is not running, and a reader would otherwise leave files beside its database
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return 0, err
	}
	defer func() { _ = db.Close() }()
	rows, err := db.Query(partsQuery, since.UnixMilli())
	if err != nil {
		return 0, err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		var data, session, parent, dir string
		var at int64
		if err := rows.Scan(&data, &at, &session, &parent, &dir); err != nil {
			return unreadable, err
		}
		call, readable := callIn(data, dir)
		if !readable {
			unreadable++
		}
		if call == nil {
			continue
		}
		call.At, call.Session = time.UnixMilli(at), cmp.Or(parent, session)
		if parent != "" {
			call.Subagent = session
		}
		if !yield(call) {
			break
		}
	}
	return unreadable, rows.Err()
}

// callIn gives the judged call that a part is, or nil.
func callIn(data, dir string) (call *client.PastCall, readable bool) {
	part := gjson.Parse(data)
	if part.Get("type").Str != "tool" || !gjson.Valid(data) {
		return nil, gjson.Valid(data)
	}
	state := part.Get("state")
	action, err := opencodehook.Action(part.Get("tool").Str, state.Get("input"), dir)
	if err != nil || action.Kind == guard.Unjudged {
		return nil, err == nil
	}
	fault := state.Get("error").Str
	call = &client.PastCall{ID: part.Get("callID").Str, Action: action, Output: state.Get("output").Str + fault}
	if status := state.Get("status").Str; status == "completed" || status == "error" {
		refused := strings.HasPrefix(fault, "relaybay") || strings.HasPrefix(fault, "The user ") // has rejected it, or has a rule against it
		call.Outcome = client.OutcomeOf(refused, status == "error" || state.Get("metadata.exit").Int() != 0)
	}
	return call, true
}
