package catalog

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCountJSON(t *testing.T) {
	for text, want := range map[string][2]int{
		``:                          {0, 0},
		` 12 `:                      {0, 1},
		`[ ]`:                       {0, 1},
		`[[], {}, [null]]`:          {1, 5},
		`{"a": {"b": 1, "c": [2]}}`: {2, 5},
		`["{,[\"", "\\", {}]`:       {1, 4},
		`["never closed, {`:         {0, 2},
	} {
		objects, values := countJSON([]byte(text))
		assert.Equal(t, want, [2]int{objects, values}, text)
	}
}
