package gate

import (
	"crypto/x509"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
)

// Site is how browsers reach the dashboard.
type Site struct {
	// Address is where it listens.
	Address netip.AddrPort
	// Certificate is set when it serves TLS itself.
	Certificate *x509.Certificate
	// Proxy is set when a proxy serves it at this https origin.
	Proxy *url.URL
}

// URL is the origin that a person opens.
func (s Site) URL() string {
	switch {
	case s.Proxy != nil:
		return "https://" + s.Proxy.Host
	case s.Certificate != nil:
		return "https://" + net.JoinHostPort(s.certifiedName(), strconv.Itoa(int(s.Address.Port())))
	default:
		return "http://" + s.Address.String()
	}
}

// certifiedName picks a name under which a browser will accept the certificate.
func (s Site) certifiedName() string {
	listening := s.Address.Addr().String()
	if s.Certificate.VerifyHostname(listening) == nil {
		return listening
	}
	for _, name := range s.Certificate.DNSNames {
		if !strings.HasPrefix(name, "*") {
			return name
		}
	}
	if len(s.Certificate.IPAddresses) > 0 {
		return s.Certificate.IPAddresses[0].String()
	}
	return listening
}

func (s Site) secure() bool { return s.Certificate != nil || s.Proxy != nil }

// answersTo refuses a name that someone else could point at this machine, which is how DNS rebinding works.
// Any port is accepted, since an ssh tunnel changes it.
func (s Site) answersTo(hostHeader string) bool {
	name := strings.ToLower((&url.URL{Host: hostHeader}).Hostname())
	if address, err := netip.ParseAddr(name); err == nil && (address.IsLoopback() || s.secure()) {
		return true // some proxies send the upstream's address as Host
	}
	return name == "localhost" ||
		s.Proxy != nil && strings.EqualFold(name, s.Proxy.Hostname()) ||
		s.Certificate != nil && s.Certificate.VerifyHostname(name) == nil
}
