package e2e

import (
	"context"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

var printedURL = regexp.MustCompile(`https?://\S+:\d+`)

// server is one `headwater serve`, with data that lasts as long as its test.
type server struct {
	t       *testing.T
	url     string       // Such as http://127.0.0.1:4711. It changes with each start.
	token   string       // What requests and commands send.
	client  *http.Client // Nil unless the server has a certificate to trust.
	dataDir string
	env     []string
	flags   []string

	logDir  string
	process *exec.Cmd
	exited  chan struct{}
}

// startServer returns a server that is ready, and stops it when t ends.
func startServer(t *testing.T, stores profile, flags ...string) *server {
	t.Helper()
	s := newServer(t, stores, flags...)
	s.env = append(s.env, "HEADWATER_ADMIN_TOKEN="+s.token)
	s.start()
	return s
}

// newServer returns a server that has not been started, nor told its token.
func newServer(t *testing.T, stores profile, flags ...string) *server {
	t.Helper()
	// Not t.TempDir: when the tests run as root, PostgreSQL's own account must be able to reach it.
	parent, err := os.MkdirTemp("", "headwater-data") //nolint:usetesting // See above.
	require.NoError(t, err)
	require.NoError(t, os.Chmod(parent, 0o711))
	t.Cleanup(func() { require.NoError(t, os.RemoveAll(parent)) })

	s := &server{t: t, token: "e2e-token", dataDir: filepath.Join(parent, "data"), env: stores(t), flags: flags, logDir: t.TempDir()}
	t.Cleanup(func() {
		if s.process != nil {
			s.signal(syscall.SIGTERM)
		}
		if t.Failed() {
			t.Log("the server's log:\n" + s.output("stderr"))
		}
	})
	return s
}

// start runs the server on a free port, and returns once /readyz says that it is ready.
func (s *server) start() {
	s.t.Helper()
	args := slices.Concat([]string{"serve", "--listen", "127.0.0.1:0", "--data-dir", s.dataDir}, s.flags)
	process := command(context.WithoutCancel(s.t.Context()), s.env, args...)
	stdout, err := os.Create(filepath.Join(s.logDir, "stdout"))
	require.NoError(s.t, err)
	defer stdout.Close()
	stderr, err := os.OpenFile(filepath.Join(s.logDir, "stderr"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	require.NoError(s.t, err)
	defer stderr.Close()
	process.Stdout, process.Stderr = stdout, stderr
	require.NoError(s.t, process.Start())

	exited := make(chan struct{})
	s.process, s.exited = process, exited
	go func() {
		_ = process.Wait() // The status is read from ProcessState.
		close(exited)
	}()
	s.until("it is ready", func() bool {
		s.url = printedURL.FindString(s.output("stdout"))
		return s.url != "" && s.send(http.MethodGet, "/readyz", nil, nil).status == http.StatusOK
	})
}

// stop ends the server as a service manager would, and requires a clean exit.
func (s *server) stop() {
	s.t.Helper()
	require.Zero(s.t, s.signal(syscall.SIGTERM), "exit status")
}

// signal returns the exit status that the signal leads to.
func (s *server) signal(signal syscall.Signal) int {
	s.t.Helper()
	process := s.process
	s.process = nil
	_ = process.Process.Signal(signal) // It fails only if the server has already exited.
	select {
	case <-s.exited:
	case <-time.After(patience):
		_ = process.Process.Kill()
		s.t.Fatalf("the server ignored %v", signal)
	}
	return process.ProcessState.ExitCode()
}

// until waits for a condition, and fails at once if the server exits.
func (s *server) until(what string, holds func() bool) {
	s.t.Helper()
	for deadline := time.After(patience); !holds(); {
		select {
		case <-s.exited:
			s.t.Fatalf("the server exited before %s", what)
		case <-deadline:
			s.t.Fatalf("gave up waiting until %s", what)
		case <-time.After(tick):
		}
	}
}

// output returns what the server has written to "stdout" or "stderr".
func (s *server) output(stream string) string {
	text, _ := os.ReadFile(filepath.Join(s.logDir, stream)) // There is none before the first start.
	return string(text)
}

// setting returns the value of one of the server's variables, or "".
func (s *server) setting(name string) string {
	for _, variable := range s.env {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}

// command keeps the developer's own HEADWATER_ variables from the program.
func command(ctx context.Context, env []string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, binary, args...)
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "HEADWATER_") })
	cmd.Env = slices.Concat(inherited, env)
	return cmd
}
