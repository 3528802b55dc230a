package web

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"relaybay/internal/web/gate"
)

// DefaultAddress is where the dashboard listens unless told otherwise.
const DefaultAddress = "127.0.0.1:7465"

// Options says where and how the dashboard listens.
type Options struct {
	Listen string
	// CertFile and KeyFile, in PEM, make it serve TLS itself.
	CertFile, KeyFile string
	// ProxyURL declares that a proxy serves it at this https origin.
	ProxyURL string
	// Token is that of whoever runs the dashboard, as whom a link signs in. Empty means the OS user.
	Token string
	// Keeper holds the sessions. Without one they are in memory, and end with the dashboard.
	Keeper gate.Keeper
	// Around, if set, gives what answers in the dashboard's place, and Log takes the HTTP server's own errors.
	Around func(dashboard http.Handler) http.Handler
	Log    *slog.Logger
}

// listen opens the socket. Every refusal comes first, so plain HTTP is never open beyond loopback, even briefly.
func (o Options) listen(ctx context.Context) (net.Listener, gate.Site, error) {
	var site gate.Site
	address, err := net.ResolveTCPAddr("tcp", o.Listen)
	if err != nil {
		return nil, site, fmt.Errorf("cannot listen on %q: %w; write it as HOST:PORT, like %s", o.Listen, err, DefaultAddress)
	}
	if site.Proxy, err = o.proxy(); err != nil {
		return nil, site, err
	}
	config, err := o.tls()
	if err != nil {
		return nil, site, err
	}
	if !address.IP.IsLoopback() && config == nil && site.Proxy == nil {
		return nil, site, fmt.Errorf("will not listen on %s without TLS: tokens and cookies would cross the network "+
			"in the clear; give --tls-cert and --tls-key, or --proxy-url if a proxy adds TLS", o.Listen)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address.String())
	if err != nil {
		return nil, site, fmt.Errorf("%w; if a dashboard is running there, press Enter in its terminal for a new link, "+
			"or choose another address with --listen", err)
	}
	site.Address = netip.MustParseAddrPort(listener.Addr().String())
	if config != nil {
		site.Certificate = config.Certificates[0].Leaf
		listener = tls.NewListener(listener, config)
	}
	return listener, site, nil
}

func (o Options) proxy() (*url.URL, error) {
	if o.ProxyURL == "" {
		return nil, nil
	}
	proxy, err := url.Parse(strings.ToLower(strings.TrimSuffix(o.ProxyURL, "/")))
	if err != nil || proxy.Host == "" || proxy.String() != "https://"+proxy.Host {
		return nil, errors.New("--proxy-url must be an https origin with no path, like https://relaybay.example.com")
	}
	proxy.Host = strings.TrimSuffix(proxy.Host, ":443") // as a browser writes it in Origin
	return proxy, nil
}

func (o Options) tls() (*tls.Config, error) {
	if o.CertFile == "" && o.KeyFile == "" {
		return nil, nil
	}
	certificate, err := tls.LoadX509KeyPair(o.CertFile, o.KeyFile)
	if err != nil {
		return nil, fmt.Errorf("cannot load the TLS certificate: %w; --tls-cert and --tls-key must both name PEM files", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}, nil
}
