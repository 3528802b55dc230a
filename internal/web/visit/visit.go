// Package visit is what a page's handler works with: one request of a signed-in account, the store as that
// account may use it, and the few ways to answer. Every refusal of the store's becomes a page here, once.
package visit

import (
	"cmp"
	"crypto/rand"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"relaybay/internal/node"
	"relaybay/internal/web/gate"
	"relaybay/internal/web/view"
	"relaybay/pkg/access"
	"relaybay/pkg/store"
)

// Visit is one request of a signed-in account.
type Visit struct {
	*http.Request
	Writer http.ResponseWriter
	// Store acts as the visitor.
	Store *node.Session
	Login string

	gate    *gate.Gate
	session *gate.Session
	section string
	status  int
	// outcome is set once a posted form has acted.
	outcome *gate.Outcome
}

// Posted reports whether the request is a form being saved.
func (v *Visit) Posted() bool { return v.Method == http.MethodPost }

// IsRefresh reports whether an open page is updating itself, rather than a person asking for it.
func (v *Visit) IsRefresh() bool { return v.Header.Get("Relaybay-Refresh") != "" }

// Number reads a number from the path, or gives -1.
func (v *Visit) Number(name string) int64 {
	number, err := strconv.ParseInt(v.PathValue(name), 10, 64)
	if err != nil {
		return -1
	}
	return number
}

// Field reads a number from the form or query, or gives 0.
func (v *Visit) Field(name string) int64 {
	number, _ := strconv.ParseInt(v.Form.Get(name), 10, 64)
	return number
}

// May asks the store whether the visitor has a permission on a project, or on the tenant for "".
// It only spares people forms that would be refused: the store decides again when one is posted.
func (v *Visit) May(permission access.Permission, project string) bool {
	return v.Store.Can(v.Context(), permission, project)
}

// MayAudit reports whether the visitor may see this machine's transcripts, as its own user and an admin may.
func (v *Visit) MayAudit() bool {
	return v.Store != nil && v.Store.Node != nil && (v.session.Token == "" || v.May(access.TenantAdminister, ""))
}

// Show answers with a page. While it is open, the browser asks for it again every few seconds and updates it in place.
func (v *Visit) Show(template, title string, data any) error {
	page := view.Page{
		Title: title, Section: v.section, Here: gate.WithoutKey(*v.URL), Path: v.URL.EscapedPath(),
		Login: v.Login, Once: rand.Text(), Viewer: v, Data: data,
	}
	if v.session.HasKey(v.Request) {
		page.Key = v.session.Key
	}
	// A page about a failing store must still be shown.
	page.Waiting, _ = v.waiting()
	if !v.Posted() && !v.IsRefresh() {
		page.Notice, _ = v.session.TakeNotice(v.Context())
	}
	return view.Render(v.Writer, v.status, template, page)
}

// waiting counts what the Inbox holds for the visitor.
func (v *Visit) waiting() (int, error) {
	proposals, proposalsErr := v.Store.CountProposals(v.Context(), store.ProposalFilter{})
	approvals, approvalsErr := v.Store.CountApprovals(v.Context(), store.ProposalFilter{})
	return proposals + approvals, cmp.Or(proposalsErr, approvalsErr)
}

// Back is the page that a form was posted from.
func (v *Visit) Back() string {
	if back := v.PostFormValue("back"); back != "" {
		return local(back)
	}
	if from, err := url.Parse(v.Referer()); err == nil {
		return local(gate.WithoutKey(*from))
	}
	return "/"
}

// local keeps an address only if a browser would stay on this site with it.
func local(address string) string {
	if _, err := url.Parse(address); err != nil ||
		!strings.HasPrefix(address, "/") || strings.HasPrefix(address, "//") || strings.Contains(address, `\`) {
		return "/"
	}
	return address
}
