package webhook

import (
	"errors"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Origins are where the operator lets each tenant's webhooks go. A tenant without an entry has none.
type Origins map[catalog.Tenant][]string

// Allow adds a scheme, a host and perhaps a port, such as https://hooks.example.com.
func (o Origins) Allow(tenant catalog.Tenant, text string) error {
	origin, parsed := originOf(text)
	if origin == "" || parsed.User != nil || strings.Trim(parsed.Path, "/") != "" || strings.ContainsAny(text, "?#*") {
		return errors.New("an origin is http:// or https://, a whole host in ASCII and perhaps a port, such as https://hooks.example.com")
	}
	if !slices.Contains(o[tenant], origin) {
		o[tenant] = append(o[tenant], origin)
	}
	return nil
}

// admit never repeats the URL, whose path is a secret to some receivers.
func (o Origins) admit(tenant catalog.Tenant, text string) error {
	if catalog.CheckName("", text) != nil {
		return catalog.Invalid("the URL must be text of 1 to %d bytes", catalog.MaxNameBytes)
	}
	switch origin, parsed := originOf(text); {
	case origin == "":
		return catalog.Invalid("the URL must look like https://hooks.example.com/headwater, with its host in ASCII")
	case parsed.User != nil:
		return catalog.Invalid("the URL has a user or a password: have the receiver check the signature instead")
	case !slices.Contains(o[tenant], origin):
		return catalog.Forbidden("the server does not allow webhooks to %s; its operator can, with --allow-webhook", origin)
	}
	return nil
}

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// originOf returns a URL's origin in one spelling, or "" if it is no URL of the web.
func originOf(text string) (string, *url.URL) {
	parsed, err := url.Parse(text)
	if err != nil || defaultPorts[parsed.Scheme] == "" || parsed.Hostname() == "" {
		return "", nil
	}
	// Beyond ASCII, two hosts can be alike in lower case and still be different domains, as with İ and I.
	if strings.ContainsFunc(parsed.Host, func(r rune) bool { return r > unicode.MaxASCII }) {
		return "", nil
	}
	port := defaultPorts[parsed.Scheme]
	if parsed.Port() != "" {
		number, err := strconv.ParseUint(parsed.Port(), 10, 16)
		if err != nil || number == 0 {
			return "", nil
		}
		port = strconv.FormatUint(number, 10)
	}
	host := net.JoinHostPort(strings.ToLower(parsed.Hostname()), port)
	return parsed.Scheme + "://" + strings.TrimSuffix(host, ":"+defaultPorts[parsed.Scheme]), parsed
}
