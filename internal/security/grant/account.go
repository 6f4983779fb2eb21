package grant

import (
	"strings"
	"unicode"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
)

// maxPostgresName is where PostgreSQL cuts an identifier, and so takes it for another.
const maxPostgresName = 63

// Account is a login to a source. Its JSON form is stored.
type Account struct {
	Name string `json:"name"`
	Host string `json:"host,omitempty"` // Only in MySQL.
}

func (a Account) String() string {
	if a.Host == "" {
		return a.Name
	}
	return a.Name + "@" + a.Host
}

// ParseAccount reads an account's name, with or without the quotes of its engine. It refuses one that stands for
// everybody. MySQL's must say its host, where MySQL would assume any.
func ParseAccount(engine connection.Engine, text string) (Account, error) {
	text = strings.TrimSpace(text)
	account := Account{Name: unquote(text)}
	if engine == connection.MySQL {
		at := strings.LastIndexByte(text, '@')
		if at < 0 || unquote(text[at+1:]) == "" {
			return account, catalog.Invalid("an account of MySQL is written name@host, as mysql.user has it; %.80q has no host", text)
		}
		account = Account{Name: unquote(text[:at]), Host: strings.ToLower(unquote(text[at+1:]))}
		if err := checkIdentifier(engine, "an account's host", account.Host); err != nil {
			return account, err
		}
	}
	// Quotes do not keep PostgreSQL from taking "public" for everybody.
	if strings.EqualFold(account.Name, "public") || engine == connection.Postgres && strings.HasPrefix(account.Name, "pg_") {
		return account, catalog.Invalid("%q is built into the database, and is nobody's own account", account.Name)
	}
	return account, checkIdentifier(engine, "an account's name", account.Name)
}

func unquote(text string) string {
	if len(text) < 2 || !strings.ContainsAny(text[:1], "'\"`") || text[0] != text[len(text)-1] {
		return text
	}
	return strings.ReplaceAll(text[1:len(text)-1], text[:1]+text[:1], text[:1])
}

// checkIdentifier refuses a name that quotes would not keep whole, or that a person could not check by eye.
func checkIdentifier(engine connection.Engine, what, name string) error {
	switch {
	case strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsGraphic(r) }):
		return catalog.Invalid("%s has an invisible character: %.80q", what, name)
	case engine == connection.Postgres && len(name) > maxPostgresName:
		return catalog.Invalid("%s has more than the %d bytes that PostgreSQL keeps: %.80q", what, maxPostgresName, name)
	case engine == connection.Hive && strings.ContainsAny(name, `;$\`):
		return catalog.Invalid(`%s has a ; $ or \, which Hive's clients act on even in quotes: %.80q`, what, name)
	}
	return catalog.CheckName(what, name)
}
