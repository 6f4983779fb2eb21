package hiveclean

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSpellingsOfAFolder(t *testing.T) {
	for key, locations := range map[string][]string{
		"/dw/t/":     {"/dw/t", "file:/dw/t/", "file:///dw//t", "hdfs://nn:8020/dw/x/../t", "viewfs://cluster/dw/t"},
		"lake/dw/t/": {"s3://lake/dw/t", "S3A://key@Lake/dw/t/"},
		"lake/":      {"s3a://lake", "s3a://lake/"},
		"/dw/a:b/":   {"/dw/a:b"},
	} {
		for _, location := range locations {
			assert.Equal(t, key, folderKey(location), location)
		}
	}
}
