package hook

import (
	"cmp"
	"context"
	"os/exec"
	"strings"

	"relaybay/pkg/home"
)

// tellStatus gives the person the status at the start of a session. `relaybay` works it out,
// since that takes discovery, which every other call would pay for if the hook linked it.
func (r *request) tellStatus() {
	ctx, cancel := context.WithDeadline(context.Background(), r.now.Add(syncPatience))
	defer cancel()
	program, err := home.Sibling("relaybay")
	var said []byte
	if err == nil {
		said, err = exec.CommandContext(ctx, program, "doctor", "--session", r.protocol.Name(), "--folder", cmp.Or(r.Dir, ".")).Output()
	}
	switch {
	case ctx.Err() != nil:
		r.tellPerson("relaybay: there was no time to check that live is covered here. Run `relaybay doctor`.")
	case err != nil:
		r.tellPerson("relaybay: the hook cannot check that live is covered, because " + program + " did not run (" + err.Error() +
			"). Put relaybay's three programs in one folder, then run `relaybay doctor`.")
	default:
		r.tellPerson(strings.TrimSpace(string(said)))
	}
}
