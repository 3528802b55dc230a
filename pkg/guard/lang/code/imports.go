package code

import (
	"strings"

	"relaybay/pkg/guard/lang/scan"
)

// importStatement reads an import of Python or JavaScript, or PHP's use.
func (r *reader) importStatement() bool {
	switch word := r.peek(0); {
	case r.language == Python && word.Is("import"):
		for r.at++; r.at < r.end; r.at++ {
			module := r.dottedName()
			v := r.load(module, false)
			if top, _, _ := strings.Cut(module, "."); r.accept("as") {
				r.values[r.dottedName()] = v
			} else {
				r.values[top] = value{path: top, family: familyOf(top), isImported: true}
			}
			if !r.peek(0).Is(",") {
				break
			}
		}
	case r.language == Python && word.Is("from") && (word.StartsLine || r.peek(-1).Is(";") || r.peek(-1).Is(":")):
		r.at++
		r.fromImport(r.dottedName())
	case r.language == JavaScript && (word.Is("import") && !r.peek(1).Is("(") && !r.peek(1).Is(".") ||
		word.Is("export") && (r.peek(1).Is("*") || r.tokens.At(r.tokens.Skip(r.at+1)).Is("from"))):
		r.moduleImport()
	case r.language == PHP && word.Is("use") && r.peek(1).Kind == scan.Name:
		v := r.load(r.peek(1).Text, false)
		r.values[v.name()] = v
		r.at += 2
	default:
		return false
	}
	return true
}

func (r *reader) dottedName() string {
	var name strings.Builder
	for wantsName := true; r.peek(0).Is(".") || wantsName && r.peek(0).Kind == scan.Name && !r.peek(0).Is("import"); r.at++ {
		wantsName = r.peek(0).Is(".")
		name.WriteString(r.peek(0).Text)
	}
	return name.String()
}

func (r *reader) fromImport(module string) {
	r.accept("import")
	r.accept("(")
	for more := true; more; more = r.accept(",") && !r.peek(0).Is(")") {
		name := r.dottedName()
		from := module
		if full := module + "." + name; familyOf(full) != familyOf(module) || strings.Trim(module, ".") == "" {
			from = strings.Replace(full, "..", ".", 1)
		}
		v := r.load(from, false)
		v.path = module + "." + name
		if r.accept("as") {
			name = r.dottedName()
		}
		r.values[name] = v
	}
}

func (r *reader) moduleImport() {
	first := r.at + 1
	for r.at++; r.at < r.end && r.peek(0).Kind != scan.String && !r.peek(0).Is(";"); {
		r.at++
	}
	if r.peek(0).Kind != scan.String || r.tokens[first].Is("type") {
		return
	}
	module := r.load(r.peek(0).Text, false)
	inBraces := false
	for i := first; i < r.at-1; i++ {
		switch token := r.tokens[i]; {
		case token.Kind != scan.Name || token.Is("as"):
			inBraces = token.Is("{") || inBraces && !token.Is("}")
		case !inBraces:
			r.values[token.Text] = module
		case r.tokens[i-1].Is("as"):
			r.values[token.Text] = r.member(module, r.tokens[i-2].Text)
		default:
			r.values[token.Text] = r.member(module, token.Text)
		}
	}
	r.at++
}
