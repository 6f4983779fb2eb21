package mysqlsource

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	driver "github.com/go-sql-driver/mysql"
)

// options are all that a URL may set. None is passed on to the driver, some of whose own let a server read local files.
var options = []string{"ssl-mode", "ssl-ca", "ssl-cert", "ssl-key", "connect-timeout", "query-timeout"}

// Settings are what a URL says.
type Settings struct {
	Driver *driver.Config
	// Database is the only one to list, or empty for all.
	Database       string
	ConnectTimeout time.Duration
	QueryTimeout   time.Duration
}

// Parse never quotes the URL in an error: where a password has an unescaped character, any part may hold some of it.
func Parse(text string) (Settings, error) {
	address, err := url.Parse(text)
	if err != nil || address.Scheme != "mysql" && address.Scheme != "mariadb" || address.Hostname() == "" ||
		address.User.Username() == "" || address.Fragment != "" || strings.Contains(address.EscapedPath(), "@") {
		return Settings{}, errors.New("the URL must be mysql://USER:PASSWORD@HOST:PORT/DATABASE, where the password, port and " +
			"database are optional, and characters such as / ? # % in the password are percent-encoded")
	}
	query, err := url.ParseQuery(address.RawQuery)
	if err != nil || slices.ContainsFunc(slices.Collect(maps.Keys(query)), func(name string) bool { return !slices.Contains(options, name) }) {
		return Settings{}, fmt.Errorf("the URL has an option that is not one of %s", strings.Join(options, ", "))
	}

	s := Settings{Driver: driver.NewConfig(), Database: strings.Trim(address.Path, "/")}
	s.Driver.Net, s.Driver.Addr = "tcp", net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), "3306"))
	s.Driver.User = address.User.Username()
	s.Driver.Passwd, _ = address.User.Password()
	// MariaDB opens only the tables of one database if it sees that name as a constant.
	s.Driver.InterpolateParams = true
	s.Driver.Logger = &driver.NopLogger{}
	if s.ConnectTimeout, err = duration(query, "connect-timeout", 10*time.Second); err != nil {
		return Settings{}, err
	}
	if s.QueryTimeout, err = duration(query, "query-timeout", 5*time.Minute); err != nil {
		return Settings{}, err
	}
	if err := configureTLS(s.Driver, address.Hostname(), query); err != nil {
		return Settings{}, err
	}
	return s, nil
}

func duration(query url.Values, name string, usual time.Duration) (time.Duration, error) {
	if !query.Has(name) {
		return usual, nil
	}
	value, err := time.ParseDuration(query.Get(name))
	if err != nil || value <= 0 {
		return 0, fmt.Errorf("%s must be a positive duration with a unit, such as 30s", name)
	}
	return value, nil
}

// configureTLS follows the --ssl-mode of MySQL's own client.
func configureTLS(config *driver.Config, host string, query url.Values) error {
	usual := "preferred"
	if query.Has("ssl-ca") {
		usual = "verify-ca"
	}
	mode := strings.ReplaceAll(strings.ToLower(cmp.Or(query.Get("ssl-mode"), usual)), "_", "-")
	if !slices.Contains([]string{"disabled", "preferred", "required", "verify-ca", "verify-identity"}, mode) {
		return errors.New("ssl-mode must be disabled, preferred, required, verify-ca or verify-identity")
	}
	if query.Has("ssl-ca") && !strings.HasPrefix(mode, "verify-") {
		return fmt.Errorf("ssl-mode=%s would ignore ssl-ca: use verify-ca or verify-identity", mode)
	}
	if mode == "verify-ca" && !query.Has("ssl-ca") {
		return errors.New("ssl-mode=verify-ca needs ssl-ca: with the system's authorities, use verify-identity")
	}
	if mode == "disabled" {
		return nil
	}

	secure := &tls.Config{ServerName: host, InsecureSkipVerify: mode != "verify-identity"}
	if query.Has("ssl-ca") {
		pem, err := os.ReadFile(query.Get("ssl-ca"))
		if err != nil {
			return fmt.Errorf("ssl-ca: %w", err)
		}
		secure.RootCAs = x509.NewCertPool()
		if !secure.RootCAs.AppendCertsFromPEM(pem) {
			return errors.New("ssl-ca holds no certificate in PEM form")
		}
	}
	if mode == "verify-ca" {
		secure.VerifyConnection = func(state tls.ConnectionState) error { return verifyChain(state.PeerCertificates, secure.RootCAs) }
	}
	if query.Has("ssl-cert") || query.Has("ssl-key") {
		pair, err := tls.LoadX509KeyPair(query.Get("ssl-cert"), query.Get("ssl-key"))
		if err != nil {
			return fmt.Errorf("ssl-cert and ssl-key: %w", err)
		}
		secure.Certificates = []tls.Certificate{pair}
	}
	config.TLS, config.AllowFallbackToPlaintext = secure, mode == "preferred"
	return nil
}

// verifyChain checks who signed a server's certificate, but not whose it is.
func verifyChain(chain []*x509.Certificate, roots *x509.CertPool) error {
	intermediates := x509.NewCertPool()
	for _, certificate := range chain[1:] {
		intermediates.AddCert(certificate)
	}
	_, err := chain[0].Verify(x509.VerifyOptions{Roots: roots, Intermediates: intermediates})
	return err
}
