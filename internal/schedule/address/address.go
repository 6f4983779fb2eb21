// Package address decides what a schedule may reach. Whoever writes a schedule is not the server's operator, so an
// address holds no secret, only where to find one, and leads nowhere that the operator has not allowed.
//
// No error of this package quotes an address: it may be a secret in the wrong field.
package address

import (
	"net/url"
	"slices"
	"strings"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Via says how to read an address's value.
type Via string

// The forms of an address.
const (
	Variable   Via = "VARIABLE"    // The name of a variable that holds a whole URL.
	SecretFile Via = "SECRET_FILE" // The path of a file that holds a whole URL.
	URL        Via = "URL"         // A URL without a password.
	Path       Via = "PATH"        // A file or a folder to collect from.
)

// Address says where a source is. It is stored as JSON, and is fit to show.
//
// A reference stands for a whole URL, never for a password alone, which could then be sent to any host.
type Address struct {
	Via   Via    `json:"via"`
	Value string `json:"value"`
}

// Reach is what one kind of collector can read.
type Reach struct {
	Schemes []string // Of its URLs.
	Files   bool

	// Standardize, if it is set, rewrites a URL that has a syntax of its own. Its result is both what is checked and what
	// is used. Its errors do not quote the URL.
	Standardize func(string) (string, error)
	// Harmless, if it is set, has all the parameters that a URL in the open may have.
	Harmless []string
}

// standardize refuses a URL of another kind, and leaves one in the usual syntax as it is.
func (r Reach) standardize(what, text string) (string, error) {
	if scheme, _, _ := strings.Cut(text, "://"); !slices.Contains(r.Schemes, scheme) {
		return "", catalog.Invalid("%s does not start with %s://", what, strings.Join(r.Schemes, ":// or "))
	}
	if r.Standardize == nil {
		return text, nil
	}
	text, err := r.Standardize(text)
	if err != nil {
		return "", catalog.Invalid("%s cannot be used: %v", what, err)
	}
	return text, nil
}

// parse returns a URL in the usual syntax, whose password, if it has one, cannot be taken for another part of it.
func (r Reach) parse(what, text string) (string, *url.URL, error) {
	text, err := r.standardize(what, text)
	if err != nil {
		return "", nil, err
	}
	_, rest, _ := strings.Cut(text, "://")
	parsed, err := url.Parse(text)
	if end := strings.IndexAny(rest, "/?#"); err != nil || end >= 0 && strings.Contains(rest[end:], "@") {
		return "", nil, catalog.Invalid("%s is malformed: percent-encode any @, /, ?, #, %% or space in its user, password and parameters", what)
	}
	return text, parsed, nil
}
