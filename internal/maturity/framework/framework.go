// Package framework reads maturity frameworks from YAML, and holds Headwater's own two.
package framework

import (
	"cmp"
	"iter"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/maturity/measure"
)

// Framework is levels, and the controls that each asks for. Its JSON form is stored. It is shared, and never changed.
type Framework struct {
	Name        string   `json:"name"`
	Title       Text     `json:"title"`
	Description Text     `json:"description"`
	BuiltIn     bool     `json:"builtIn,omitempty"`
	Levels      []Level  `json:"levels"`
	Domains     []Domain `json:"domains"`

	File string `json:"-"` // What it was read from.
}

// Text is a text in the portal's languages.
type Text struct {
	En      string `json:"en"`
	Chinese string `json:"zh,omitempty"`
}

// Zh returns the Chinese, or else the English.
func (t Text) Zh() string { return cmp.Or(t.Chinese, t.En) }

// Level is one step.
type Level struct {
	Number      int  `json:"number"` // From 1.
	Title       Text `json:"title"`
	Description Text `json:"description"`
}

// Domain is the controls on one subject.
type Domain struct {
	Key      string    `json:"key"`
	Title    Text      `json:"title"`
	Controls []Control `json:"controls"`
}

// Control is one thing that a level asks of a team.
type Control struct {
	Key      string `json:"key"` // In capitals.
	Level    int    `json:"level"`
	Title    Text   `json:"title"`
	Guidance Text   `json:"guidance"`
	// With a measure, it has either a percentage that must pass or a count that may fall short.
	MeasureName string `json:"measure,omitempty"`
	AtLeast     *int   `json:"atLeast,omitempty"`
	AtMost      *int   `json:"atMost,omitempty"`
	ValidDays   int    `json:"validDays"` // Of an attestation.
}

// Measure returns nil for a control that is only attested.
func (c *Control) Measure() *measure.Measure { return measure.Named(c.MeasureName) }

// Required returns how many of so many measured datasets must pass. However many may fall short, one must.
func (c *Control) Required(total int) int {
	if c.AtMost != nil {
		return max(total-*c.AtMost, min(total, 1))
	}
	return (total*lo.FromPtr(c.AtLeast) + 99) / 100
}

// Terms identifies what an attestation of the control vouches for. Its level, its place and translations are no part of that.
func (c *Control) Terms() catalog.Digest {
	return catalog.DigestOf([]any{c.Title.En, c.Guidance.En, c.MeasureName, c.AtLeast, c.AtMost, c.ValidDays})
}

// Controls yields them all, in the file's order.
func (f *Framework) Controls() iter.Seq[*Control] {
	return func(yield func(*Control) bool) {
		for _, domain := range f.Domains {
			for i := range domain.Controls {
				if !yield(&domain.Controls[i]) {
					return
				}
			}
		}
	}
}

// Control returns the one with a key, in any letter case, or nil.
func (f *Framework) Control(key string) *Control {
	for control := range f.Controls() {
		if control.Key == Key(key) {
			return control
		}
	}
	return nil
}

// Key returns a control's key as it is stored.
func Key(typed string) string { return strings.ToUpper(strings.TrimSpace(typed)) }

// Name returns a framework's name as it is stored.
func Name(typed string) string { return strings.ToLower(strings.TrimSpace(typed)) }

// Changes is how one version of a framework differs from the one before, by the keys of controls.
type Changes struct{ Added, Changed, Removed []string }

// Compare returns the changes from before, which may be nil, to after.
func Compare(before, after *Framework) (changes Changes) {
	before = cmp.Or(before, &Framework{})
	for control := range after.Controls() {
		if former := before.Control(control.Key); former == nil {
			changes.Added = append(changes.Added, control.Key)
		} else if former.Terms() != control.Terms() {
			changes.Changed = append(changes.Changed, control.Key)
		}
	}
	for control := range before.Controls() {
		if after.Control(control.Key) == nil {
			changes.Removed = append(changes.Removed, control.Key)
		}
	}
	return changes
}
