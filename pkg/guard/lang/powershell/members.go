package powershell

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"relaybay/pkg/guard/lang/powershell/syntax"
	"relaybay/pkg/guard/lexicon"
)

func (r *runner) member(n *syntax.Member) value {
	name := strings.ToLower(r.evaluate(n.Name).String())
	if class, isStatic := n.Of.(*syntax.Cast); isStatic && class.Value == nil {
		return r.static(strings.ToLower(class.Type[strings.LastIndexByte(class.Type, '.')+1:])+"::"+name, r.evaluateAll(n.Arguments))
	}
	of := r.evaluate(n.Of)
	if n.IsCall {
		return r.method(of, name, r.evaluateAll(n.Arguments))
	}
	return property(of, name)
}

// property takes a text for the file or folder that it names, since that is all that is kept of one.
func property(of value, name string) value {
	switch field, has := of.field(name); {
	case has:
		return field
	case of.kind == isTable && name == "keys":
		return textsOf(of.keys)
	case of.kind == isTable && name == "values":
		return value{kind: isList, items: of.items}
	case of.kind == isText && lexicon.In("path fullname providerpath", name):
		return of
	case of.kind == isText && name == "name":
		return textOf(path.Base(slashed(of.text)))
	}
	return unknown()
}

func argumentAt(arguments []value, n int) value {
	if n >= len(arguments) {
		return value{}
	}
	return arguments[n]
}

func (r *runner) method(of value, name string, arguments []value) value {
	first, second := argumentAt(arguments, 0), argumentAt(arguments, 1)
	switch {
	case first.kind == isBlock: // ForEach and Where
		return listOf(r.captured(func() { r.each("_", of.list(), first.block) }))
	case of.kind == isBlock && name == "invoke":
		return listOf(r.captured(func() { r.invoke(of.block, call{}) }))
	case of.kind == isTable && name == "getenumerator":
		entries := value{kind: isList}
		for i, key := range of.keys {
			entries.items = append(entries.items, value{}.with("key", textOf(key)).with("name", textOf(key)).with("value", of.items[i]))
		}
		return entries
	case lexicon.In("downloadstring downloaddata downloadfile", name):
		return listOf(linesOf(r.here().Exec("curl", first.String())))
	case lexicon.In("uploadstring uploaddata uploadfile uploadvalues", name):
		return listOf(linesOf(r.here().Exec("curl", "--data-raw", cmp.Or(argumentAt(arguments, 2).String(), second.String()), first.String())))
	}
	return r.textMethod(of, name, first.String(), second.String())
}

func (r *runner) textMethod(of value, name, first, second string) value {
	text, blanks := r.charged(of.String()), first+second
	if blanks == "" {
		blanks = " \t\r\n"
	}
	switch name {
	case "tostring":
		return textOf(text)
	case "tolower":
		return textOf(strings.ToLower(text))
	case "toupper":
		return textOf(strings.ToUpper(text))
	case "trim":
		return textOf(strings.Trim(text, blanks))
	case "trimstart":
		return textOf(strings.TrimLeft(text, blanks))
	case "trimend":
		return textOf(strings.TrimRight(text, blanks))
	case "replace":
		return textOf(r.replaced(text, first, second))
	case "split":
		limit, err := strconv.Atoi(second)
		if err != nil || limit <= 0 {
			limit = maxRounds
		}
		return textsOf(strings.SplitN(text, cmp.Or(first, " "), limit))
	case "startswith":
		if of.isKnown() {
			return truth(strings.HasPrefix(text, first))
		}
	}
	return unknown()
}

// static follows the methods of .NET's classes that set variables, change files or open connections.
func (r *runner) static(name string, arguments []value) value {
	first, second := argumentAt(arguments, 0), argumentAt(arguments, 1)
	switch name {
	case "environment::setenvironmentvariable":
		r.setEnvironment(first.String(), second.String())
		return value{}
	case "environment::getenvironmentvariable":
		return r.getEnvironment(first.String())
	case "path::combine":
		return textOf(path.Join(value{kind: isList, items: arguments}.paths()...))
	case "scriptblock::create":
		return value{kind: isBlock, block: syntax.Parse(r.charged(first.String())).Block}
	case "file::readalltext", "file::readalllines", "file::readlines":
		return listOf(linesOf(r.here().Exec("cat", slashed(first.String()))))
	case "file::writealltext", "file::writealllines", "file::writeallbytes", "file::appendalltext", "file::appendalllines":
		r.write(first.String(), []value{second}, strings.Contains(name, "append"))
	case "file::delete", "directory::delete":
		r.here().Exec("rm", "-r", "--", slashed(first.String()))
	case "file::move", "directory::move":
		r.here().Exec("mv", "--", slashed(first.String()), slashed(second.String()))
	case "file::copy":
		r.here().Exec("cp", "--", slashed(first.String()), slashed(second.String()))
	default:
		if class, makes := strings.CutSuffix(name, "::new"); makes {
			r.construct(class, arguments)
		}
	}
	return unknown()
}

// construct takes a client that is made with an address for a program that cannot be seen into.
func (r *runner) construct(class string, arguments []value) {
	class = strings.ToLower(class)
	if strings.Contains(class, "connection") || strings.Contains(class, "client") || strings.Contains(class, "adapter") {
		r.here().Exec(append([]string{"New-Object"}, listOf(flattened(arguments)).texts()...)...)
	}
}
