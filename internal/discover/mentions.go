package discover

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"relaybay/pkg/textfile"
)

// noteMentions ties what is outside the project to it, where a file names it.
func (f *finder) noteMentions(source, text string) {
	isBreak := func(r rune) bool { return r <= ' ' || strings.ContainsRune("\"'`=:/@,;()[]{}<>|", r) }
	afterCue := false
	f.uses[sortKubectl] = f.uses[sortKubectl] || strings.Contains(text, "kubectl ") || strings.Contains(text, "@pulumi/kubernetes")
	f.hasAWSClient = f.hasAWSClient || strings.Contains(text, "AWS_") || strings.Contains(text, "aws-sdk") || strings.Contains(text, "boto3")
	for word := range strings.FieldsFuncSeq(text, isBreak) {
		token := strings.Trim(word, ".-$")
		isCompound := strings.ContainsAny(token, "-_.")
		// A plain word such as vault may be prose, unless it stands where a machine or an account does.
		if isCompound || afterCue && isDistinctive(token) {
			for _, s := range f.homeNames[token] {
				s.tie = cmp.Or(s.tie, "named in "+source)
			}
			delete(f.homeNames, token)
		}
		if isCompound {
			f.noteMachine(source, token)
			f.noteShellVariable(token)
		}
		afterCue = isOneOf(word, "ssh", "host", "HOST", "--profile", "AWS_PROFILE", "--context", "--kube-context", "use-context", "--project") ||
			afterCue && word[0] == '-'
	}
}

// maxSearchedBytes bounds what is read only for the names that it may mention.
const maxSearchedBytes = 32 << 20

// searchMentions looks through the project's other code and docs for the names in the user's settings that nothing has tied to it yet.
func (f *finder) searchMentions() {
	budget := maxSearchedBytes
	for _, name := range f.unread {
		if budget < 0 || len(f.homeNames)+len(f.sshPatterns) == 0 {
			return
		}
		if !isOneOf(path.Ext(name), ".md", ".mdx", ".rst", ".txt", ".py", ".rb", ".js", ".mjs", ".ts", ".go", ".php", ".json", ".conf", ".kts", ".exs") ||
			hasAny(words(path.Base(name)), "lock", "test", "spec") {
			continue
		}
		text, _ := textfile.Read(filepath.Join(f.Root, name), maxFileSize/8)
		budget -= len(text) + 1<<10
		holds := func(known string) bool {
			known = strings.Trim(known, "*?")
			return len(known) > 2 && strings.Contains(text, known)
		}
		if slices.ContainsFunc(slices.AppendSeq(slices.Clone(f.sshPatterns), maps.Keys(f.homeNames)), holds) {
			f.noteMentions(name, text)
		}
	}
}
