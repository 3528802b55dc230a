package pages

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"relaybay/internal/web/form"
	"relaybay/internal/web/view"
	"relaybay/internal/web/visit"
	"relaybay/pkg/config"
	"relaybay/pkg/guard"
	"relaybay/pkg/store"
)

// tryBox judges a command without running it.
type tryBox struct {
	Form      *form.Form
	Judgement *guard.Judgement
	// Basis changes with any policy or map, which takes an earlier judgement off the open page.
	Basis string
}

func newTryBox(v *visit.Visit, l layer) *tryBox {
	if v.Store.Node == nil {
		return nil
	}
	command := form.Lines("command", "Command", nil).Like("kubectl --context prod delete namespace shop").Needed()
	basis := []byte(config.FormatPolicy(l.All.Global))
	for _, p := range l.Projects {
		for _, env := range p.Environments {
			basis = fmt.Append(basis, p.Version, len(env.Unlocks))
		}
	}
	box := &tryBox{Form: form.New(command), Basis: view.Key(string(basis))}
	if l.Project == nil && len(l.Projects) > 0 {
		choices := choicesOf("", l.Projects, func(p *store.Project) string { return p.Slug })
		box.Form.Add(form.Select("in", "In the folder of", choices[0].Value, append(choices, form.Choice{Label: "no project"})))
	}
	return box
}

func (b *tryBox) judge(v *visit.Visit, l layer) error {
	form.ForgetStored(v.PostForm)
	b.Form.Read(v.PostForm)
	slug, dir := cmp.Or(l.Slug, v.PostFormValue("in")), string(filepath.Separator)
	if i := slices.IndexFunc(l.Projects, func(p *store.Project) bool { return p.Slug == slug }); i >= 0 {
		dir = cmp.Or(checkoutOf(l.Projects[i]), dir)
	}
	command := b.Form.Field("command")
	judgement, err := v.Store.Check(v.Context(), dir, command.Value)
	command.Value, b.Judgement = v.Scanner(slug).Command(command.Value).String(), &judgement
	return err
}
