package cli

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"relaybay/internal/discover"
)

// maxOffersShown keeps a long ssh config from burying the guess. The form lists every offer.
const maxOffersShown = 12

func (a *app) printGuess(m *discover.Map) {
	a.printf("The environments of %v seem to be:\n", bold.on(m.Slug))
	for _, env := range m.Project().Environments {
		a.printf("\n%v (%v)\n", bold.on(env.Name), kindStyle(env.Kind))
		a.printGuesses(placesOnly(m.In(env.Name)))
		if len(env.Stages) > 0 {
			a.printf("  %-8s  %s\n", "stages", strings.Join(env.Stages, ", "))
		}
	}
	if offers := offersOf(m); len(offers) > 0 {
		a.printf("\n%v\n", bold.on("Also found, and left out unless you add them"))
		a.printGuesses(offers[:min(len(offers), maxOffersShown)])
		if more := len(offers) - maxOffersShown; more > 0 {
			a.printf("  and %d more\n", more)
		}
	}
	a.printf("\n")
	for _, skipped := range m.Skipped {
		a.warnf("%s", skipped)
	}
	if !m.FoundLive() {
		a.printf("%v Until you add a host, context or database, only calls that select the production stage are caught.\n\n",
			yellow.on("Nothing live was found."))
	}
}

func placesOnly(guesses []*discover.Guess) []*discover.Guess {
	return slices.DeleteFunc(guesses, func(g *discover.Guess) bool { return g.Kind == "stages" })
}

// offersOf lists what is left out, with what looks live first.
func offersOf(m *discover.Map) []*discover.Guess {
	var live, rest []*discover.Guess
	for _, guess := range placesOnly(m.In("")) {
		if guess.Suggested == discover.Production {
			live = append(live, guess)
		} else {
			rest = append(rest, guess)
		}
	}
	return append(live, rest...)
}

func (a *app) printGuesses(guesses []*discover.Guess) {
	width := 0
	for _, guess := range guesses {
		width = max(width, min(len(guess.Title), 34))
	}
	for _, guess := range guesses {
		line, why := fmt.Sprintf("  %-8s  %-*s  ", guess.Kind, width, guess.Title), evidence(guess)
		if len(line)+len(why) > a.columns() {
			a.printf("%s\n", strings.TrimRight(line, " "))
			line = strings.Repeat(" ", 14)
		}
		a.printf("%s%v\n", line, dim.on(why))
	}
}

// columns gives the terminal's width. Output that goes elsewhere is never folded.
func (a *app) columns() int {
	if file, ok := a.out.(*os.File); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			return width
		}
	}
	return math.MaxInt
}

// evidence says where a guess comes from, and why it is where it is, unless its own name shows that.
func evidence(g *discover.Guess) string {
	text := strings.Join(g.Sources[:min(len(g.Sources), 2)], ", ")
	if more := len(g.Sources) - 2; more > 0 {
		text += fmt.Sprintf(" and %d more", more)
	}
	switch {
	case g.Environment == "" && g.Suggested != "":
		text += "; looks like " + g.Suggested
	case g.Why != "" && !strings.Contains(g.Title, g.Why[strings.IndexByte(g.Why, ' ')+1:]): // as in "named acme-prod"
		text += "; " + g.Why
	}
	if g.Untied {
		text += "; nothing ties it to this project"
	}
	return text
}
