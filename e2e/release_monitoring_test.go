//go:build release

package e2e

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/testenv"
)

func TestReleaseAlerts(t *testing.T) {
	shell(t, "../deploy/monitoring", `"$1" check rules alerts.yaml && "$1" test rules alerts_test.yaml`, testenv.Tool(t, "prometheus", "promtool"))
}

func TestReleaseDashboard(t *testing.T) {
	s, folder := startServer(t, embedded), t.TempDir()
	config := fmt.Sprintf(`scrape_configs: [{job_name: headwater, scrape_interval: 1s, static_configs: [{targets: [%q]}]}]`, strings.TrimPrefix(s.url, "http://"))
	require.NoError(t, os.WriteFile(filepath.Join(folder, "prometheus.yml"), []byte(config), 0o600))
	free := lo.Must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))
	require.NoError(t, free.Close())
	process := exec.CommandContext(t.Context(), testenv.Tool(t, "prometheus", "prometheus"),
		"--config.file=prometheus.yml", "--storage.tsdb.path=data", "--web.listen-address="+free.Addr().String())
	process.Dir = folder
	require.NoError(t, process.Start())
	t.Cleanup(func() { _ = process.Wait() }) // The end of the test kills it.
	prometheus := &server{t: t, url: "http://" + free.Addr().String()}
	s.until("Prometheus is ready", func() bool {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", free.Addr().String())
		return err == nil && conn.Close() == nil && prometheus.send(http.MethodGet, "/-/ready", nil, nil).status == http.StatusOK
	})

	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	require.NoError(t, json.Unmarshal(lo.Must(os.ReadFile("../deploy/monitoring/dashboard.json")), &dashboard))
	require.NotEmpty(t, dashboard.Panels)
	lacking := regexp.MustCompile(`kafka|standby`) // Other tests find the metrics of these.
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			query := strings.NewReplacer("$job", "headwater", "$__rate_interval", "1m").Replace(target.Expr)
			s.until("there is a value of "+query, func() bool {
				s.postGraphQL(cheapQuery)
				answer := prometheus.send(http.MethodGet, "/api/v1/query?query="+url.QueryEscape(query), nil, nil)
				require.Equal(t, http.StatusOK, answer.status, answer.body)
				return lacking.MatchString(query) || strings.Contains(answer.body, `"value"`) && !strings.Contains(answer.body, "NaN")
			})
		}
	}
}
