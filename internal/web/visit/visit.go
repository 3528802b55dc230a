// Package visit is what a page's handler works with: one request of a signed-in account, the store as that
// account may use it, and the few ways to answer. Every refusal of the store's becomes a page here, once.
package visit

import (
	"cmp"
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
}

// Posted reports whether the request is a form being saved.
func (v *Visit) Posted() bool { return v.Method == http.MethodPost }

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

// Show answers with a page.
func (v *Visit) Show(template, title string, data any) error {
	return view.Render(v.Writer, v.status, template, v.page(title, data))
}

// Watch is Show for a page whose live regions follow the server.
func (v *Visit) Watch(template, title string, data any) error {
	page := v.page(title, data)
	if !v.Posted() { // a refused form stays as it is
		page.Follow = page.Here
	}
	return view.Render(v.Writer, v.status, template, page)
}

func (v *Visit) page(title string, data any) view.Page {
	page := view.Page{
		Title: title, Section: v.section, Here: v.URL.RequestURI(), Path: v.URL.EscapedPath(),
		Login: v.Login, CSRF: v.session.CSRF, Viewer: v, Data: data,
	}
	page.Waiting, _ = v.waiting() // a page about a failing store must still be shown
	if v.Header.Get("Relaybay-Refresh") == "" {
		page.Notice = v.gate.SwapNotice(v.session, "")
	}
	return page
}

// waiting counts what the Inbox holds for the visitor.
func (v *Visit) waiting() (int, error) {
	proposals, proposalsErr := v.Store.CountProposals(v.Context(), store.ProposalFilter{})
	approvals, approvalsErr := v.Store.CountApprovals(v.Context(), store.ProposalFilter{})
	return proposals + approvals, cmp.Or(proposalsErr, approvalsErr)
}

// Done ends a form by sending the browser on to a page, which says what was done.
func (v *Visit) Done(notice, address string) error {
	v.gate.SwapNotice(v.session, notice)
	http.Redirect(v.Writer, v.Request, address, http.StatusSeeOther)
	return nil
}

// DoneUnless is Done, unless the change failed.
func (v *Visit) DoneUnless(err error, notice, address string) error {
	if err != nil {
		return err
	}
	return v.Done(notice, address)
}

// Back is the page that a form was posted from.
func (v *Visit) Back() string {
	if back := v.PostFormValue("back"); back != "" {
		return local(back)
	}
	if from, err := url.Parse(v.Referer()); err == nil {
		return local(from.RequestURI())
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
