package superset

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/headwater-catalog/headwater/internal/testenv"
)

func TestWhatPeopleWroteOutlastsAnyWriteBack(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		words := rapid.Map(rapid.SliceOf(rapid.SampledFrom([]string{"a", "é", " ", "\n", "\r\n", " [Headwater 000000]", "*"})),
			func(parts []string) string { return strings.Join(parts, "") })
		people := words.Draw(t, "people")
		text := people
		for _, lines := range rapid.SliceOf(rapid.SliceOfN(words, 0, 3)).Draw(t, "passes") {
			text = withLines(text, lines...)
			require.Equal(t, text, withLines(text, lines...))
			require.Equal(t, people, theirs(text))
		}
		require.Equal(t, people, withLines(text))
	})
}

func TestWordsThatPeopleTouch(t *testing.T) {
	written := withDescription("", "Old.")
	assert.Equal(t, sign("New."), withDescription(written, "New."))
	assert.Equal(t, "Mine.", withDescription(written+"\nMine.", "New."))
	edited := strings.Replace(written, "Old", "Mine", 1)
	assert.Equal(t, edited, withDescription(edited, "New."))
	assert.Equal(t, "Above.\nBelow.", withLines(withLines("Above.", "Stale.")+"\nBelow."))
}

func TestNamesStayTextInAWarning(t *testing.T) {
	assert.Equal(t, `\[a\](https\://b) \<img\> \_c\_`, asText("[a](https://b) <img> _c_"))
}
