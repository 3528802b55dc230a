package claude

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"

	"relaybay/pkg/home"
	"relaybay/pkg/textfile"
)

// receiptsFile, in relaybay's folder, holds a receipt for each file that install has changed.
const receiptsFile = "installed.json"

// receipt is what uninstall cannot tell from a file itself. It holds nothing of the file's content.
type receipt struct {
	MadeFile   bool              `json:"made_file,omitempty"`
	MadeFolder bool              `json:"made_folder,omitempty"`
	SetHome    bool              `json:"set_home,omitempty"`
	WasEmpty   map[string]string `json:"was_empty,omitempty"`
}

// Change is what a plan does to one file.
type Change struct {
	Path string
	What string // "hook" or "MCP server"

	file    *file
	receipt *receipt
	after   []byte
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
func PlanInstall(data home.Dir, scope Scope, setup Setup) (*Plan, error) {
	plan := newPlan(data, true)
	err := plan.edit(scope.Settings, "hook", func(f *file, r *receipt) error {
		if !f.hasHooks(setup, scope.Shared) {
			f.removeHooks()
			if err := f.addHooks(setup, scope.Shared); err != nil {
				return err
			}
		}
		if scope.Shared {
			return nil
		}
		return f.setHome(setup.Home, r)
	})
	if err != nil {
		return nil, err
	}
	return plan, plan.edit(scope.Servers, "MCP server", func(f *file, _ *receipt) error {
		if server, ours := f.server(); ours && server.Command == setup.Server {
			return nil
		}
		f.remove("mcpServers", ServerName)
		return f.put([]string{"mcpServers"}, ServerName, Command{Type: "stdio", Command: setup.Server, Args: []string{}})
	})
}

// PlanUninstall works out how to take relaybay's entries out again.
func PlanUninstall(data home.Dir, scope Scope) (*Plan, error) {
	plan := newPlan(data, false)
	err := plan.edit(scope.Settings, "hook", func(f *file, r *receipt) error {
		f.removeHooks()
		return f.setHome("", r)
	})
	if err != nil {
		return nil, err
	}
	return plan, plan.edit(scope.Servers, "MCP server", func(f *file, _ *receipt) error {
		if _, ours := f.server(); ours {
			f.remove("mcpServers", ServerName)
		}
		return nil
	})
}

// setHome makes the settings name relaybay's folder, or not, but leaves alone a value that a person put there.
func (f *file) setHome(dir string, r *receipt) error {
	var current string
	if isSet := f.decode(&current, "env", HomeVariable); isSet && (current == dir || !r.SetHome) {
		return nil
	}
	f.remove("env", HomeVariable)
	r.SetHome = dir != ""
	if !r.SetHome {
		return nil
	}
	return f.put([]string{"env"}, HomeVariable, dir)
}

func newPlan(data home.Dir, installing bool) *Plan {
	plan := &Plan{data: data, installing: installing}
	// Without receipts uninstall still removes every entry; it may only leave an empty file, or drop an empty list.
	text, _ := os.ReadFile(data.Path(receiptsFile))
	if json.Unmarshal(text, &plan.receipts) != nil || plan.receipts == nil {
		plan.receipts = map[string]*receipt{}
	}
	return plan
}

func (p *Plan) edit(path, what string, change func(*file, *receipt) error) error {
	f, err := readFile(path)
	if err != nil {
		return err
	}
	r := p.receipts[path]
	if _, hasServer := f.server(); r == nil || !hasServer && len(f.hooks()) == 0 && !r.SetHome {
		_, err := os.Stat(filepath.Dir(path))
		r = &receipt{MadeFile: !f.exists, MadeFolder: errors.Is(err, fs.ErrNotExist)}
	}
	maps.Copy(f.wasEmpty, r.WasEmpty)
	r.WasEmpty = f.wasEmpty
	before := f.text
	if err := change(f, r); err != nil {
		return f.refuse(err)
	}
	if f.text == before {
		return nil
	}
	after, err := f.encoding.NewEncoder().Bytes([]byte(f.String()))
	p.Changes = append(p.Changes, Change{path, what, f, r, after, r.MadeFile && len(items(&f.root)) == 0})
	return err
}

// Apply writes the changes. Each file is replaced in one step, so Claude Code never sees half of one.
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
	if !c.remove {
		return textfile.Replace(c.file.target(), c.after)
	}
	err := os.Remove(c.file.target())
	if c.receipt.MadeFolder {
		_ = os.Remove(filepath.Dir(c.Path)) // fails, rightly, once Claude Code keeps anything there
	}
	return err
}

func (p *Plan) saveReceipts() error {
	text, err := json.MarshalIndent(p.receipts, "", "  ")
	if err != nil {
		return err
	}
	return textfile.Replace(p.data.Path(receiptsFile), text)
}
