package catalog

import (
	"strings"
	"unicode/utf8"
)

// Limits on what the catalog stores and returns.
const (
	MaxNameBytes = 1024
	MaxTextBytes = 1 << 20
	MaxColumns   = 20_000
	MaxTags      = 1000
	MaxPageSize  = 1000
)

// CheckName refuses a name that is blank, too long or not storable. The error starts with what.
func CheckName(what, name string) error {
	if strings.TrimSpace(name) == "" {
		return Invalid("%s is empty", what)
	}
	return checkString(what, name, MaxNameBytes)
}

// CheckText refuses free text that is too long or not storable. The error starts with what.
func CheckText(what, text string) error {
	return checkString(what, text, MaxTextBytes)
}

// CheckStorable refuses text of any length that is not storable. The error starts with what.
func CheckStorable(what, text string) error {
	return checkString(what, text, len(text))
}

// CheckTags refuses too many tags, or one that is not a valid name.
func CheckTags(tags []string) error {
	if len(tags) > MaxTags {
		return LimitExceeded("%d tags are more than the limit of %d", len(tags), MaxTags)
	}
	for _, tag := range tags {
		if err := CheckName("a tag", tag); err != nil {
			return err
		}
	}
	return nil
}

// CheckColumns refuses too many columns, or one that is not storable.
func CheckColumns(columns []Column) error {
	if len(columns) > MaxColumns {
		return LimitExceeded("%d columns are more than the limit of %d", len(columns), MaxColumns)
	}
	for _, column := range columns {
		if err := column.check(); err != nil {
			return err
		}
	}
	return nil
}

func (c Column) check() error {
	if err := CheckName("a column's name", c.Name); err != nil {
		return err
	}
	if err := CheckText("a column's type", c.Type); err != nil {
		return err
	}
	if err := CheckText("a column's structure", c.Structure); err != nil {
		return err
	}
	return CheckText("a column's description", c.Description)
}

func checkString(what, s string, maxBytes int) error {
	switch {
	case len(s) > maxBytes:
		return LimitExceeded("%s has %d bytes, more than the limit of %d: %.40q…", what, len(s), maxBytes, s)
	case strings.IndexByte(s, 0) >= 0:
		return Invalid("%s contains a NUL character: %.80q", what, s)
	case !utf8.ValidString(s):
		return Invalid("%s is not valid UTF-8: %.80q", what, s)
	}
	return nil
}

// CheckOptionalName is CheckName for a name that may be left empty.
func CheckOptionalName(what, name string) error {
	if name == "" {
		return nil
	}
	return CheckName(what, name)
}
