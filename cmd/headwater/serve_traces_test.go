package main

import (
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
)

func TestTracesAreSentOnlyWhenAskedFor(t *testing.T) {
	const endpoint = "OTEL_EXPORTER_OTLP_ENDPOINT=http://collector "
	for variables, want := range map[string]string{
		"":                          "off",
		"OTEL_SERVICE_NAME=catalog": "off",
		endpoint:                    "on",
		"OTEL_TRACES_EXPORTER=OTLP": "on",
		"OTEL_EXPORTER_OTLP_TRACES_ENDPOINT=http://collector":                                          "on",
		endpoint + "OTEL_SDK_DISABLED=TRUE":                                                            "off",
		endpoint + "OTEL_TRACES_EXPORTER=none":                                                         "off",
		endpoint + "OTEL_TRACES_EXPORTER=zipkin":                                                       "unsupported",
		endpoint + "OTEL_EXPORTER_OTLP_PROTOCOL=grpc":                                                  "unsupported",
		endpoint + "OTEL_EXPORTER_OTLP_PROTOCOL=grpc OTEL_EXPORTER_OTLP_TRACES_PROTOCOL=http/protobuf": "on",
	} {
		env := lo.Associate(strings.Fields(variables), func(variable string) (string, string) {
			name, value, _ := strings.Cut(variable, "=")
			return name, value
		})
		wanted, err := tracesWanted(func(name string) string { return env[name] })
		assert.Equal(t, want, lo.If(err != nil, "unsupported").ElseIf(wanted, "on").Else("off"), variables)
	}
}
