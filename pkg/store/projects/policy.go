package store

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"strings"

	"relaybay/pkg/access"
	"relaybay/pkg/config"
	"relaybay/pkg/home"
	"relaybay/pkg/policy"
	"relaybay/pkg/snapshot"
	"relaybay/pkg/textfile"
)

// GlobalPolicy is the policy in force for every project.
type GlobalPolicy struct {
	Policy policy.Policy `json:"policy"`
	// Problem says why policy.toml is not in force. Policy is then the last good one.
	Problem string `json:"problem,omitempty"`
	// Version changes whenever the file does.
	Version int64 `json:"version"`

	text     string
	lastGood policy.Policy
	// unsaved is set when text has yet to be written to the file.
	unsaved bool
}

// Policy gives the global policy.
func (s *Session) Policy(ctx context.Context) (global *GlobalPolicy, err error) {
	err = s.read(ctx, func(t *tx) error {
		global, err = t.global()
		return err
	})
	return global, err
}

func (t *tx) global() (*GlobalPolicy, error) {
	if t.policy != nil {
		return t.policy, nil
	}
	var g GlobalPolicy
	if err := t.row("SELECT last_good_policy FROM store_state").Scan(jsonColumn{&g.lastGood}); err != nil {
		return nil, err
	}
	var err error
	if g.text, err = snapshot.PolicyText(t.store.home); err == nil {
		g.Policy, err = config.ParsePolicy(t.store.home.Policy(), g.text)
	}
	if err != nil {
		g.Policy, g.Problem = g.lastGood, err.Error()
		var newer policy.Policy
		if data, err := os.ReadFile(t.store.home.Path(unrecordedPolicy)); err == nil && json.Unmarshal(data, &newer) == nil {
			g.Policy = newer
		}
	}
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(g.text)) // a hash never fails to write
	g.Version = int64(hash.Sum32()) + 1
	t.policy = &g
	return &g, nil
}

func (g *GlobalPolicy) edited() bool { return toJSON(g.Policy) != toJSON(g.lastGood) }

// unrecordedPolicy holds a good edit that is in force but not yet in the database, which may be locked.
const unrecordedPolicy = "policy.unrecorded"

// noteUnrecorded keeps that file true to the policy that is being published. The caller holds the snapshot's lock.
func (g *GlobalPolicy) noteUnrecorded(dir home.Dir) {
	if g.edited() {
		_ = textfile.Replace(dir.Path(unrecordedPolicy), []byte(toJSON(g.Policy))) // it matters only if the file breaks next
	} else {
		_ = os.Remove(dir.Path(unrecordedPolicy)) // it is rarely there
	}
}

// rememberPolicy journals an edit that was made to the file by hand, and keeps it as the last good policy.
func (t *tx) rememberPolicy() error {
	global, err := t.global()
	if err != nil || !global.edited() {
		return err
	}
	return t.keepPolicy("an edit of policy.toml")
}

func (t *tx) keepPolicy(by string) error {
	g := t.policy
	difference := config.ComparePolicies(g.lastGood, g.Policy)
	g.lastGood, t.publish = g.Policy, true
	if err := t.exec("UPDATE store_state SET last_good_policy = ?", toJSON(g.Policy)); err != nil || len(difference.Changes) == 0 {
		return err
	}
	return t.record(changeEvent(PolicyChanged, "", by, difference))
}

// EditPolicy changes policy.toml, keeping its comments and layout.
func (s *Session) EditPolicy(ctx context.Context, options Options, edit func(*policy.Policy) error) (config.Difference, error) {
	var difference config.Difference
	err := s.change(ctx, options, func(t *tx) error {
		if err := t.require(access.PolicyEdit, ""); err != nil {
			return err
		}
		global, err := t.global()
		switch {
		case err != nil:
			return err
		case global.Problem != "":
			return fmt.Errorf("policy.toml must be mended by hand first; until then the last good policy holds:\n%s", global.Problem)
		}
		after := config.Clone(&global.Policy)
		if err := cmp.Or(options.Fresh("the policy", global.Version), edit(after)); err != nil {
			return err
		}
		if err := config.CheckPolicy(after); err != nil {
			return err
		}
		difference = config.ComparePolicies(global.Policy, *after)
		if len(difference.Changes) == 0 || options.DryRun {
			return nil
		}
		if err := options.Confirm.check(difference); err != nil {
			return err
		}
		text, err := config.RewritePolicy(global.text, *after)
		if err = errors.Join(err, t.rememberPolicy()); err != nil {
			return err
		}
		global.Policy, global.text, global.unsaved = *after, text, true
		return t.keepPolicy(t.who.name)
	})
	return difference, err
}

// saveAround writes an edited policy.toml, commits, and puts the old file back if the commit fails.
func (g *GlobalPolicy) saveAround(dir home.Dir, commit func() error) error {
	if !g.unsaved {
		return commit()
	}
	path := dir.Policy()
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	old, _ := os.ReadFile(path) // a missing file is an empty policy
	text := g.text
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
