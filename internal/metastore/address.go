package metastore

import (
	"cmp"
	"errors"
	"net"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const (
	defaultPort    = "9083"
	defaultTimeout = time.Minute
)

// Address says how to reach a metastore.
type Address struct {
	HostPort string
	user     string
	framed   bool
	timeout  time.Duration // For each call.
}

// ParseAddress reads thrift://[USER@]HOST[:PORT][?transport=framed&timeout=60s].
// It never repeats the URL in an error, as it may hold a password.
func ParseAddress(text string) (Address, error) {
	if strings.Contains(text, ",") {
		return Address{}, errors.New("give the URL of one metastore, not a list")
	}
	parsed, err := url.Parse(text)
	if err != nil || parsed.Scheme != "thrift" && parsed.Scheme != "hive" || parsed.Hostname() == "" || strings.Trim(parsed.Path, "/") != "" {
		return Address{}, errors.New("a metastore's URL looks like thrift://host:9083")
	}
	if _, has := parsed.User.Password(); has {
		return Address{}, errors.New("a metastore's URL takes no password: logins through SASL are not supported")
	}
	port := cmp.Or(parsed.Port(), defaultPort)
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
		return Address{}, errors.New("the port in a metastore's URL is from 1 to 65535")
	}
	a := Address{HostPort: net.JoinHostPort(parsed.Hostname(), port), user: parsed.User.Username(), timeout: defaultTimeout}
	return a, a.setOptions(parsed.RawQuery)
}

func (a *Address) setOptions(query string) error {
	unknown := errors.New("the options in a metastore's URL are transport and timeout, as in ?transport=framed&timeout=90s")
	options, err := url.ParseQuery(query)
	if err != nil {
		return unknown
	}
	for name := range options {
		switch value := options.Get(name); name {
		case "transport":
			if a.framed = value == "framed"; !a.framed && value != "unframed" {
				return errors.New("the transport in a metastore's URL is framed or unframed")
			}
		case "timeout":
			if a.timeout, err = time.ParseDuration(value); err != nil || a.timeout <= 0 {
				return errors.New("the timeout in a metastore's URL is a duration above zero, such as 90s")
			}
		default:
			return unknown
		}
	}
	return nil
}
