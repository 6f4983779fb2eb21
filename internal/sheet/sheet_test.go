package sheet_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/headwater-catalog/headwater/internal/sheet"
)

func TestAppendText(t *testing.T) {
	for cell, want := range map[string]string{
		"": `""`, "a;=1": `"a;=1"`, `a"`: `"a"""`, "a=1": "a=1", "订单": "订单",
		"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@a": "'@a", "\t=1": "\"'\t=1\"", "\r=1": "\"'\r=1\"",
	} {
		assert.Equal(t, want, string(sheet.AppendText(nil, []byte(cell))))
	}
}
