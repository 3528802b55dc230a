package node

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"relaybay/pkg/config"
	"relaybay/pkg/policy"
	"relaybay/pkg/snapshot"
	"relaybay/pkg/store"
	"relaybay/pkg/store/sqldb"
	"relaybay/pkg/textfile"
)

// unrecordedPolicy holds a good edit that has been seen but is not yet in the database, which may be locked or only being read.
const unrecordedPolicy = "policy.unrecorded"

// Policy gives what policy.toml says or, while that is broken, what it last said that was good.
func (n *Node) Policy(recorded policy.Policy) store.PolicyInForce {
	text, err := snapshot.PolicyText(n.home)
	inForce := store.PolicyInForce{Text: text}
	if err == nil {
		inForce.Policy, err = config.ParsePolicy(n.home.Policy(), text)
	}
	if err == nil {
		n.noteUnrecorded(inForce.Policy, recorded)
		return inForce
	}
	inForce.Policy, inForce.Problem = recorded, err.Error()
	var newer policy.Policy
	if data, err := os.ReadFile(n.home.Path(unrecordedPolicy)); err == nil && json.Unmarshal(data, &newer) == nil {
		inForce.Policy = newer
	}
	return inForce
}

// noteUnrecorded keeps that file true. A failure is let pass, since the file matters only if policy.toml breaks next.
func (n *Node) noteUnrecorded(good, recorded policy.Policy) {
	path, text := n.home.Path(unrecordedPolicy), sqldb.ToJSON(good)
	switch noted, err := os.ReadFile(path); {
	case text != sqldb.ToJSON(recorded) && text != string(noted):
		_ = textfile.Replace(path, []byte(text))
	case text == sqldb.ToJSON(recorded) && err == nil:
		_ = os.Remove(path)
	}
}

// savePolicyAround writes policy.toml, commits, and puts the old file back if the commit fails.
func (n *Node) savePolicyAround(text string, commit func() error) error {
	path := n.home.Policy()
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	old, _ := os.ReadFile(path) // a missing file is an empty policy
	if bytes.Contains(old, []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if err := textfile.Replace(path, []byte(text)); err != nil {
		return fmt.Errorf("cannot save policy.toml: %w", err)
	}
	if err := commit(); err != nil {
		return errors.Join(err, textfile.Replace(path, old))
	}
	return nil
}
