package main

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"
	"github.com/spf13/cobra"
)

// instant is the value of an --as-of flag. It is zero for now.
type instant struct{ time.Time }

func addAsOfFlag(cmd *cobra.Command) *instant {
	at := &instant{}
	cmd.Flags().Var(at, "as-of", "use the lineage of this time, as 2026-03-01 (00:00 UTC) or 2026-03-01T09:30:00+01:00")
	return at
}

func (i *instant) String() string { return lo.Ternary(i.IsZero(), "", i.Format(time.RFC3339)) }

func (i *instant) Type() string { return "TIME" }

func (i *instant) Set(value string) error {
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if at, err := time.Parse(layout, value); err == nil {
			if at.IsZero() {
				return errors.New("that is the zero time, which stands for an unset one; give a later time, or none for now")
			}
			i.Time = at
			return nil
		}
	}
	return errors.New("give a day, as 2026-03-01, or a time with its zone, as 2026-03-01T09:30:00Z")
}

// enumValues returns the values of one of the API's enums that a flag names, in any letter case.
func enumValues[E ~string](flag string, names []string, all []E) ([]E, error) {
	var values []E
	for _, name := range names {
		value := E(strings.ToUpper(strings.ReplaceAll(strings.TrimSpace(name), "-", "_")))
		if !slices.Contains(all, value) {
			return nil, usageErrorf("--%s is %q; choose one of %s", flag, name, listNames(all))
		}
		values = append(values, value)
	}
	return values, nil
}

// word is a value of one of the API's enums as the command line writes it.
func word[E ~string](value E) string { return strings.ToLower(string(value)) }

func listNames[T ~string](values []T) string {
	return strings.Join(lo.Map(values, func(value T, _ int) string { return word(value) }), ", ")
}

// tidy drops the spaces and the empty items of a list that was given with commas.
func tidy(items []string) []string {
	return lo.Compact(lo.Map(items, func(item string, _ int) string { return strings.TrimSpace(item) }))
}

func atLeastOne(flag string, value int) error {
	if value < 1 {
		return usageErrorf("--%s must be at least 1", flag)
	}
	return nil
}
