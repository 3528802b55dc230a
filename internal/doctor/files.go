package doctor

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"relaybay/pkg/config"
	"relaybay/pkg/policy"
	"relaybay/pkg/shellword"
	"relaybay/pkg/snapshot"
	"relaybay/pkg/textfile"
)

// checkFiles says what in the checkout's relaybay.toml files waits for a person to apply it.
// A notice quotes nothing from such a file, since some clients show it to the agent as well.
func (e *exam) checkFiles() {
	if e.Dir == "" {
		return
	}
	for _, file := range e.snap.ProjectFiles(e.Dir) {
		if !file.AsApplied && (file.Project == "" || e.maySee(file.Project)) {
			e.checkFile(file)
		}
	}
	// The snapshot passes over a file that it cannot read at all.
	path := filepath.Join(e.Folder, config.FileName)
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		if _, err := textfile.Read(path, config.MaxFile); err != nil {
			e.add(config.FileName, Failed, "make it a file that you can read", "%v, so nothing in it holds", err)
		}
	}
}

func (e *exam) checkFile(file *snapshot.ProjectFile) {
	shown := file.Path
	if relative, err := filepath.Rel(e.Dir, file.Path); err == nil {
		shown = relative
	}
	apply := "`" + shellword.Quote("relaybay", "apply", shown) + "`"
	global := e.snap.Layers(nil).Global
	text, err := textfile.Read(file.Path, config.MaxFile)
	var written *policy.Project
	if err == nil {
		written, err = config.ParseProject(shown, text, global)
	}
	if err != nil {
		first, _, _ := strings.Cut(config.ErrorText(err), "\n")
		e.add(config.FileName, Failed, "correct it, then run "+apply, "it cannot be applied, so what it adds as live may go unguarded: %s", first).
			notice = shown + " cannot be applied as it stands, so what it adds as live may go unguarded"
		return
	}
	registered := e.snap.Map(written.Slug)
	switch {
	case registered == nil:
		fix := "run " + apply
		if e.snap.Empty {
			fix += " or `relaybay init`"
		}
		e.addWaiting(file, Failed, shown+" has never been applied", fix)
	case file.Project == "":
		e.addWaiting(file, Failed, shown+" has the slug of another registered project", "give it a slug of its own, then run "+apply)
	default:
		e.compareFile(file, shown, registered, written, snapshot.IsAppliedText(registered, text))
	}
}

func (e *exam) compareFile(file *snapshot.ProjectFile, shown string, registered, written *policy.Project, wasApplied bool) {
	if config.FormatProject(registered) == config.FormatProject(written) {
		return
	}
	words := []string{"relaybay", "apply", shown}
	root, origin, renamed := e.snap.PlaceFor(registered.Slug, filepath.Dir(file.Path))
	if root != registered.Root && (origin == "" || origin != registered.Origin) && !renamed {
		words = append(words, "--move")
	}
	fix := "run `" + shellword.Quote(words...) + "`, which shows the difference first"
	if !wasApplied {
		e.addWaiting(file, Warning, shown+" differs from what is registered, and waits to be applied", fix)
		return
	}
	export := "run `relaybay export --project " + registered.Slug + " > " + shellword.Quote(shown) + "`"
	if len(e.snap.Waiting(file)) > 0 {
		e.addWaiting(file, Failed, "the registered map has changed since "+shown+" was applied", export+" to keep the change, or "+fix)
		return
	}
	e.add(config.FileName, Note, export+", so that others get the change", "the registered map has changed since %s was applied", shown)
}

// addWaiting reports a file that waits. Whatever it adds as live is guarded only in this checkout, which is a failure.
func (e *exam) addWaiting(file *snapshot.ProjectFile, status Status, what, fix string) {
	var names []string
	for _, id := range e.snap.Waiting(file) {
		names = append(names, string(id.Kind)+" "+id.Name)
	}
	if len(names) == 0 {
		e.add(config.FileName, status, fix, "%s", what).notice = what
		return
	}
	what = fmt.Sprintf("%s; until then, what it adds as live is guarded only in this checkout", what)
	e.add(config.FileName, Failed, fix, "%s: %s", what, listed(names)).notice = what
}
