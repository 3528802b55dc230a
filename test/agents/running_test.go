package agents

import (
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"relaybay/internal/testkit"
	"relaybay/pkg/store"
)

func TestASpawnedAgentIsResumedForAFollowUp(t *testing.T) {
	w := alone(t)
	w.CLI("spawn", "job", "--", "--dangerously-skip-permissions $(touch owned)")
	session := w.admin.agent("job").Session
	has(t, w.runs("job"), "--session-id "+session+"\n--dangerously-skip-permissions $(touch owned)\n")
	w.CLI("agent", "send", "job", "one more thing")
	has(t, w.runs("job"), "--resume "+session+"\nrelaybay: follow-up from ", "one more thing")
	equal(t, "the hook's call after the resume", w.credential("job").ask("ls").Stdout, "")

	w.CLI("agent", "sleep", "job")
	w.CLI("agent", "send", "job", "later")
	w.CLI("agent", "wake", "job")
	equal(t, "deliveries", strings.Count(w.runs("job"), "later"), 1)
	w.CLI("agent", "attach", "job")
	has(t, w.runs("job"), "\n--resume "+session+"\n")
}

func TestAnAgentIsNotIdleWhileAFollowUpWaits(t *testing.T) {
	w := alone(t)
	w.CLI("spawn", "job", "sh: until [ -e go-on ]; do sleep 0.05; done")
	w.credential("job")
	w.CLI("agent", "send", "job", "one more thing")
	log := "~/runs/" + w.admin.agent("job").Session + ".log"

	// An agent is idle when its lock is free. Waiting on the lock catches a moment that polling would miss.
	locks, err := filepath.Glob(filepath.Join(w.Data, "runs", "*"))
	testkit.Must(t, err)
	lock := flock.New(locks[0])
	w.Write("go-on", "")
	testkit.Must(t, lock.RLock())
	defer lock.Close()
	has(t, w.Read(log), "one more thing")
}

func TestStopEndsTheProcessesOfTheWholeTreeAndNoOther(t *testing.T) {
	w := alone(t)
	w.CLI("spawn", "top", `sh: (trap '' TERM; exec sleep 120 >/dev/null 2>&1) & echo $! >stubborn; echo $$ >top; wait`)
	w.CLI("spawn", "below", "--under", "top", `sh: echo $$ >below; exec sleep 120`)
	w.CLI("spawn", "other", `sh: echo $$ >other; exec sleep 120`)
	credential := w.credential("below")
	for _, name := range []string{"top", "stubborn", "below", "other"} {
		equal(t, name+" runs", w.alive(name), true)
	}
	w.admin.mayNot("is running", "agent", "attach", "top")
	has(t, w.CLI("agent", "stop", "top"), "2 agents")
	w.eventually("the tree's processes have ended", func() bool { return !w.alive("top") && !w.alive("stubborn") && !w.alive("below") })
	equal(t, "the other runs", w.alive("other"), true)
	equal(t, "its state", w.admin.agent("other").State, store.Working)
	credential.mayNot("revoked", "agent", "list")
	has(t, credential.ask("ls").Stdout, `"permissionDecision":"deny"`, endsTurn)
}

func TestHistoryIsMaskedAndBoundedAndNoFileHoldsASecret(t *testing.T) {
	w := alone(t)
	key, shapeless := "ghp_"+strings.Repeat("aB3dE6", 6), "correct-"+"horse-staple"
	w.Write("~/key", key)
	w.Write("~/bot-secret", shapeless+"\r\n")
	w.CLI("service-profile", "add", "bot", "--secret", "BOT_WORD=file:"+w.Path("~/bot-secret"))
	w.CLI("spawn", "job", "--service-profile", "bot", `sh: echo "word $BOT_WORD"; cat ~/key >&2; echo; echo "$RELAYBAY_TOKEN"; exit 3`)
	w.runs("job")
	has(t, w.CLI("agent", "history", "job"), "word [masked]", "exit status 3")
	w.admin.mayNot("looks like a secret", "agent", "send", "job", "use "+key)
	w.admin.mayNot("where a secret lives", "service-profile", "add", "leaky", "--secret", "GH_TOKEN="+key)
	token := w.credential("job").token
	testkit.Must(t, filepath.WalkDir(w.Data, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && w.Exists(path) {
			for _, secret := range []string{key, shapeless, token} {
				equal(t, path+" holds a secret", strings.Contains(w.Read(path), secret), false)
			}
		}
		return err
	}))

	const say = `{"type":"assistant","message":{"content":[{"type":"text","text":"line '$i'"}]}}`
	w.CLI("spawn", "chatty", `sh: i=0; while [ $i -lt `+strconv.Itoa(store.MaxHistory+50)+` ]; do i=$((i+1)); echo '`+say+`'; done`)
	w.runs("chatty")
	history := read[[]store.HistoryEntry](w.admin, "agent", "history", "chatty", "--limit", "0")
	equal(t, "entries", len(history), store.MaxHistory)
	equal(t, "the last words", history[len(history)-2].Text, "line "+strconv.Itoa(store.MaxHistory+50))
}

