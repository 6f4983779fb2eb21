package mask

import (
	"bytes"
	"regexp"
	"strconv"
)

// Generalization is what Generalize keeps of a value. The schema describes each.
type Generalization string

// The generalizations.
const (
	Multiple   Generalization = "MULTIPLE"
	Year       Generalization = "YEAR"
	Month      Generalization = "MONTH"
	Network    Generalization = "NETWORK"
	MailDomain Generalization = "MAIL_DOMAIN"
	Region     Generalization = "REGION"
)

// Shape is one form of value that a generalization understands. Masked views use the same patterns, so these have no
// backslash, no quote and no capturing group, and mean the same to RE2, PostgreSQL, ICU and Java.
type Shape struct {
	Valid, Keep   *regexp.Regexp
	Before, After string // Go around what is kept.
}

// NumberPattern matches the numbers that Multiple understands. They fit a 64-bit integer, and Hive's DECIMAL.
const NumberPattern = `^-?[0-9]{1,18}(?:[.][0-9]{1,20})?$`

const (
	datePattern = `^[0-9]{4}-[0-9]{2}-[0-9]{2}`
	provinces   = `^(?:北京|天津|上海|重庆|河北|山西|辽宁|吉林|黑龙江|江苏|浙江|安徽|福建|江西|山东|河南|湖北|湖南|广东|海南|四川|贵州|云南|陕西|甘肃|青海|台湾|内蒙古|广西|西藏|宁夏|新疆|香港|澳门)`
)

var shapes = map[Generalization][]Shape{
	Year:  {shape(datePattern, "", `^[0-9]{4}`, "")},
	Month: {shape(datePattern, "", `^[0-9]{4}-[0-9]{2}`, "")},
	Network: {
		shape(`^[0-9]{1,3}(?:[.][0-9]{1,3}){3}$`, "", `^[0-9]+[.][0-9]+[.][0-9]+`, ".0/24"),
		shape(`^[0-9a-fA-F]{1,4}:[0-9a-fA-F]{1,4}:[0-9a-fA-F:.]+$`, "", `^[0-9a-fA-F]+:[0-9a-fA-F]+`, "::/32"),
	},
	MailDomain: {shape(`^[^@ ]+@[A-Za-z0-9.-]+$`, Stars, `@[A-Za-z0-9.-]+$`, "")},
	Region: {
		shape(provinces, "", provinces, ""),
		shape(`^[^,]+,[^,]+(?:,[^,]+)*, *[A-Za-z][A-Za-z .]*$`, "", `[A-Za-z][A-Za-z .]*$`, ""),
	},
}

func shape(valid, before, keep, after string) Shape {
	return Shape{Valid: regexp.MustCompile(valid), Keep: regexp.MustCompile(keep), Before: before, After: after}
}

// Shapes returns the forms to try, in order. Multiple has none.
func (g Generalization) Shapes() []Shape { return shapes[g] }

func appendShaped(dst, value []byte, shapes []Shape) []byte {
	for _, s := range shapes {
		if s.Valid.Match(value) {
			return append(append(append(dst, s.Before...), s.Keep.Find(value)...), s.After...)
		}
	}
	return append(dst, Stars...)
}

// appendDate is appendShaped for Year and Month, which are common enough in large tables to do without a pattern.
func appendDate(dst, value []byte, kept int) []byte {
	if len(value) < len("2006-01-02") || value[4] != '-' || value[7] != '-' ||
		!isDigits(value[:4], 4) || !isDigits(value[5:7], 2) || !isDigits(value[8:10], 2) {
		return append(dst, Stars...)
	}
	return append(dst, value[:kept]...)
}

// appendMultiple rounds down. It returns nil for what NumberPattern does not match, as stars are no number.
func appendMultiple(dst, value []byte, step int64) []byte {
	digits, negative := bytes.CutPrefix(value, []byte("-"))
	whole, fraction, hasFraction := bytes.Cut(digits, []byte("."))
	if !isDigits(whole, 18) || hasFraction && !isDigits(fraction, 20) {
		return nil
	}
	var floor int64
	for _, digit := range whole {
		floor = 10*floor + int64(digit-'0')
	}
	if negative {
		floor = -floor
		if len(bytes.TrimRight(fraction, "0")) > 0 {
			floor--
		}
	}
	return strconv.AppendInt(dst, floor-(floor%step+step)%step, 10)
}

func isDigits(text []byte, most int) bool {
	for _, c := range text {
		if c < '0' || c > '9' {
			return false
		}
	}
	return len(text) > 0 && len(text) <= most
}
