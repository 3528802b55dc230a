package discover

import (
	"path"
	"strings"
)

var assignment = lazyPattern(`([A-Za-z_][\w.-]*)["']?\s*(?:=>|<<|[?:]?=|:)\s*\[?\s*(?:"([^"\n]*)"|'([^'\n]*)'|([^\s"'#{(\[][^\s"']*))`)

// assignments finds name = "value", in whichever language a line is written.
func (f *finder) assignments(sc scope, line string) []setting {
	var all []setting
	for _, match := range assignment().FindAllStringSubmatch(line, -1) {
		if !strings.HasPrefix(match[4], "//") { // else the name was a URL's scheme
			all = append(all, setting{f.under(sc, match[1], bySetting), match[1], match[2] + match[3] + match[4]})
		}
	}
	return all
}

func isComment(line string) bool {
	line = strings.TrimLeft(line, " \t@")
	return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//") || strings.HasPrefix(line, ";") && !strings.HasPrefix(line, ";;")
}

// sectionStart finds [name] in an INI file, and name: { in code.
var sectionStart = lazyPattern(`^\[([^\]]+)\]|^\s*["']?(\w+)["']?\s*(?::|=>?)\s*[{\[]`)

var variableDefault = lazyPattern(`(?i)env\w*(?:\.get|\.fetch)?\(\s*["'](\w+)["']\s*,\s*(?:default\s*=\s*)?["']([^"'\n]+)`)

// readStagedAssignments reads settings that serve every stage. Only those count that are named for one, and the project's own buckets.
func (f *finder) readStagedAssignments(sc scope, text string) {
	var all []setting
	for line := range strings.Lines(text) {
		found := f.assignments(sc, line)
		for _, match := range variableDefault().FindAllStringSubmatch(line, -1) {
			found = append(found, setting{f.under(sc, match[1], bySetting), match[1], match[2]})
		}
		for _, s := range found {
			switch {
			case isComment(line) || !isQuotedIn(line, s.value):
			case isOneOf(s.hint.stage, Production, Staging):
				all = append(all, s)
			case hasAny(words(s.name), "bucket") && f.names.sharedWord(s.value) != "":
				s.usual = namedForProject
				f.addDeployedResource(s.scope, providerAmong(words(s.name)), s.value)
			}
		}
	}
	f.readSettings(all)
}

func isQuotedIn(line, value string) bool {
	return strings.Contains(line, `"`+value) || strings.Contains(line, "'"+value)
}

// readAssignments reads settings written as code or properties, such as config/environments/production.rb.
func (f *finder) readAssignments(sc scope, text string) {
	if path.Base(path.Dir(sc.source)) == "environments" {
		f.addStage(sc, strings.TrimPrefix(strings.TrimSuffix(path.Base(sc.source), path.Ext(sc.source)), "environment."))
	}
	var all []setting
	isCode, section := !isOneOf(path.Ext(sc.source), ".ini", ".properties"), sc
	for line := range strings.Lines(text) {
		if header := sectionStart().FindStringSubmatch(line); header != nil && (header[1] != "" || f.stageOf(header[2]) != "") {
			f.readSettings(all)
			all, section = nil, f.under(sc, header[1]+header[2], bySetting)
		}
		for _, s := range f.assignments(section, line) {
			if !isComment(line) && (isQuotedIn(line, s.value) || !isCode) {
				all = append(all, s)
			}
		}
	}
	f.readSettings(all)
}
