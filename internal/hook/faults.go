package hook

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"relaybay/internal/client"
	"relaybay/pkg/guard/tamper"
	"relaybay/pkg/spool"
)

// tellOfNoStore says that the hook has no map at all: at the first call after the store has gone. A starting session's status says it.
func (r *request) tellOfNoStore() {
	switch {
	case r.Kind == client.SessionStart:
		r.firstNoticeOfSession()
		return
	case r.Kind != client.BeforeCall, !r.installed(), !r.firstNoticeOfSession():
		return
	}
	r.tellPerson("relaybay: the hook is installed but finds no store in " + string(r.home) + ", so no project is guarded. " +
		"Run `relaybay init` in a project or `relaybay restore FILE`, or check RELAYBAY_HOME.")
}

// installed reports whether the person's own settings name the hook.
func (r *request) installed() bool {
	return slices.ContainsFunc(tamper.Clients{r.protocol.Protected()}.UserSettings(os.LookupEnv), func(file string) bool {
		text, _ := os.ReadFile(file) // a missing file names nothing
		return tamper.HoldsHook(string(text))
	})
}

// firstNoticeOfSession keeps its mark among the system's temporary files, since there is no home to keep it in.
func (r *request) firstNoticeOfSession() bool {
	mark := filepath.Join(os.TempDir(), "relaybay-told-"+digest(string(r.home), r.Session))
	file, err := os.OpenFile(mark, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		_ = file.Close() // nothing was written
	}
	return !errors.Is(err, fs.ErrExist)
}

// tellOfLostEvents marks the gap, and takes back what the reply says of a request in the Inbox.
func (r *request) tellOfLostEvents(cause error) {
	if _, err := os.Stat(string(r.home)); errors.Is(err, fs.ErrNotExist) {
		return // tellOfNoStore has said all there is to say
	}
	_ = spool.MarkGap(r.home, r.now) // the person is told either way
	why := fmt.Sprintf("(%v). If the disk is full, free some space.", cause)
	if r.beforeFiling == nil {
		r.tellPerson("relaybay: the guard still holds, but this is missing from the journal, which cannot be written " + why)
		return
	}
	r.reply.Reason, r.reply.ToPerson = r.beforeFiling.Reason, r.beforeFiling.ToPerson
	r.reply.Reason += " It needs a person's approval, but no request could be filed " + why + " Tell the person, and try again after that."
	r.tellPerson("relaybay: a call needs approval, but its request and its record in the journal could not be written " + why)
}
