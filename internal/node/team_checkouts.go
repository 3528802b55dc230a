package node

import (
	"net/url"
	"os"
	"path/filepath"
	"time"

	"relaybay/pkg/textfile"
)

// checkoutsFolder holds a file for each of the team's projects, naming where a session last began in it.
const checkoutsFolder = "checkouts"

// checkoutMemory is how long a checkout counts towards the machine's status once nobody works in it.
const checkoutMemory = 14 * 24 * time.Hour

func (t *Team) noteCheckout(project, dir string) {
	// Without the note, the machine's status only says less.
	_ = textfile.Replace(filepath.Join(t.folder(checkoutsFolder), url.PathEscape(project)), []byte(dir))
}

// Checkouts lists the folders in which agents have lately worked on the team's projects, one for each project.
func (t *Team) Checkouts() (dirs []string) {
	notes, _ := filepath.Glob(filepath.Join(t.folder(checkoutsFolder), "[^.]*")) // the pattern is well formed
	for _, note := range notes {
		dir, _ := os.ReadFile(note)
		if info, err := os.Stat(note); err == nil && time.Since(info.ModTime()) < checkoutMemory && t.node.HasFolder(string(dir)) {
			dirs = append(dirs, string(dir))
		}
	}
	return dirs
}
