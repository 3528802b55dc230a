// Package browser drives a real browser as a person would: with the mouse and the keyboard.
// It is Chromium, or Firefox when RELAYBAY_TEST_BROWSER=firefox.
package browser

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"testing"
	"time"

	"relaybay/internal/testkit"
)

const (
	patience = 30 * time.Second
	glance   = 30 * time.Millisecond
	// doubleClickSpan is a little more than the time in which the dashboard or a browser takes two clicks for one.
	doubleClickSpan = 700 * time.Millisecond
	// betweenClicks is a hand's pause in a double click, which is time enough for the first click to be answered.
	betweenClicks = 120 * time.Millisecond
)

// Keys that Keys takes beside text.
const (
	Enter  = "\r"
	Tab    = "\t"
	Escape = "\x1b"
)

// Point is a place in the window.
type Point struct{ X, Y float64 }

// driver is what differs between browsers.
type driver interface {
	navigate(address string) error
	// evaluate gives the text that a JavaScript expression, or its promise, comes to.
	evaluate(expression string) (string, error)
	hover(at Point) error
	click(at Point, times int) error
	keys(text string) error
	resize(width, height int) error
}

// Window is a browser of its own, with one page open.
type Window struct {
	t       testing.TB
	driver  driver
	scripts bool
	// The last click, so that the next one is not taken for its double.
	clickedAt Point
	clicked   time.Time
}

// Open starts a browser on an address. It looks up no host name, so it reaches nothing but loopback.
func Open(t testing.TB, address string) *Window { return open(t, address, true) }

// OpenWithoutScripts is Open with the pages' JavaScript switched off.
func OpenWithoutScripts(t testing.TB, address string) *Window { return open(t, address, false) }

func open(t testing.TB, address string, scripts bool) *Window {
	t.Helper()
	start := startChromium
	if os.Getenv("RELAYBAY_TEST_BROWSER") == "firefox" {
		start = startFirefox
	}
	w := &Window{t: t, driver: start(t, scripts), scripts: scripts}
	w.Resize(1280, 900)
	w.Go(address)
	return w
}

// In gives the window for use in a subtest.
func (w *Window) In(t testing.TB) *Window { return &Window{t: t, driver: w.driver, scripts: w.scripts} }

// shown holds once a page has loaded, and is not one that only passes the session's key on.
const shown = `document.readyState === "complete" && !document.documentElement.hidden`

// Go types an address into the address bar.
func (w *Window) Go(address string) {
	w.t.Helper()
	testkit.Must(w.t, w.driver.navigate(address))
	w.Sees(shown)
}

func (w *Window) evaluate(expression string, into any) error {
	function := "async ($, $$) => JSON.stringify(await (" + expression + ") ?? null)"
	if !w.scripts { // no promise is ever kept then
		function = "($, $$) => JSON.stringify((" + expression + ") ?? null)"
	}
	text, err := w.driver.evaluate("(" + function + `)
		((selector) => document.querySelector(selector), (selector) => [...document.querySelectorAll(selector)])`)
	if err != nil || into == nil {
		return err
	}
	return json.Unmarshal([]byte(text), into)
}

// Eval reads a JavaScript expression's value into a pointer, which may be nil. In it, $ finds an element and $$ all of them.
func (w *Window) Eval(expression string, into any) {
	w.t.Helper()
	testkit.Must(w.t, w.evaluate(expression, into))
}

// Sees waits until a JavaScript condition holds.
func (w *Window) Sees(condition string) {
	w.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(glance) {
		var holds bool
		err := w.evaluate("Boolean("+condition+")", &holds)
		if holds {
			return
		}
		if time.Now().After(deadline) {
			var text string
			_ = w.evaluate(`location + "\n" + document.body.innerText`, &text) // it only adds to the report
			w.t.Fatalf("never saw %s (%v) on %s", condition, err, text)
		}
	}
}

// Reads waits until an element shows a text.
func (w *Window) Reads(selector, text string) {
	w.t.Helper()
	w.Sees(fmt.Sprintf("$(%[1]q).checkVisibility() && $(%[1]q).innerText.includes(%q)", selector, text))
}

