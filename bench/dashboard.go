//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"time"
)

// dashboard is a running `relaybay ui` and a visitor who has signed in to it.
type dashboard struct {
	server *exec.Cmd
	client *http.Client
	base   string
}

func (w *world) dashboard() *dashboard {
	d := &dashboard{server: w.command("relaybay", "ui", "--listen", "127.0.0.1:0", "--no-open")}
	d.client = &http.Client{Jar: must(cookiejar.New(nil))}
	words := bufio.NewScanner(must(d.server.StdoutPipe()))
	words.Split(bufio.ScanWords)
	check(d.server.Start())
	for words.Scan() {
		if link, err := url.Parse(words.Text()); err == nil && link.Scheme == "http" && len(link.Path) > 1 {
			d.base = "http://" + link.Host
			d.page(link.RequestURI(), "")()
			return d
		}
	}
	panic("relaybay ui printed no sign-in link")
}

func (d *dashboard) stop() {
	check(d.server.Process.Signal(os.Interrupt))
	_ = d.server.Wait() // the figures are in
}

func (d *dashboard) page(path, want string) func() time.Duration {
	return func() time.Duration {
		start := time.Now()
		response, err := d.client.Get(d.base + path)
		check(err)
		defer response.Body.Close()
		body := must(io.ReadAll(response.Body))
		took := time.Since(start)
		if response.StatusCode != http.StatusOK || !strings.Contains(string(body), want) {
			panic(fmt.Sprintf("%s gave %s without %q", path, response.Status, want))
		}
		return took
	}
}

func dashboardPages(b *bench) {
	small, large := b.newWorld(), b.newWorld()
	small.addActions(100)
	large.addProjects(99)
	large.addActions(100_000)
	near, far := small.dashboard(), large.dashboard()
	defer near.stop()
	defer far.stop()
	for _, page := range []string{"/projects/acme-shop", "/projects/acme-shop/policy", "/activity?project=acme-shop", "/activity"} {
		b.compare(50, near.page(page, "Activity"), work{page + ": 100 projects, 100,000 events", 3, far.page(page, "Activity")})
	}
}
