package testenv

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// SupersetPassword is that of the user admin. It needs escaping in a URL.
const SupersetPassword = "s3cr/t-pass"

// Only what a test needs differs from the defaults, so tokens against forged requests stay on.
const supersetConfig = `SECRET_KEY = "a key for tests, on loopback only, of some length"
FEATURE_FLAGS = {"ENABLE_TEMPLATE_PROCESSING": True, "TAGGING_SYSTEM": True}
`

// Superset is a server with a client of its administrator.
type Superset struct {
	// Address is its host and port.
	Address string

	client *http.Client
	header http.Header
}

// StartSuperset starts an empty Apache Superset on loopback, and ends it with t. It is installed on first use.
func StartSuperset(t testing.TB) *Superset {
	t.Helper()
	bin, home := script(t, "install", "python-superset"), t.TempDir()
	config := filepath.Join(home, "superset_config.py")
	require.NoError(t, os.WriteFile(config, []byte(supersetConfig), 0o600))
	command := func(program string, args ...string) *exec.Cmd {
		cmd := exec.CommandContext(context.WithoutCancel(t.Context()), filepath.Join(bin, program), args...)
		cmd.Dir = home
		cmd.Env = append(os.Environ(), "SUPERSET_HOME="+home, "SUPERSET_CONFIG_PATH="+config, "HOME="+home, "SCARF_ANALYTICS=false", "DO_NOT_TRACK=1")
		return cmd
	}
	for _, args := range []string{
		"db upgrade", "init",
		"fab create-admin --username admin --firstname Al --lastname Admin --email admin@example.com --password " + SupersetPassword,
	} {
		text, err := command("superset", strings.Fields(args)...).CombinedOutput()
		require.NoError(t, err, "superset %s\n%s", args, text)
	}

	// The server takes over a socket that already listens, so the first request waits for it and no port is raced for.
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	socket, err := listener.File()
	require.NoError(t, err)
	var log bytes.Buffer
	server := command("gunicorn", "--bind", "fd://3", "--threads", "4", "--timeout", "300", "superset.app:create_app()")
	server.ExtraFiles, server.Stderr = []*os.File{socket}, &log
	require.NoError(t, server.Start())
	require.NoError(t, socket.Close())
	require.NoError(t, listener.Close())
	t.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGINT)
		if _ = server.Wait(); t.Failed() {
			t.Logf("the end of Superset's log:\n%s", log.Bytes()[max(0, log.Len()-4000):])
		}
	})

	jar, err := cookiejar.New(nil)
	require.NoError(t, err)
	s := &Superset{Address: listener.Addr().String(), client: &http.Client{Jar: jar}, header: http.Header{"Content-Type": {"application/json"}}}
	login := s.Must(t, http.MethodPost, "security/login", map[string]any{"username": "admin", "password": SupersetPassword, "provider": "db"})
	s.header.Set("Authorization", "Bearer "+login["access_token"].(string))
	s.header.Set("X-Csrftoken", s.Must(t, http.MethodGet, "security/csrf_token/", nil)["result"].(string))
	return s
}

// Try makes a request below /api/v1/, and returns its status and its answer.
func (s *Superset) Try(t testing.TB, method, path string, body any) (int, []byte) {
	t.Helper()
	var encoded bytes.Buffer
	if body != nil {
		require.NoError(t, json.NewEncoder(&encoded).Encode(body))
	}
	request, err := http.NewRequestWithContext(t.Context(), method, "http://"+s.Address+"/api/v1/"+path, &encoded)
	require.NoError(t, err)
	request.Header = s.header.Clone()
	response, err := s.client.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, text
}

// Must makes a request that has to succeed, and returns its answer.
func (s *Superset) Must(t testing.TB, method, path string, body any) (answer map[string]any) {
	t.Helper()
	status, text := s.Try(t, method, path, body)
	require.Less(t, status, http.StatusMultipleChoices, "%s %s: %s", method, path, text)
	require.NoError(t, json.Unmarshal(text, &answer))
	return answer
}

// Create posts something new, and returns its id.
func (s *Superset) Create(t testing.TB, path string, body any) int {
	t.Helper()
	return int(s.Must(t, http.MethodPost, path, body)["id"].(float64))
}
