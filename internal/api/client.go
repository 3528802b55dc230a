package api

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	"relaybay/pkg/store"
)

const (
	connectPatience = 5 * time.Second
	answerPatience  = 30 * time.Second
	maxAnswerBytes  = 256 << 20
)

// Client is a machine's end of the protocol. It is safe for concurrent use.
type Client struct {
	server, bearer string
	http           *http.Client
}

// ParseServer gives a server's origin from what a person typed. Plain HTTP is only for loopback.
func ParseServer(typed string) (string, error) {
	typed = strings.TrimSpace(typed)
	if !strings.Contains(typed, "://") {
		typed = "https://" + typed
	}
	address, err := url.Parse(strings.ToLower(typed))
	if err != nil || address.Hostname() == "" || address.User != nil || address.Scheme != "http" && address.Scheme != "https" {
		return "", errors.New("the server's address must be like https://relaybay.example.com, with no token in it")
	}
	ip, _ := netip.ParseAddr(address.Hostname())
	if address.Scheme == "http" && address.Hostname() != "localhost" && !ip.IsLoopback() {
		return "", errors.New("plain HTTP is only for a server on loopback, since the token would cross the network in the clear; use https://")
	}
	return address.Scheme + "://" + address.Host, nil
}

// NewClient gives a client that presents a credential. Authority holds PEM certificates to trust in place of the system's, if any.
func NewClient(server, credential, authority string) (*Client, error) {
	server, err := ParseServer(server)
	if err != nil {
		return nil, err
	}
	transport := &http.Transport{
		Proxy: http.ProxyFromEnvironment, DialContext: (&net.Dialer{Timeout: connectPatience}).DialContext,
		TLSHandshakeTimeout: connectPatience, IdleConnTimeout: time.Minute, TLSClientConfig: &tls.Config{MinVersion: tls.VersionTLS12},
	}
	if authority != "" {
		transport.TLSClientConfig.RootCAs = x509.NewCertPool()
		if !transport.TLSClientConfig.RootCAs.AppendCertsFromPEM([]byte(authority)) {
			return nil, errors.New("the certificate authority's file holds no PEM certificate")
		}
	}
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse } // a redirect would take the tokens elsewhere
	return &Client{server, strings.TrimSpace(credential), &http.Client{Transport: transport, Timeout: answerPatience, CheckRedirect: stay}}, nil
}

// Close lets go of the client's connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Join trades the token that the client presents for a machine's credential.
func (c *Client) Join(ctx context.Context, joining Joining) (joined store.Membership, err error) {
	_, err = c.send(ctx, JoinRoute, nil, joining, &joined)
	return joined, err
}

// Leave has the server forget this machine.
func (c *Client) Leave(ctx context.Context) error {
	_, err := c.send(ctx, LeaveRoute, nil, nil, nil)
	return err
}

// Feed gives the machine's feed, or nil if it still has that tag. With wait, the server holds its answer until the feed
// changes, for up to LongestWait.
func (c *Client) Feed(ctx context.Context, tag string, wait bool) (feed *Feed, err error) {
	query := url.Values{"tag": {tag}, "wait": {strconv.FormatBool(wait)}}
	if _, err = c.send(ctx, FeedRoute+"?"+query.Encode(), nil, nil, &feed); err == nil && feed != nil && feed.Tag == "" {
		return nil, c.unreachable(errors.New("its answer is not a feed"))
	}
	return feed, err
}

// SendBatch sends a Batch, or the JSON of one.
func (c *Client) SendBatch(ctx context.Context, batch any) error {
	_, err := c.send(ctx, EventsRoute, nil, batch, nil)
	return err
}

// Report tells the server how this machine stands.
func (c *Client) Report(ctx context.Context, report store.MachineReport) error {
	_, err := c.send(ctx, ReportRoute, nil, report, nil)
	return err
}

// send makes one request. An answer that has no content leaves into as it is.
func (c *Client) send(ctx context.Context, route string, header http.Header, body, into any) (http.Header, error) {
	var content bytes.Buffer
	if body != nil {
		encoder := json.NewEncoder(&content)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(body); err != nil {
			return nil, err
		}
	}
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(ctx, method, c.server+path, &content)
	if err != nil {
		return nil, err
	}
	maps.Copy(request.Header, header)
	request.Header.Set("Authorization", "Bearer "+c.bearer)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(VersionHeader, strconv.Itoa(Version))
	response, err := c.http.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, c.unreachable(failure.Err)
	}
	defer func() { _ = response.Body.Close() }()
	return response.Header, c.read(response, into)
}

// read believes only an answer with the protocol's header: a proxy's or a captive portal's page must not pass for an acknowledgement.
func (c *Client) read(response *http.Response, into any) error {
	if response.Header.Get(VersionHeader) == "" {
		return c.unreachable(fmt.Errorf("something other than `relaybay serve` answered, with %s", response.Status))
	}
	content, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	switch {
	case err != nil:
	case response.StatusCode >= http.StatusBadRequest:
		refusal := &Refusal{}
		if err = json.Unmarshal(content, refusal); err == nil {
			return refusal
		}
	case response.StatusCode != http.StatusNoContent && into != nil:
		err = json.Unmarshal(content, into)
	}
	if err != nil {
		return c.unreachable(err)
	}
	return nil
}

func (c *Client) unreachable(cause error) error {
	return fmt.Errorf("%w at %s: %w", ErrUnreachable, c.server, cause)
}
