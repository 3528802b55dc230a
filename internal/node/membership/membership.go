// Package membership is the files by which a machine knows that it has joined a team. The hook links it, so it holds no network code.
package membership

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"relaybay/pkg/home"
	"relaybay/pkg/textfile"
)

// The files in the team's folder of a home. Leaving removes the folder.
const (
	Folder = "team"
	// RefusedFolder holds the batches of events that the server will never take, so that they hold up no other.
	RefusedFolder = "refused"

	machineFile = "machine.json"
	contactFile = "contact.json"
	syncLock    = "sync.lock"
)

// Path names a file in the team's folder.
func Path(dir home.Dir, name string) string { return filepath.Join(string(dir), Folder, name) }

// Membership is what a machine keeps of having joined. It holds no person's token.
type Membership struct {
	Server  string `json:"server"`
	Machine string `json:"machine"`
	Person  string `json:"person"`
	// Credential is the machine's, and Authority the PEM certificates that it trusts for the server, if not the system's.
	Credential string `json:"credential"`
	Authority  string `json:"authority,omitempty"`
}

// Read gives the machine's membership, or nil if it has not joined.
func Read(dir home.Dir) (*Membership, error) {
	data, err := os.ReadFile(Path(dir, machineFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	joined := &Membership{}
	if err == nil {
		err = json.Unmarshal(data, joined)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read which team this machine has joined: %w; run `relaybay leave`, then join again", err)
	}
	return joined, nil
}

// Save makes the machine a member.
func (m *Membership) Save(dir home.Dir) error {
	if err := writeJSON(Path(dir, machineFile), m); err != nil {
		return err
	}
	// The lock's file is also how the hook learns, in one system call, that there is a sync process to look after.
	lock, err := os.OpenFile(Path(dir, syncLock), os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	return lock.Close()
}

func writeJSON(path string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return textfile.Replace(path, data)
}

// Contact is how the machine last fared with its server.
type Contact struct {
	HeardAt time.Time `json:"heard_at,omitzero"`
	// Problem is why the latest try failed, if it did. Refused says that trying again will not help.
	Problem string `json:"problem,omitempty"`
	Refused bool   `json:"refused,omitempty"`
}

// ReadContact gives the zero Contact where none has been saved.
func ReadContact(dir home.Dir) (contact Contact) {
	if data, err := os.ReadFile(Path(dir, contactFile)); err == nil {
		_ = json.Unmarshal(data, &contact) // the next contact writes it anew
	}
	return contact
}

// Save records a contact.
func (c Contact) Save(dir home.Dir) error { return writeJSON(Path(dir, contactFile), c) }

// briefOutage is how long a server may be out of reach before each new session's person is told.
const briefOutage = time.Hour

// Lasting reports whether the machine has been cut off for more than a moment.
func (c Contact) Lasting(now time.Time) bool {
	return c.Refused || c.Problem != "" && now.Sub(c.HeardAt) > briefOutage
}

// Warning says that the machine judges by an old map, and why. It is empty while the machine is in contact.
func (c Contact) Warning() string {
	if c.Problem == "" {
		return ""
	}
	return fmt.Sprintf("this machine keeps the team's map as of %s, and its events wait: %s",
		c.HeardAt.Local().Format("2006-01-02 15:04"), c.Problem)
}

// End removes the team's folder, the membership first.
func End(dir home.Dir) error {
	if err := os.Remove(Path(dir, machineFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.RemoveAll(dir.Path(Folder))
}
