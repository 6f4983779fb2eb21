// Package mask hides single values. It does no I/O, and none of its errors holds a value.
package mask

import (
	"slices"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Stars stands for whatever is hidden. It does not tell how long that was.
const Stars = "****"

// Limits on a mask's settings.
const (
	MaxKept = 32
	MaxStep = 1_000_000_000_000_000
)

// Method is a way to hide values. The schema describes each.
type Method string

// The methods.
const (
	Redact     Method = "REDACT"
	Partial    Method = "PARTIAL"
	Hash       Method = "HASH"
	Generalize Method = "GENERALIZE"
	Nullify    Method = "NULLIFY"
	Encrypt    Method = "ENCRYPT"
	Clear      Method = "CLEAR"
)

// byStrictness starts with the method that shows most.
var byStrictness = []Method{Clear, Partial, Generalize, Hash, Encrypt, Redact, Nullify}

// NeedsKey reports whether the method can be applied only where the tenant's keys are.
func (m Method) NeedsKey() bool { return m == Hash || m == Encrypt }

// Parses reports whether the method shows a part of a value, and so relies on its form.
func (m Method) Parses() bool { return m == Partial || m == Generalize }

// Mask is a method with its settings. Its JSON form is stored.
type Mask struct {
	Method Method `json:"method"`

	// Partial keeps so many characters at each end of a value that has at least MinLength.
	KeepFirst int `json:"keepFirst,omitempty"`
	KeepLast  int `json:"keepLast,omitempty"`
	MinLength int `json:"minLength,omitempty"`

	To   Generalization `json:"to,omitempty"`
	Step int64          `json:"step,omitempty"` // Of Multiple.
}

// Checked refuses settings that are missing or out of place. It raises MinLength until a third of each value is hidden.
func (m Mask) Checked() (Mask, error) {
	kept := m.KeepFirst + m.KeepLast
	switch {
	case !slices.Contains(byStrictness, m.Method):
		return m, catalog.Invalid("%.40q is no masking method", m.Method)
	case m.Method != Partial && (m.KeepFirst != 0 || m.KeepLast != 0 || m.MinLength != 0):
		return m, catalog.Invalid("keepFirst, keepLast and minLength belong to PARTIAL, not to %s", m.Method)
	case m.Method == Partial && (min(m.KeepFirst, m.KeepLast) < 0 || max(m.KeepFirst, m.KeepLast) > MaxKept || kept == 0):
		return m, catalog.Invalid("PARTIAL needs keepFirst or keepLast, each from 0 to %d", MaxKept)
	case m.MinLength < 0 || m.MinLength > catalog.MaxNameBytes:
		return m, catalog.Invalid("minLength must be from 0 to %d", catalog.MaxNameBytes)
	case m.Method != Generalize && m.To != "":
		return m, catalog.Invalid("generalizeTo belongs to GENERALIZE, not to %s", m.Method)
	case m.Method == Generalize && m.To != Multiple && m.To.Shapes() == nil:
		return m, catalog.Invalid("GENERALIZE needs generalizeTo")
	case m.To != Multiple && m.Step != 0:
		return m, catalog.Invalid("step belongs to generalizeTo: MULTIPLE")
	case m.To == Multiple && (m.Step < 1 || m.Step > MaxStep):
		return m, catalog.Invalid("MULTIPLE needs a step from 1 to %d", int64(MaxStep))
	}
	m.MinLength = max(m.MinLength, kept+(kept+1)/2)
	return m, nil
}

// Strictest returns the mask for a value that falls under all of masks. Their order does not matter. Where two would
// each show a part that the other hides, it redacts.
func Strictest(masks ...Mask) Mask {
	result, clash := Mask{Method: Clear}, false
	strictest := Clear
	for _, m := range masks {
		if slices.Index(byStrictness, m.Method) > slices.Index(byStrictness, strictest) {
			strictest = m.Method
		}
		if m.Method.Parses() && !clash {
			result, clash = common(result, m)
		}
	}
	switch {
	case !strictest.Parses():
		return Mask{Method: strictest}
	case clash:
		return Mask{Method: Redact}
	default:
		return result
	}
}

// common returns a mask that shows only what both of these show.
func common(a, b Mask) (_ Mask, clash bool) {
	switch {
	case a.Method == Clear || a == b:
		return b, false
	case a.Method == Partial && b.Method == Partial:
		a.KeepFirst, a.KeepLast, a.MinLength = min(a.KeepFirst, b.KeepFirst), min(a.KeepLast, b.KeepLast), max(a.MinLength, b.MinLength)
		return a, a.KeepFirst+a.KeepLast == 0
	case a.To == Year && b.To == Month, a.To == Month && b.To == Year:
		return Mask{Method: Generalize, To: Year}, false
	case a.To == Multiple && b.To == Multiple:
		a.Step = commonMultiple(a.Step, b.Step)
		return a, a.Step == 0
	default:
		return a, true
	}
}

// commonMultiple returns the least one, or 0 if that is more than MaxStep.
func commonMultiple(a, b int64) int64 {
	divisor := a
	for rest := b; rest != 0; {
		divisor, rest = rest, divisor%rest
	}
	if a/divisor > MaxStep/b {
		return 0
	}
	return a / divisor * b
}
