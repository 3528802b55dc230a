package bash

import (
	"slices"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// boundExpansion gives the word with a hole for each part that would explode or fail.
func (w *words) boundExpansion(word *syntax.Word) *syntax.Word {
	if word == nil {
		return nil
	}
	return &syntax.Word{Parts: w.boundParts(word.Parts)}
}

func (w *words) boundParts(parts []syntax.WordPart) []syntax.WordPart {
	parts = slices.Clone(parts)
	for i, part := range parts {
		switch part := part.(type) {
		case *syntax.DblQuoted:
			parts[i] = &syntax.DblQuoted{Parts: w.boundParts(part.Parts)}
		case *syntax.ArithmExp:
			if part.Right.Offset()-part.Left.Offset() > maxPartBytes {
				parts[i] = &syntax.Lit{Value: Hole}
			}
		case *syntax.ParamExp:
			parts[i] = w.boundParam(*part)
		}
	}
	return parts
}

func (w *words) boundParam(param syntax.ParamExp) syntax.WordPart {
	if param.Param == nil || !param.Short && param.Rbrace.Offset()-param.Dollar.Offset() > maxPartBytes {
		return &syntax.Lit{Value: Hole}
	}
	if part, isOne := w.harmlessPart(&param); isOne {
		return &syntax.Lit{Value: part}
	}
	if param.Index != nil && w.state.vars[param.Param.Value].Kind == expand.Associative {
		param.Index = w.key(param.Index)
	}
	switch {
	case param.Repl != nil:
		with := w.literal(param.Repl.With)
		if len(w.Get(param.Param.Value).String())*len(with) > maxValueBytes {
			return &syntax.Lit{Value: Hole}
		}
		param.Repl = &syntax.Replace{All: param.Repl.All, Orig: w.boundExpansion(param.Repl.Orig),
			With: &syntax.Word{Parts: []syntax.WordPart{&syntax.SglQuoted{Value: with}}}}
	case param.Exp == nil:
	case param.Exp.Op == syntax.ErrorUnset || param.Exp.Op == syntax.ErrorUnsetOrNull:
		param.Exp = nil
		if !w.Get(param.Param.Value).Set {
			return &syntax.Lit{Value: Hole} // the script insists on it, so the agent's shell may well have it
		}
	default:
		if param.Exp.Op == syntax.DefaultUnset || param.Exp.Op == syntax.DefaultUnsetOrNull ||
			param.Exp.Op == syntax.AssignUnset || param.Exp.Op == syntax.AssignUnsetOrNull {
			w.probed = append(w.probed, param.Param.Value)
		}
		param.Exp = &syntax.Expansion{Op: param.Exp.Op, Word: w.boundExpansion(param.Exp.Word)}
	}
	return &param
}
