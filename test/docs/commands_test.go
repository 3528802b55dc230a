package docs_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"relaybay/internal/testkit"
	"relaybay/pkg/shellword"
)

// sayYes answers for the reader where a command would ask at the terminal.
const sayYes = `relaybay() {
	case $1 in
	init | apply | join | unlock | project) command relaybay "$@" --yes ;;
	*) command relaybay "$@" ;;
	esac
}
`

// terminal is a reader's shell. It stays in the folder where the last command has left it.
type terminal struct {
	*testkit.Sandbox
	dir string
}

func newTerminal(t *testing.T) *terminal {
	s := testkit.New(t)
	return &terminal{s, s.Project}
}

// newShop has the project that the README and the page on wrong verdicts speak of, with .env left pointing at live.
func newShop(t *testing.T) *terminal {
	shop := newTerminal(t)
	shop.GitInit(".", "git@git.shop.example:shop/shop.git")
	shop.Write("package.json", `{"scripts": {"db:reset": "prisma migrate reset --force", "lint": "eslint ."}}`)
	shop.Write(".env", "DATABASE_URL=postgres://app@db.prod.shop.example/shop\n")
	shop.Write(".env.staging", "DATABASE_URL=postgres://app@db.staging.shop.example/shop\n")
	return shop
}

// run runs commands that must all succeed, and gives what they print.
func (term *terminal) run(commands string) string {
	term.T.Helper()
	shell := term.Command("sh", "-ec", sayYes+commands+"\npwd >\"$HOME/.folder\"")
	shell.Dir = term.dir
	result := testkit.Finish(shell)
	if result.Status != 0 {
		term.T.Fatalf("exit status %d from\n%s\n%s%s", result.Status, commands, result.Stdout, result.Stderr)
	}
	term.dir = strings.TrimSpace(term.Read("~/.folder"))
	return result.Stdout
}

// follow runs the blocks of commands on a page. In a `console` block, each must print what stands below it.
func (term *terminal) follow(markdown string) {
	term.T.Helper()
	for _, block := range blocksOf(markdown) {
		switch block.language {
		case "sh":
			term.run(block.text)
		case "console":
			for _, exchange := range strings.Split("\n"+block.text, "\n$ ")[1:] {
				command, shown, _ := strings.Cut(exchange, "\n")
				if printed := term.run(command); !matches(printed, shown) {
					term.T.Errorf("%s\nprints:\n%s\nbut the page shows:\n%s", command, printed, shown)
				}
			}
		}
	}
}

// matches allows for lines that a page has wrapped, and for text that it has left out with "…".
func matches(printed, shown string) bool {
	oneLine := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	pattern := strings.ReplaceAll(regexp.QuoteMeta(oneLine(shown)), "…", ".*")
	return regexp.MustCompile("^" + pattern + "$").MatchString(oneLine(printed))
}

func TestTheWalkEndsInAStoppedCall(t *testing.T) {
	t.Parallel()
	reader := newTerminal(t)
	reader.follow(read(t, "docs/first-call.md"))
	if left := reader.CLI("project", "list", "--json"); strings.TrimSpace(left) != "[]" || reader.Exists("~/practice") {
		t.Errorf("the walk does not clear up after itself: %s", left)
	}
}

func TestWrongVerdictsAreMendedAsThePageSays(t *testing.T) {
	t.Parallel()
	reader := newShop(t)
	reader.run("relaybay init")
	reader.follow(read(t, "docs/wrong-verdicts.md"))
	reader.run("relaybay apply --dry-run --exit-code")
}

func TestTheREADMEsCommandsRun(t *testing.T) {
	t.Parallel()
	opening, rest, _ := strings.Cut(read(t, "README.md"), "To install it")
	setup, team, _ := strings.Cut(rest, "## A team")

	reader := newShop(t)
	// Here make only shows that it has each target: test/setup runs `make install`, and test/cli the demo.
	reader.StandIn("make", "PATH="+shellword.Quote(os.Getenv("PATH"))+" exec "+shellword.Quote(testkit.Need(t, "make"))+
		" --dry-run -C "+shellword.Quote(testkit.Root(t))+` "$@"`)
	install, daily, _ := strings.Cut(setup, "## What it does")
	reader.follow(install)
	reader.follow(opening)
	reader.follow(daily)

	// The server takes a free port in place of the README's, and the token is given in place of being typed.
	onServer, onLaptop := blocksOf(team)[0].text, blocksOf(team)[1].text
	prepare, _, serves := strings.Cut(onServer, "relaybay serve ")
	if !serves {
		t.Fatalf("the README starts no server:\n%s", onServer)
	}
	said := strings.Fields(reader.run(prepare))
	admin := *reader.Sandbox
	admin.Setenv("RELAYBAY_HOME", reader.Path("~/relaybay-server"))
	server := admin.Serve()
	reader.Setenv("RELAYBAY_TOKEN", said[len(said)-1])
	t.Cleanup(func() { reader.Run("relaybay", "leave", "--yes", "--force") }) // ends the sync process
	joined := reader.run(strings.ReplaceAll(onLaptop, "http://127.0.0.1:7465", server.URL))
	if !matches(joined, "Joined …relaybay apply --team… Applied shop… MACHINE PERSON … ada …") {
		t.Error(joined)
	}
	if projects := admin.CLI("project", "list"); !strings.Contains(projects, "staging, production") {
		t.Errorf("the server lacks the project:\n%s", projects)
	}
}
