package hivesource

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Schemes returns what a URL starts with.
func Schemes() []string { return []string{"hive2", "jdbc:hive2"} }

// HarmlessOptions returns those options that neither hold a secret nor name a file.
func HarmlessOptions() []string {
	return []string{"auth", "ssl", "transportMode", "httpPath", "connect-timeout"}
}

// options are all that a URL may have, beside the settings of its session, whose names have a dot.
func options() []string { return append(HarmlessOptions(), "ssl-ca", "user", "password") }

var (
	errMalformed = errors.New("a HiveServer2's URL looks like hive2://USER:PASSWORD@HOST:10000 or jdbc:hive2://HOST:10000/default;user=USER, " +
		"with any of / ? # ; & % in the password percent-encoded")
	errKerberos = errors.New("logins through Kerberos are not supported: use a HiveServer2, or a gateway such as Knox, that takes a user and a password")
	errList     = errors.New("give the host and port of one HiveServer2: neither a list nor discovery through ZooKeeper is supported")
	errKeyStore = errors.New("a Java key store cannot be read: export its certificates as PEM, and name that file with ssl-ca")
)

// unsupported are the JDBC driver's options whose refusal needs a reason, in lower case.
var unsupported = map[string]error{
	"principal": errKerberos, "kerberosauthtype": errKerberos, "kerberos_service_name": errKerberos,
	"servicediscoverymode": errList, "zookeepernamespace": errList,
	"ssltruststore": errKeyStore, "truststorepassword": errKeyStore,
}

// Standardize rewrites a URL in the JDBC driver's form, whose options follow semicolons, as hive2://USER:PASSWORD@HOST?OPTIONS.
// It leaves the database out: that is only a default, and each statement has its own.
//
// No error quotes the URL: where a password has an unescaped character, any part may hold some of it.
func Standardize(text string) (string, error) {
	rest, found := strings.CutPrefix(strings.TrimPrefix(text, "jdbc:"), "hive2://")
	if !found || strings.Contains(rest, "#") {
		return "", errMalformed
	}
	end := strings.IndexAny(rest+";", ";?")
	if authority, _, _ := strings.Cut(rest[:end], "/"); strings.Contains(authority[strings.LastIndex(authority, "@")+1:], ",") {
		return "", errList
	}
	address, err := url.Parse("hive2://" + rest[:end])
	if err != nil || address.Hostname() == "" || strings.Contains(address.Path, "@") {
		return "", errMalformed
	}
	query, err := readOptions(rest[end:])
	if err != nil {
		return "", err
	}
	user := cmp.Or(query.Get("user"), address.User.Username())
	password, _ := address.User.Password()
	if password = cmp.Or(query.Get("password"), password); password != "" {
		address.User = url.UserPassword(user, password)
	} else if user != "" {
		address.User = url.User(user)
	}
	query.Del("user")
	query.Del("password")
	// It must read the same a second time, and here a + stands for itself and a ; starts an option.
	address.Path, address.RawQuery = "", strings.ReplaceAll(query.Encode(), "+", "%20")
	return strings.ReplaceAll(address.String(), ";", "%3B"), nil
}

func readOptions(text string) (url.Values, error) {
	query, known := url.Values{}, options()
	for option := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(";?&", r) }) {
		name, written, found := strings.Cut(option, "=")
		value, err := url.PathUnescape(written)
		if !found || err != nil {
			return nil, errMalformed
		}
		// Hive's first drivers took these as settings.
		name = strings.NewReplacer("hive.server2.transport.mode", "transportMode", "hive.server2.thrift.http.path", "httpPath").Replace(name)
		if err := unsupported[strings.ToLower(name)]; err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(known, func(option string) bool { return strings.EqualFold(option, name) }); i >= 0 {
			name = known[i]
		} else if !strings.Contains(name, ".") {
			return nil, fmt.Errorf("the URL has an option that is neither one of %s nor a setting such as tez.queue.name", strings.Join(known, ", "))
		}
		if name == "auth" && strings.EqualFold(value, "kerberos") {
			return nil, errKerberos
		}
		query.Set(name, value)
	}
	return query, nil
}

// address is what a URL says.
type address struct {
	hostPort       string
	user, password string
	sasl           bool
	tls            *tls.Config // Nil for none.
	httpPath       string      // Empty for the binary transport.
	connectTimeout time.Duration
	settings       map[string]string
}

func parse(text string) (address, error) {
	text, err := Standardize(text)
	if err != nil {
		return address{}, err
	}
	parsed, err := url.Parse(text)
	if err != nil {
		return address{}, errMalformed
	}
	query := parsed.Query()
	// A server that checks no password still refuses an empty one.
	password, _ := parsed.User.Password()
	a := address{user: cmp.Or(parsed.User.Username(), "anonymous"), password: cmp.Or(password, "anonymous"), settings: map[string]string{}}
	for name := range query {
		if strings.Contains(name, ".") {
			a.settings[name] = query.Get(name)
		}
	}

	switch strings.ToLower(query.Get("auth")) {
	case "", "none", "ldap", "custom", "pam", "plain":
		a.sasl = true
	case "nosasl":
	default:
		return address{}, errors.New("auth must be noSasl, or else be left out: the default serves NONE, LDAP, PAM and CUSTOM")
	}
	port := "10000"
	switch strings.ToLower(query.Get("transportMode")) {
	case "", "binary":
	case "http":
		port, a.httpPath = "10001", "/"+strings.TrimPrefix(cmp.Or(query.Get("httpPath"), "cliservice"), "/")
	default:
		return address{}, errors.New("transportMode must be binary or http")
	}
	port = cmp.Or(parsed.Port(), port)
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
		return address{}, errors.New("the port must be from 1 to 65535")
	}
	a.hostPort = net.JoinHostPort(parsed.Hostname(), port)
	if a.connectTimeout, err = time.ParseDuration(cmp.Or(query.Get("connect-timeout"), "30s")); err != nil || a.connectTimeout <= 0 {
		return address{}, errors.New("connect-timeout must be a positive duration with a unit, such as 30s")
	}
	a.tls, err = configureTLS(parsed.Hostname(), query)
	return a, err
}

// configureTLS always has the server's certificate and name verified, as the JDBC driver does.
func configureTLS(host string, query url.Values) (*tls.Config, error) {
	secure, err := strconv.ParseBool(strings.ToLower(cmp.Or(query.Get("ssl"), strconv.FormatBool(query.Has("ssl-ca")))))
	switch {
	case err != nil:
		return nil, errors.New("ssl must be true or false")
	case !secure && query.Has("ssl-ca"):
		return nil, errors.New("ssl=false would ignore ssl-ca")
	case !secure:
		return nil, nil
	}
	config := &tls.Config{ServerName: host}
	if query.Has("ssl-ca") {
		pem, err := os.ReadFile(query.Get("ssl-ca"))
		if err != nil {
			return nil, fmt.Errorf("ssl-ca: %w", err)
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, errors.New("ssl-ca holds no certificate in PEM form")
		}
	}
	return config, nil
}
