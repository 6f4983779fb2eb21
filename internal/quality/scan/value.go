package scan

import (
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/security/masking/mask"
)

// maxDigits is the longest number that every engine holds exactly.
const maxDigits = 38

// TimeLayout is how a [Dialect] is given a time.
const TimeLayout = "2006-01-02 15:04:05.999999"

const day = 24 * time.Hour

var numeral = regexp.MustCompile(`^[-+]?(\d{1,80}(\.\d{0,80})?|\.\d{1,80})([eE][-+]?\d{1,2})?$`)

// rational takes a numeral.
func rational(text string) *big.Rat { return lo.Must(new(big.Rat).SetString(text)) }

// parseNumber returns a number in plain decimal digits.
func parseNumber(text string) (string, bool) {
	if !numeral.MatchString(text) {
		return "", false
	}
	number := rational(text)
	decimals, _ := number.FloatPrec()
	plain := number.FloatString(decimals)
	return plain, len(strings.NewReplacer("-", "", ".", "").Replace(plain)) <= maxDigits
}

// parseTime reads a date or a time in ISO's order. One without an offset is in zone.
func parseTime(text string, zone *time.Location) (time.Time, bool) {
	text = strings.Replace(text, "T", " ", 1)
	for _, layout := range []string{time.DateOnly, time.DateTime, "2006-01-02 15:04", time.DateTime + "Z07:00", time.DateTime + "Z07"} {
		if t, err := time.ParseInLocation(layout, text, zone); err == nil {
			return t, t.UTC().Year() >= 1 && t.UTC().Year() <= 9999
		}
	}
	return time.Time{}, false
}

var wholeDays = regexp.MustCompile(`^(\d{1,4})d`)

// parseAge reads a duration as Go does, which may start with days.
func parseAge(text string) (time.Duration, error) {
	age, err := time.ParseDuration(wholeDays.ReplaceAllStringFunc(text, func(days string) string {
		return strconv.Itoa(24*lo.Must(strconv.Atoi(days[:len(days)-1]))) + "h"
	}))
	if err != nil || age <= 0 {
		return 0, catalog.Invalid("maxAge is %.80q, and must be a positive duration with a unit, such as 90m, 36h or 2d", text)
	}
	return age, nil
}

func isTime(kind mask.Kind) bool { return kind == mask.Date || kind == mask.Timestamp }

// MySQL's booleans are integers, so either kind takes both spellings.
var truths = map[string]bool{"true": true, "1": true, "false": false, "0": false}

// literal returns a value as SQL, if the column can hold it.
func (t *table) literal(c Column, value string) (string, error) {
	plain, fits := value, c.Kind == mask.Text
	switch truth, isTruth := truths[strings.ToLower(value)]; {
	case c.Kind == mask.Boolean:
		plain, fits = strconv.FormatBool(truth), isTruth
	case c.Kind == mask.Integer && isTruth:
		plain, fits = lo.Ternary(truth, "1", "0"), true
	case c.Kind.IsNumber():
		plain, fits = parseNumber(value)
	case isTime(c.Kind):
		var at time.Time
		at, fits = parseTime(value, time.UTC)
		plain = at.UTC().Format(TimeLayout)
	}
	if !fits {
		return "", catalog.Conflict("the column %q has the type %s, which does not compare with %.80q", c.Name, typeName(c), value)
	}
	return t.Literal(c, plain), nil
}

// typeName leaves out what is in brackets, which for an enum is its values.
func typeName(c Column) string {
	name, _, _ := strings.Cut(c.Type, "(")
	return name
}

func plural(n int64, noun string) string {
	return humanize.Comma(n) + " " + noun + lo.Ternary(n == 1, "", "s")
}
