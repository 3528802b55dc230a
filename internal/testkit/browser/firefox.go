package browser

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"relaybay/internal/testkit"
)

// firefox is driven over Marionette, its own form of WebDriver, which needs no other program.
type firefox struct {
	connection net.Conn
	replies    *bufio.Reader
	sent       int
}

// Port 0 has Firefox pick a port and write it into the profile.
const preferences = `user_pref("marionette.port", 0);
user_pref("javascript.enabled", %t);
user_pref("network.dns.disabled", true);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("app.update.enabled", false);
user_pref("app.normandy.enabled", false);
user_pref("extensions.update.enabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("datareporting.healthreport.uploadEnabled", false);
user_pref("toolkit.telemetry.enabled", false);
`

func startFirefox(t testing.TB, scripts bool) driver {
	t.Helper()
	profile := t.TempDir()
	testkit.Must(t, os.WriteFile(filepath.Join(profile, "user.js"), fmt.Appendf(nil, preferences, scripts), 0o600))
	browser := exec.Command(testkit.Need(t, "firefox-esr", "firefox"), "--headless", "--marionette", "--no-remote", "--profile", profile)
	browser.Env = []string{"HOME=" + profile, "PATH=" + os.Getenv("PATH"), "MOZ_CRASHREPORTER_DISABLE=1"}
	testkit.Must(t, browser.Start())
	f := &firefox{}
	t.Cleanup(func() {
		if f.connection == nil || f.call("Marionette:Quit", object{}, nil) != nil {
			_ = browser.Process.Kill() // Wait follows
		}
		_ = browser.Wait() // how it ends says nothing of the test
	})
	for deadline := time.Now().Add(2 * patience); f.connection == nil; time.Sleep(glance) {
		if port, _ := os.ReadFile(filepath.Join(profile, "MarionetteActivePort")); len(port) > 0 {
			f.connection, _ = net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
		}
		if time.Now().After(deadline) {
			t.Fatal("Firefox did not start")
		}
	}
	f.replies = bufio.NewReader(f.connection)
	testkit.Must(t, f.receive(&object{})) // its greeting
	testkit.Must(t, f.call("WebDriver:NewSession", object{}, nil))
	return f
}

// object is a command's parameters.
type object map[string]any

// receive reads one message, which is its length, a colon and JSON.
func (f *firefox) receive(into any) error {
	var length int
	if _, err := fmt.Fscanf(f.replies, "%d:", &length); err != nil {
		return err
	}
	message := make([]byte, length)
	if _, err := io.ReadFull(f.replies, message); err != nil {
		return err
	}
	return json.Unmarshal(message, into)
}

func (f *firefox) call(command string, parameters object, value any) error {
	f.sent++
	message, err := json.Marshal([]any{0, f.sent, command, parameters})
	if err == nil {
		_, err = fmt.Fprintf(f.connection, "%d:%s", len(message), message)
	}
	if err != nil {
		return err
	}
	var failure struct{ Error, Message string }
	if err := f.receive(&[]any{new(int), new(int), &failure, &struct{ Value any }{value}}); err != nil || failure.Error == "" {
		return err
	}
	return fmt.Errorf("%s: %s: %s", command, failure.Error, failure.Message)
}

func (f *firefox) navigate(address string) error {
	return f.call("WebDriver:Navigate", object{"url": address}, nil)
}

func (f *firefox) evaluate(expression string) (text string, err error) {
	err = f.call("WebDriver:ExecuteScript", object{"script": "return " + expression, "args": []any{}}, &text)
	return text, err
}

func (f *firefox) perform(device string, actions ...object) error {
	return f.call("WebDriver:PerformActions", object{"actions": []object{{"type": device, "id": device, "actions": actions}}}, nil)
}

func moveTo(at Point) object { return object{"type": "pointerMove", "x": at.X, "y": at.Y} }

func (f *firefox) hover(at Point) error { return f.perform("pointer", moveTo(at)) }

func (f *firefox) click(at Point, times int) error {
	down, up := object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0}
	actions := []object{moveTo(at), down, up}
	for range times - 1 {
		actions = append(actions, object{"type": "pause", "duration": betweenClicks.Milliseconds()}, down, up)
	}
	return f.perform("pointer", actions...)
}

func (f *firefox) keys(text string) error {
	var actions []object
	for _, key := range strings.NewReplacer(Enter, "\uE006", Tab, "\uE004", Escape, "\uE00C").Replace(text) {
		actions = append(actions, object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	return f.perform("key", actions...)
}

func (f *firefox) resize(width, height int) error {
	return f.call("WebDriver:SetWindowRect", object{"width": width, "height": height}, nil)
}
