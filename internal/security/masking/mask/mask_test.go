package mask

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func partial(first, last int) Mask {
	m, _ := Mask{Method: Partial, KeepFirst: first, KeepLast: last}.Checked()
	return m
}

func to(g Generalization) Mask { return Mask{Method: Generalize, To: g} }

func multiple(step int64) Mask { return Mask{Method: Generalize, To: Multiple, Step: step} }

func TestCheckedNamesWhatIsWrong(t *testing.T) {
	for cause, m := range map[string]Mask{
		"no masking method":    {Method: "SCRAMBLE"},
		"belong to PARTIAL":    {Method: Hash, KeepLast: 4},
		"needs keepFirst or":   {Method: Partial},
		"each from 0 to 32":    {Method: Partial, KeepFirst: -1, KeepLast: 4},
		"minLength must be":    {Method: Partial, KeepLast: 4, MinLength: -1},
		"needs generalizeTo":   {Method: Generalize},
		"belongs to GENERALIZ": {Method: Redact, To: Year},
		"step belongs to":      {Method: Generalize, To: Year, Step: 10},
		"needs a step":         multiple(0),
	} {
		_, err := m.Checked()
		assert.ErrorContains(t, err, cause)
	}
}

func TestStrictest(t *testing.T) {
	redact := Mask{Method: Redact}
	for _, c := range []struct{ a, b, want Mask }{
		{Mask{Method: Clear}, partial(3, 4), partial(3, 4)},
		{partial(3, 4), partial(6, 2), Mask{Method: Partial, KeepFirst: 3, KeepLast: 2, MinLength: 12}},
		{partial(3, 0), partial(0, 4), redact},
		{partial(3, 4), to(Year), redact},
		{to(Month), to(Year), to(Year)},
		{to(Network), to(MailDomain), redact},
		{multiple(10), multiple(25), multiple(50)},
		{multiple(MaxStep), multiple(7), redact},
		{Mask{Method: Hash}, partial(3, 4), Mask{Method: Hash}},
		{Mask{Method: Hash}, Mask{Method: Encrypt}, Mask{Method: Encrypt}},
		{redact, Mask{Method: Encrypt}, redact},
		{redact, Mask{Method: Nullify}, Mask{Method: Nullify}},
	} {
		assert.Equal(t, c.want, Strictest(c.a, c.b), "%v and %v", c.a, c.b)
	}
	all := []Mask{{Method: Clear}, {Method: Hash}, partial(3, 0), partial(0, 4), partial(2, 2), to(Year), to(Month), multiple(4), multiple(6)}
	rapid.Check(t, func(t *rapid.T) {
		masks := rapid.SliceOfN(rapid.SampledFrom(all), 0, 4).Draw(t, "masks")
		require.Equal(t, Strictest(masks...), Strictest(rapid.Permutation(masks).Draw(t, "order")...))
	})
}

func TestEqualValuesAreHashedAsOne(t *testing.T) {
	spelling := func(kind Kind, value string) string {
		return string(Mask{Method: Hash}.Func(kind, func(dst, value []byte) []byte { return append(dst, value...) })([]byte{}, []byte(value)))
	}
	for _, c := range []struct {
		kind        Kind
		value, want string
	}{
		{Integer, "100", "100"}, {Integer, "00042", "42"}, {Integer, "0", "0"}, {Decimal, "100.00", "100"}, {Decimal, "-0.50", "-0.5"},
		{Float, "-0", "0"}, {Float, "1e+20", "100000000000000000000"}, {Float, "1.5e-7", "0.00000015"}, {Float, "NaN", "NaN"},
		{Boolean, "t", "1"}, {Boolean, "f", "0"}, {Text, "007.50", "007.50"},
		{Timestamp, "2026-03-14 09:30:00.500+00", "2026-03-14 09:30:00.5"}, {Timestamp, "2026-03-14 09:30:00.000000", "2026-03-14 09:30:00"},
	} {
		assert.Equal(t, c.want, spelling(c.kind, c.value))
	}
}

// Views evaluate the patterns, so the code that stands in for them must agree.
func TestDatesNeedNoPattern(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := []byte(rapid.StringMatching(`[0-9]{3,5}[-/][0-9x]{2}-[0-9x]{1,3}( 10:00)?`).Draw(t, "value"))
		for _, g := range []Generalization{Year, Month} {
			require.Equal(t, string(appendShaped(nil, value, g.Shapes())), string(to(g).Func(Text, nil)([]byte{}, value)))
		}
	})
}
