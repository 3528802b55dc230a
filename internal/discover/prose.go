package discover

import (
	"slices"
	"strings"
)

// readProse reads a README or a page of docs. Prose is full of examples, so only two things count: a table or list that
// says where each stage is, and a command whose target shares the project's name.
func (f *finder) readProse(sc scope, text string) {
	sc = scope{source: sc.source, platform: platformIn(text), inProse: true}
	var header []string
	var commands strings.Builder
	fenced := false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(line, "```"):
			fenced = !fenced
		case fenced:
			commands.WriteString(strings.TrimPrefix(line, "$ ") + "\n")
		case strings.HasPrefix(line, "|") && header == nil:
			header = cells(line)
		case strings.HasPrefix(line, "|"):
			f.readStageRow(sc, header, cells(line))
		default:
			header = nil
			f.readDeployingBranch(sc, line)
			if label, value, found := strings.Cut(strings.TrimLeft(line, "-*+ "), ":"); found {
				f.readStageRow(sc, []string{"", "url"}, cells(label+"|"+value))
			}
			for _, code := range inlineCode().FindAllStringSubmatch(line, -1) {
				commands.WriteString(code[1] + "\n")
			}
		}
	}
	for command := range strings.Lines(strings.ReplaceAll(commands.String(), "\\\n", " ")) {
		if strings.Contains(command, " ") && (f.names.sharedWord(command) != "" || strings.HasPrefix(command, "ssh ") && loginByAddress().MatchString(command)) {
			f.readShell(sc, shellText{text: command, dir: f.Root})
		}
	}
}

var (
	inlineCode     = lazyPattern("`([^`]+)`")
	loginByAddress = lazyPattern(`@\d+\.\d+\.`)
)

func cells(row string) []string {
	all := strings.Split(strings.Trim(row, "|"), "|")
	for i := range all {
		all[i] = strings.Trim(all[i], " `*_<>")
	}
	return all
}

// readStageRow reads a row such as "Production | main | https://shop.example | shop-production".
func (f *finder) readStageRow(sc scope, header, row []string) {
	label := slices.DeleteFunc(words(row[0]), func(word string) bool { return isOneOf(word, "site", "url", "environment", "app") })
	if len(label) != 1 || stageOfWord(label[0]) == "" {
		return
	}
	sc = f.under(sc, label[0], byName)
	for i, cell := range row[1:min(len(row), len(header))] {
		column := header[i+1]
		if url := urlInText().FindString(cell); url != "" {
			// A link with a path leads to the stage's logs or dashboard.
			if site := parseAddress(strings.TrimRight(url, ").,>")); f.names.owns(site.host) && site.Database == "" {
				f.addSite(sc, "https://"+site.host)
			}
		} else if hasAny(words(column), "branch") {
			f.addBranch(sc, f.origin(), cell)
		} else if platform := platformIn(column); platform != "" {
			f.addCloud(sc, platform, cell)
		} else if hasAny(words(column), "app") {
			f.addCloud(sc, sc.platform, cell)
		}
	}
}
