package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/internal/render"
)

const defaultServerURL = "http://127.0.0.1:8080"

// remote is what a command that calls a server works with.
type remote struct {
	*client.Client
	stdin          io.Reader
	stdout, stderr io.Writer
}

// runRemote makes cmd a command that calls a server: it adds the flags that say which, and explains failures to reach it.
func runRemote(cmd *cobra.Command, run func(ctx context.Context, r *remote, args []string) error) {
	flag := "url"
	if cmd.Flags().Lookup(flag) != nil { // The command has a URL of its own to read from.
		flag = "server"
	}
	addressFlag := cmd.Flags().String(flag, "", "the server (default $HEADWATER_URL, or "+defaultServerURL+")")
	tokenFlag := cmd.Flags().String("token", "", "an API token (default $HEADWATER_TOKEN, or that of the default local server)")
	authorityFlag := cmd.Flags().String("ca-cert", "", "trust the server by the authorities in this PEM `file` (default $HEADWATER_CA_CERT, or the system's)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		address := cmp.Or(*addressFlag, os.Getenv("HEADWATER_URL"), defaultServerURL)
		token := strings.TrimSpace(cmp.Or(*tokenFlag, os.Getenv("HEADWATER_TOKEN"), localToken(address)))
		r := &remote{stdin: cmd.InOrStdin(), stdout: cmd.OutOrStdout(), stderr: cmd.ErrOrStderr()}
		var shown sync.Map
		httpClient, err := trusting(cmp.Or(*authorityFlag, os.Getenv("HEADWATER_CA_CERT")))
		if err != nil {
			return usageErrorf("--ca-cert: %w", err)
		}
		r.Client, err = client.New(address, client.Options{Token: token, HTTPClient: httpClient, OnNotice: func(notice client.Notice) {
			if _, before := shown.LoadOrStore(notice.Message, true); !before {
				r.warn("note: %s", notice.Message)
			}
		}})
		if err != nil {
			return usageError{err}
		}
		return explain(run(cmd.Context(), r, args), flag, token)
	}
}

// trusting returns a client that trusts the authorities in a file or, without one, the system's.
func trusting(path string) (*http.Client, error) {
	if path == "" {
		return http.DefaultClient, nil
	}
	authorities, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return client.Trusting(authorities)
}

// localToken returns the admin token that a server with default settings keeps, and never for another address.
func localToken(address string) string {
	if strings.TrimSuffix(address, "/") != defaultServerURL {
		return ""
	}
	// Without the file, the server says whether it needs a token.
	token, _ := os.ReadFile(adminTokenPath(cmp.Or(os.Getenv("HEADWATER_DATA_DIR"), defaultDataDir())))
	return string(token)
}

// explain adds what to do about a failure, and keeps the server's words from steering the terminal.
func explain(err error, addressFlag, token string) error {
	request, unreachable := errors.AsType[*url.Error](err)
	ofServer := errors.Is(err, client.ErrNoAnswer) // A source fails with the same types, and no flag of the server's mends that.
	switch code := client.CodeOf(err); {
	case errors.Is(err, context.Canceled):
		return errors.New("interrupted")
	case ofServer && errors.As(err, new(*tls.CertificateVerificationError)):
		return fmt.Errorf("%w\nName the server's certificate authority with --ca-cert or HEADWATER_CA_CERT", err)
	case unreachable && errors.Is(err, client.ErrOutcomeUnknown):
		return fmt.Errorf("no answer from %s: %w; %w", request.URL, request.Err, client.ErrOutcomeUnknown)
	case unreachable && ofServer:
		return fmt.Errorf("no answer from %s: %w\nStart a server with 'headwater serve', or name another with --%s or HEADWATER_URL", request.URL, request.Err, addressFlag)
	case code == client.CodeUnauthenticated && token == "":
		return errors.New("the server needs a token: set HEADWATER_TOKEN or --token")
	case code == client.CodeUnauthenticated:
		return errors.New("the server does not accept this token: check HEADWATER_TOKEN or --token")
	case code == client.CodeAmbiguous:
		return fmt.Errorf("%s\nChoose one with --source", render.Plain(err.Error()))
	case code != "":
		return errors.New(render.Plain(err.Error()))
	default:
		return err
	}
}

// dataset finds the dataset that a command line names, and otherwise suggests what may have been meant.
func (r *remote) dataset(ctx context.Context, source, name string) (client.Dataset, error) {
	dataset, err := r.Dataset(ctx, source, name)
	if client.CodeOf(err) != client.CodeNotFound {
		return dataset, err
	}
	if similar, searchErr := r.Search(name, client.SearchFilter{}).Page(ctx, 1, ""); searchErr == nil && len(similar.Items) > 0 {
		best := similar.Items[0].Dataset
		err = fmt.Errorf("%w; did you mean %q in source %q?", err, best.Name, best.Source.Name)
	}
	return dataset, err
}

// warn writes one line to standard error.
func (r *remote) warn(format string, args ...any) {
	fmt.Fprintln(r.stderr, render.Plain(fmt.Sprintf(format, args...)))
}

// result prints value if the format is json, and otherwise what text returns.
func (r *remote) result(output *format, value any, text func() string) error {
	if output.name != "json" {
		_, err := io.WriteString(r.stdout, text())
		return err
	}
	return r.printJSON(value)
}

func (r *remote) printJSON(value any) error {
	encoder := json.NewEncoder(r.stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// problemsIf ends a command that has printed its result, with the status that says whether it found problems.
func problemsIf(found bool, err error) error {
	if err == nil && found {
		return errProblems
	}
	return err
}
