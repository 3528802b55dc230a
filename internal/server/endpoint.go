package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

	"relaybay/internal/api"
	"relaybay/internal/version"
	"relaybay/pkg/config"
	"relaybay/pkg/store"
)

// endpoint answers a request of the API. Its answer is sent as JSON, and nil as no content.
type endpoint func(*request) (answer any, err error)

// request is one request of the API.
type request struct {
	*http.Request
	writer http.ResponseWriter
	// bearer is a machine's credential or, for joining, a token.
	bearer string
}

var errNoCredential = api.Refuse(store.ErrBadToken, "this request has no credential; `relaybay join` gives a machine one")

func (handle endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	bearer, _ := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	var answer any
	err := checkVersion(r.Header.Get(api.VersionHeader))
	if bearer = strings.TrimSpace(bearer); bearer == "" {
		err = errNoCredential
	}
	if err == nil {
		answer, err = handle(&request{r, w, bearer})
	}
	respond(w, answer, err)
}

func respond(w http.ResponseWriter, answer any, err error) {
	status := http.StatusOK
	if err != nil {
		noteFailure(w, err)
		answer, status = api.RefusalOf(err)
	} else if answer == nil {
		status = http.StatusNoContent
	}
	header := w.Header()
	header.Set(api.VersionHeader, strconv.Itoa(api.Version))
	header.Set("Content-Type", "application/json")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	// A machine that has gone cannot be told that it missed its answer.
	if feed, encoded := answer.(*encodedFeed); encoded {
		feed.write(w)
	} else if answer != nil {
		_ = json.NewEncoder(w).Encode(answer)
	}
}

func checkVersion(header string) error {
	switch spoken, _ := strconv.Atoi(header); {
	case spoken < api.OldestVersion:
		return api.Refuse(api.ErrVersion, "this machine's relaybay is too old for the team server, which runs "+version.String()+"; upgrade it")
	case spoken > api.Version:
		return errOldServer()
	}
	return nil
}

func errOldServer() error {
	return api.Refuse(api.ErrVersion, "the team server runs relaybay "+version.String()+
		", which is too old for this machine; upgrade the server first, and the machines after it")
}

func unknownRoute(*request) (any, error) { return nil, errOldServer() }

// decode reads a body of JSON within a limit.
func (r *request) decode(limit int64, into any) error {
	err := json.NewDecoder(http.MaxBytesReader(r.writer, r.Body, limit)).Decode(into)
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	_, cutOff := errors.AsType[interface {
		error
		Timeout() bool
	}](err)
	switch {
	case tooLarge:
		return api.Refuse(api.ErrTooLarge, fmt.Sprintf("this request is larger than the limit of %d KB, and nothing of it was kept", limit>>10))
	case cutOff, errors.Is(err, io.ErrUnexpectedEOF):
		return api.Refuse(api.ErrUnreachable, "the request did not arrive whole; try again")
	case err != nil:
		return malformed("is not the JSON that this route takes")
	}
	return nil
}

func malformed(why string) error { return config.Problems{{Field: "the request", Message: why}} }

// unavailable stands for a failure of the store, whose text is for the log and not for whoever is asking.
type unavailable struct{ cause error }

func (unavailable) Error() string {
	return "the team server cannot use its database just now; try again, or tell an admin"
}

func (unavailable) Unwrap() error { return api.ErrUnreachable }

// orUnavailable keeps a refusal, and turns any other error into unavailable.
func orUnavailable(err error) error {
	_, refused := errors.AsType[config.Problems](err)
	if err == nil || refused || errors.Is(err, store.ErrRevoked) || errors.Is(err, store.ErrBadToken) {
		return err
	}
	return unavailable{err}
}
