package settings

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"relaybay/pkg/home"
	"relaybay/pkg/textfile"
)

// ReceiptsFile lies in relaybay's folder, and holds a receipt for each file that install has changed.
const ReceiptsFile = "installed.json"

// receipt is what uninstall cannot tell from a file itself. It holds nothing of the file's content.
type receipt struct {
	MadeFile   bool `json:"made_file,omitempty"`
	MadeFolder bool `json:"made_folder,omitempty"`
	// MadeAbove counts the folders that were made above the file's own.
	MadeAbove  int               `json:"made_above,omitempty"`
	SetHome    bool              `json:"set_home,omitempty"`
	SetVersion bool              `json:"set_version,omitempty"`
	WasEmpty   map[string]string `json:"was_empty,omitempty"`
}

// Target is a file, and what relaybay puts into it.
type Target struct {
	Path   string
	Format Format
	What   string // such as "hook" or "MCP server"
	Parts  []Part
	// Public says that a new file must be readable by every user.
	Public bool
}

// Part is something of relaybay's in a client's file.
type Part interface {
	// add puts the part in, or brings it up to date.
	add(*File, *receipt) error
	remove(*File, *receipt) error
	isIn(*File, *receipt) bool
}

// Change is what a plan does to one file.
type Change struct {
	Target
	// Text is the file afterwards.
	Text string

	file    *File
	receipt *receipt
	remove  bool
}

// Plan is an install or uninstall that has been worked out in full, with nothing written yet.
type Plan struct {
	// Changes is empty when the files are already as wanted.
	Changes []Change

	data       home.Dir
	receipts   map[string]*receipt
	installing bool
}

// PlanInstall works out how to add relaybay's entries, or bring them up to date.
func PlanInstall(data home.Dir, targets []Target) (*Plan, error) {
	plan := newPlan(data, true)
	return plan, plan.edit(targets, Part.add)
}

// PlanUninstall works out how to take relaybay's entries out again.
func PlanUninstall(data home.Dir, targets []Target) (*Plan, error) {
	plan := newPlan(data, false)
	return plan, plan.edit(targets, Part.remove)
}

func newPlan(data home.Dir, installing bool) *Plan {
	plan := &Plan{data: data, installing: installing}
	// Without receipts uninstall still removes every entry; it may only leave an empty file, or drop an empty list.
	text, _ := os.ReadFile(data.Path(ReceiptsFile))
	if json.Unmarshal(text, &plan.receipts) != nil || plan.receipts == nil {
		plan.receipts = map[string]*receipt{}
	}
	return plan
}

func (p *Plan) edit(targets []Target, change func(Part, *File, *receipt) error) error {
	for _, target := range byFile(targets) {
		f, err := Read(target.Path, target.Format)
		if err != nil {
			return err
		}
		r := p.receiptFor(target, f)
		maps.Copy(f.wasEmpty, r.WasEmpty)
		r.WasEmpty = f.wasEmpty
		before := f.text
		parts := slices.Clone(target.Parts)
		if !p.installing {
			slices.Reverse(parts)
		}
		for _, part := range parts {
			if err := change(part, f, r); err != nil {
				return f.refuse(err)
			}
		}
		if f.text != before {
			p.Changes = append(p.Changes, Change{target, f.String(), f, r, r.MadeFile && f.isBlank()})
		}
	}
	return nil
}

// byFile joins the targets of clients that read the same file.
func byFile(targets []Target) []Target {
	var joined []Target
	for _, target := range targets {
		if i := slices.IndexFunc(joined, func(t Target) bool { return t.Path == target.Path }); i >= 0 {
			joined[i].Parts = slices.Concat(joined[i].Parts, target.Parts)
		} else {
			joined = append(joined, target)
		}
	}
	return joined
}

// receiptFor starts a new receipt where a person has taken out what the old one was about.
func (p *Plan) receiptFor(target Target, f *File) *receipt {
	r := p.receipts[target.Path]
	if r != nil && slices.ContainsFunc(target.Parts, func(part Part) bool { return part.isIn(f, r) }) {
		return r
	}
	missing := 0
	for folder := filepath.Dir(target.Path); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Stat(folder); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		missing++
	}
	return &receipt{MadeFile: !f.exists, MadeFolder: missing > 0, MadeAbove: max(missing-1, 0)}
}

// Apply writes the changes. Each file is replaced in one step, so a client never sees half of one.
func (p *Plan) Apply() error {
	for _, change := range p.Changes {
		// The receipt is there whenever the entries are, whichever step a crash comes after.
		if p.installing {
			p.receipts[change.Path] = change.receipt
			if err := p.saveReceipts(); err != nil {
				return err
			}
		}
		if err := change.write(); err != nil {
			return fmt.Errorf("cannot update the %s in %s: %w", change.What, change.Path, err)
		}
		if !p.installing && p.receipts[change.Path] != nil {
			delete(p.receipts, change.Path)
			if err := p.saveReceipts(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *Change) write() error {
	if err := c.file.checkUnchanged(); err != nil {
		return err
	}
	if c.remove {
		return c.removeFile()
	}
	content, err := c.file.encoding.NewEncoder().Bytes([]byte(c.Text))
	if err != nil {
		return err
	}
	if !c.Public || c.file.exists {
		return textfile.Replace(c.file.target(), content)
	}
	if err := os.MkdirAll(filepath.Dir(c.Path), 0o755); err != nil {
		return err
	}
	if err := textfile.Replace(c.file.target(), content); err != nil {
		return err
	}
	return os.Chmod(c.Path, 0o644)
}

func (c *Change) removeFile() error {
	err := os.Remove(c.file.target())
	folder := c.Path
	for i := 0; c.receipt.MadeFolder && i <= c.receipt.MadeAbove; i++ {
		folder = filepath.Dir(folder)
		_ = os.Remove(folder) // fails, rightly, once the client keeps anything there
	}
	return err
}

func (p *Plan) saveReceipts() error {
	text, err := json.MarshalIndent(p.receipts, "", "  ")
	if err != nil {
		return err
	}
	return textfile.Replace(p.data.Path(ReceiptsFile), text)
}