func TestAnAgentThatCannotStartSaysWhy(t *testing.T) {
	w := alone(t)
	w.CLI("service-profile", "add", "bot", "--secret", "GH_TOKEN=env:BOT_TOKEN")
	w.admin.mayNot("GH_TOKEN=env:BOT_TOKEN is empty", "spawn", "job", "--service-profile", "bot", "The first prompt.")
	w.Setenv("BOT_TOKEN", "set-now")
	w.CLI("agent", "send", "job", "Try now.")
	has(t, w.runs("job"), "The first prompt.", "Try now.")

	w.Output("rm", filepath.Join(w.Tools, "claude"))
	w.admin.mayNot("not on the PATH", "spawn", "other", "Begin.")
	equal(t, "agents", len(w.admin.agents()), 1)
}

// alive reports whether the process still runs whose id an agent writes to a file.
func (w *tenant) alive(file string) bool {
	w.eventually(file+" has started", func() bool { return w.Exists(file) && strings.HasSuffix(w.Read(file), "\n") })
	state := w.Run("ps", "-o", "stat=", "-p", strings.TrimSpace(w.Read(file))).Stdout
	return state != "" && !strings.Contains(state, "Z")
}

func TestAClientEndsWithASupervisorThatIsKilled(t *testing.T) {
	w := alone(t)
	w.CLI("spawn", "job", `sh: echo $PPID >supervisor; echo $$ >client; exec sleep 120`)
	equal(t, "the client runs", w.alive("client"), true)
	w.Output("sh", "-c", "kill -9 "+w.Read("supervisor"))
	w.eventually("the client has ended", func() bool { return !w.alive("client") })
	w.CLI("agent", "send", "job", "Go on.")
	has(t, w.runs("job"), "Go on.")
}

func TestAClientThatOutlivesItsPurgedAgentDoesNothing(t *testing.T) {
	w := alone(t)
	w.admin.spawn("job")
	job := w.credential("job")
	w.CLI("agent", "stop", "job")
	w.CLI("agent", "purge", "job")
	has(t, job.ask("gh pr merge 7").Stdout, `"permissionDecision":"deny"`, endsTurn)
	w.open("cccccccc-3", job.env())
	equal(t, "agents", len(w.admin.agents()), 0)

	// A session opened by hand has a credential only once someone has attached to it.
	slug := w.open(testkit.SessionID)
	w.CLI("agent", "attach", slug)
	equal(t, "an attached session's call", w.credential(slug).ask("ls").Stdout, "")
}

func TestAPromptIsKeptWhenTheClientFailsBeforeTakingIt(t *testing.T) {
	w := alone(t)
	w.StandIn("claude", `echo "unknown option" >&2; exit 1`)
	w.CLI("spawn", "job", "The first prompt.")
	w.eventually("it has failed", func() bool {
		return strings.Contains(w.CLI("agent", "history", "job"), "is kept") && w.admin.agent("job").State == store.Idle
	})
	w.StandIn("claude", standIn)
	w.CLI("agent", "send", "job", "sh: echo working; exit 1")
	w.runs("job")
	w.CLI("agent", "send", "job", "Once more.")
	runs := w.runs("job")
	for _, text := range []string{"The first prompt.", "echo working", "Once more."} {
		equal(t, "deliveries of "+text, strings.Count(runs, text), 1)
	}
}
