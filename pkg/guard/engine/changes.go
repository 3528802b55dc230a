package engine

import (
	"path"
	"strings"

	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
)

// Save reports that the program writes a file. On another machine that is a change to it;
// on this one it is tampering if the file is relaybay's, and later commands see the new text.
func (c *Call) Save(name string, content bash.Stream, appending bool) {
	file := c.Path(name)
	if strings.HasPrefix(file, "/dev/fd/") {
		c.on.store(file, content, false)
		return
	}
	c.Replace(file, content, appending)
	// Like an upload, a new text is a write. Emptying a file, or writing over one that holds data, destroys.
	effect := policy.Write
	if len(c.PartOf) > 0 && !appending && !strings.HasPrefix(file, "/tmp/") &&
		(holdsData(file) || strings.TrimSpace(content.Read()) == "") {
		effect = policy.Destroy
	}
	c.touch(effect, nil)
	c.account.reported = true
}

func holdsData(file string) bool {
	return strings.HasPrefix(file, "/var/lib/") || strings.HasPrefix(file, "/dev/") ||
		lexicon.In(".log .db .sqlite .sqlite3 .rdb", path.Ext(file))
}

// Replace is Save for a model that says the effect on a remote machine itself. Nil content removes the file.
func (c *Call) Replace(file string, content bash.Stream, appending bool) {
	if !c.Away && path.Ext(file) != "" && c.isSettings(c.real(file)) {
		c.replaceSettings(file, content, appending)
		return
	}
	if !appending && holdsData(file) && len(c.listedFiles()) > 0 {
		c.alterListed(c.real(file), policy.Destroy, false)
	}
	if c.on.written[file] == nil || content == nil { // the first write has been looked at
		c.Alter(file, content == nil)
	}
	c.on.store(file, content, appending)
}