// Find scrolls to an element, waits until it would take a click, and gives its middle.
func (w *Window) Find(selector string) (middle Point) {
	w.t.Helper()
	place := fmt.Sprintf(`((element) => {
		for (const block of ["nearest", "center"]) {
			element.scrollIntoView({ block });
			const { x, y, width, height } = element.getClientRects()[0];
			const middle = { X: Math.round(x + width / 2), Y: Math.round(y + height / 2) };
			if (element.contains(document.elementFromPoint(middle.X, middle.Y)) && !element.ariaDisabled) return middle;
		}
	})($(%q))`, selector)
	w.Sees(place)
	w.Eval(place, &middle)
	return middle
}

// Hover moves the pointer onto an element.
func (w *Window) Hover(selector string) {
	w.t.Helper()
	testkit.Must(w.t, w.driver.hover(w.Find(selector)))
}

// ClickAt clicks at once, whatever is there.
func (w *Window) ClickAt(at Point) {
	w.t.Helper()
	testkit.Must(w.t, w.driver.click(at, 1))
	w.clickedAt, w.clicked = at, time.Now()
}

// Click clicks an element, and waits until any form that this sends has been answered.
func (w *Window) Click(selector string) {
	w.t.Helper()
	w.clickOn(selector, 1)
}

// DoubleClick is Click with two clicks.
func (w *Window) DoubleClick(selector string) {
	w.t.Helper()
	w.clickOn(selector, 2)
}

func (w *Window) clickOn(selector string, times int) {
	w.t.Helper()
	at := w.Find(selector)
	if math.Hypot(at.X-w.clickedAt.X, at.Y-w.clickedAt.Y) < 30 {
		time.Sleep(time.Until(w.clicked.Add(doubleClickSpan)))
	}
	testkit.Must(w.t, w.driver.click(at, times))
	w.clickedAt, w.clicked = at, time.Now()
	w.Settle()
}

// Settle waits until no form is on its way.
func (w *Window) Settle() {
	w.t.Helper()
	w.Sees(shown + ` && !$("[aria-busy]")`)
}

// Follow clicks what loads another page, and waits for that page.
func (w *Window) Follow(selector string) {
	w.t.Helper()
	w.leave(func() { w.Click(selector) })
}

// Back presses the browser's Back button.
func (w *Window) Back() {
	w.t.Helper()
	w.leave(func() { w.Eval(`setTimeout(() => history.back())`, nil) })
}

// Reload presses the browser's Reload button.
func (w *Window) Reload() {
	w.t.Helper()
	w.leave(func() { w.Eval(`setTimeout(() => location.reload())`, nil) })
}

func (w *Window) leave(how func()) {
	w.t.Helper()
	mark := fmt.Sprint(time.Now().UnixNano())
	w.Eval(fmt.Sprintf(`document.documentElement.dataset.left = %q`, mark), nil)
	how()
	w.Sees(fmt.Sprintf(`document.documentElement.dataset.left !== %q && %s`, mark, shown))
}

// Write types over a field's text. With no text, it only gives the focus.
func (w *Window) Write(selector, text string) {
	w.t.Helper()
	w.Sees(fmt.Sprintf(`((field) => (field.focus(), field.select?.(), document.activeElement === field))($(%q))`, selector))
	if text != "" {
		w.Keys(text)
	}
}

// Choose picks a menu's choice by its value.
func (w *Window) Choose(selector, value string) {
	w.t.Helper()
	w.Write(selector, "")
	w.Eval(fmt.Sprintf(`($(%[1]q).value = %q, $(%[1]q).dispatchEvent(new Event("input", { bubbles: true })))`, selector, value), nil)
}

// Keys types into whatever has the focus.
func (w *Window) Keys(text string) {
	w.t.Helper()
	testkit.Must(w.t, w.driver.keys(text))
}

// Resize sets the size of the page's viewport. Firefox has a least width, of about 500.
func (w *Window) Resize(width, height int) {
	w.t.Helper()
	testkit.Must(w.t, w.driver.resize(width, height))
}
