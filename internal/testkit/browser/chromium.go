package browser

import (
	"context"
	"os"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"relaybay/internal/testkit"
)

// chromium is driven over the DevTools protocol.
type chromium struct{ ctx context.Context }

func startChromium(t testing.TB, scripts bool) driver {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testkit.Need(t, "chromium", "chromium-browser", "google-chrome")), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0)) // Chromium refuses to start as root otherwise
	if !scripts {
		options = append(options, chromedp.Flag("blink-settings", "scriptEnabled=false"))
	}
	ctx, stopClock := context.WithTimeout(context.Background(), 15*time.Minute)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(func() { closeTab(); stopBrowser(); stopClock() })
	return chromium{ctx}
}

func (c chromium) navigate(address string) error {
	return chromedp.Do(c.ctx, chromedp.Navigate(address))
}

func (c chromium) evaluate(expression string) (string, error) {
	return chromedp.Run(c.ctx, chromedp.Evaluate[string](expression, chromedp.EvalAwaitPromise))
}

func (c chromium) hover(at Point) error {
	return chromedp.Do(c.ctx, chromedp.MouseEvent("mouseMoved", at.X, at.Y))
}

func (c chromium) click(at Point, times int) error {
	clicks := []chromedp.Action[chromedp.Void]{chromedp.MouseClickXY(at.X, at.Y)}
	for count := 2; count <= times; count++ {
		clicks = append(clicks, chromedp.Sleep(betweenClicks), chromedp.MouseClickXY(at.X, at.Y, chromedp.ClickCount(count)))
	}
	return chromedp.Do(c.ctx, clicks...)
}

func (c chromium) keys(text string) error { return chromedp.Do(c.ctx, chromedp.KeyEvent(text)) }

func (c chromium) resize(width, height int) error {
	return chromedp.Do(c.ctx, chromedp.EmulateViewport(int64(width), int64(height)))
}
