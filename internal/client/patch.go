package client

import (
	"strings"

	"relaybay/pkg/guard"
)

// parsePatch reads the format in which OpenAI's models change files, whichever client they run in:
//
//	*** Begin Patch
//	*** Update File: settings.json
//	@@
//	 a line of context
//	-an old line
//	+a new line
//	*** End Patch
func parsePatch(patch string) []guard.FileChange {
	var p patchReader
	for line := range strings.Lines(patch) {
		p.read(strings.TrimRight(line, "\r\n"))
	}
	p.endHunk()
	return p.changes
}

type patchReader struct {
	changes []guard.FileChange
	// updating says that the last change is made of hunks, and the rest hold the hunk being read.
	updating      bool
	before, after strings.Builder
}

func (p *patchReader) read(line string) {
	header := line
	if !p.updating { // inside a hunk a leading space marks context
		header = strings.TrimSpace(line)
	}
	if header, isHeader := strings.CutPrefix(header, "*** "); isHeader {
		p.endHunk()
		verb, path, _ := strings.Cut(header, ":")
		p.begin(verb, strings.TrimSpace(path))
		return
	}
	switch {
	case strings.HasPrefix(line, "@@"):
		p.endHunk()
	case strings.HasPrefix(line, "+"):
		p.after.WriteString(line[1:] + "\n")
	case strings.HasPrefix(line, "-"):
		p.before.WriteString(line[1:] + "\n")
	case p.updating:
		context := strings.TrimPrefix(line, " ") + "\n"
		p.before.WriteString(context)
		p.after.WriteString(context)
	}
}

func (p *patchReader) begin(verb, path string) {
	switch verb {
	case "Add File", "Delete File", "Update File":
		p.changes = append(p.changes, guard.FileChange{Path: path, Remove: verb == "Delete File"})
		p.updating = verb == "Update File"
		if p.updating {
			p.changes[len(p.changes)-1].Edits = []guard.Edit{{}} // so that one with no hunk does not read as emptied
		}
	case "Move to":
		if p.updating {
			p.changes[len(p.changes)-1].MoveTo = path
		}
	case "End Patch":
		p.updating = false
	}
}

func (p *patchReader) endHunk() {
	before, after := p.before.String(), p.after.String()
	p.before.Reset()
	p.after.Reset()
	if len(p.changes) == 0 || before+after == "" {
		return
	}
	change := &p.changes[len(p.changes)-1]
	if !p.updating {
		change.Content += after
		return
	}
	if before != "" && after != "" { // the file's last line may have no line break
		before, after = strings.TrimSuffix(before, "\n"), strings.TrimSuffix(after, "\n")
	}
	change.Edits = append(change.Edits, guard.Edit{Old: before, New: after})
}
