package policy

import (
	"slices"
	"strings"
	"unicode"
)

// LooksLive reports whether a name holds the whole word prod, prd, production or live, and no word that says otherwise.
func LooksLive(name string) bool {
	// In login.live.com and demo.example.live the word is only the domain.
	own := strings.TrimSuffix(strings.TrimSuffix(name, "live.com"), ".live")
	return slices.ContainsFunc(nameWords(own), isLiveWord) && !LooksNotLive(name)
}

// LooksNotLive reports whether a name says that it is some other place than live, as non-prod and prod-test do.
func LooksNotLive(name string) bool {
	words := nameWords(name)
	for i, word := range words {
		switch word {
		case "nonprod", "nonprd", "preprod", "preprd", "nonproduction", "preproduction", "staging", "stage", "stg", "test", "testing",
			"dev", "develop", "development", "qa", "uat", "sandbox", "preview", "review", "pr", "local", "mock", "fake",
			"recette", "homolog", "homologacao", "acceptance", "pentest", "pprd", "pprod", "qualif", "hml":
			// In shop-prod.fly.dev and db.prod.local the last word is only the domain.
			if isDomain := i == len(words)-1 && strings.HasSuffix(strings.ToLower(name), "."+word); !isDomain || word == "test" {
				return true
			}
		case "non", "not", "no", "pre":
			if i+1 < len(words) && isLiveWord(words[i+1]) {
				return true
			}
		}
	}
	return false
}

// HintsAtOtherStage reports whether a name has such a word run together with its last one, as shopassetsdev has, or a word
// such as beta. That is enough to drop a presumption, and too little to cancel a name like live.
func HintsAtOtherStage(name string) bool {
	isEarly := func(word string) bool { return word == "beta" || word == "alpha" || word == "demo" }
	return slices.ContainsFunc(nameWords(name), isEarly) || slices.ContainsFunc([]string{"dev", "staging", "stg", "uat", "sandbox"}, func(ending string) bool {
		before, has := strings.CutSuffix(strings.ToLower(name), ending)
		return has && !strings.HasSuffix(before, ".")
	})
}

// HoldsProd reports whether a name has prod run together with other words, as shopprodassets has. Some names allow no punctuation.
func HoldsProd(name string) bool {
	before, after, has := strings.Cut(strings.ToLower(name), "prod")
	isOtherWord := strings.HasPrefix(after, "u") && !strings.HasPrefix(after, "uction") || strings.HasPrefix(after, "ig") ||
		strings.HasSuffix(before, "non") || strings.HasSuffix(before, "pre") || strings.HasPrefix(after, "uction") && strings.HasSuffix(before, "re")
	return has && !isOtherWord && !LooksNotLive(name) && !HintsAtOtherStage(name)
}

func isLiveWord(word string) bool {
	return word == "prod" || word == "prd" || word == "production" || word == "live"
}

// nameWords gives the runs of letters in a name, in lower case, so that prod01 and ShopProd both hold prod.
func nameWords(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if !unicode.IsLetter(r) || unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		if unicode.IsLetter(r) {
			spaced.WriteRune(unicode.ToLower(r))
		}
		previous = r
	}
	return strings.Fields(spaced.String())
}

// DecideUnmapped gives the verdict for a target that is on no map and is named like live. It has no level,
// and only its name speaks against it, so a change is asked about in every mode but off.
func (l Layers) DecideUnmapped(effect Effect) Decision {
	d := Decision{Mode: l.Mode()}
	if effect > Read && d.Mode.Value != ModeOff && l.PresumeLive().Value {
		d.Verdict, d.SecondPerson = Ask, l.NeedsSecondPerson(Live)
	}
	return d
}
