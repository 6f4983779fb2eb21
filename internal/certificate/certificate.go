// Package certificate serves a TLS certificate from files that may be renewed while the server runs.
package certificate

import (
	"bytes"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"time"
)

// lookEvery is how soon a handshake notices new files.
const lookEvery = time.Second

// Files is safe for concurrent use.
type Files struct {
	chainPath, keyPath string
	log                *slog.Logger

	mu         sync.Mutex
	current    *tls.Certificate
	chain, key []byte // As last read, whether or not they were good.
	lookedAt   time.Time
}

// Open reads a chain of certificates and its key, both in PEM.
func Open(chainPath, keyPath string, log *slog.Logger) (*Files, error) {
	f := &Files{chainPath: chainPath, keyPath: keyPath, log: log}
	if err := f.load(); err != nil {
		return nil, fmt.Errorf("read the TLS certificate: %w", err)
	}
	return f, nil
}

// ServerConfig returns settings under which each handshake gets the latest good certificate.
func (f *Files) ServerConfig() *tls.Config {
	return &tls.Config{
		MinVersion:     tls.VersionTLS12,
		GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return f.latest(), nil },
	}
}

// SelfConfig returns settings for a client of this very server, whose certificate need not name its loopback address.
func (f *Files) SelfConfig() *tls.Config {
	return &tls.Config{
		InsecureSkipVerify: true, // VerifyConnection asks for more: this one certificate.
		VerifyConnection: func(state tls.ConnectionState) error {
			if !bytes.Equal(state.PeerCertificates[0].Raw, f.latest().Certificate[0]) {
				return errors.New("the certificate is not this server's")
			}
			return nil
		},
	}
}

// latest keeps the certificate that it has while the files are bad, as they are halfway through a renewal.
func (f *Files) latest() *tls.Certificate {
	f.mu.Lock()
	defer f.mu.Unlock()
	if time.Since(f.lookedAt) >= lookEvery {
		if err := f.load(); err != nil {
			f.log.Warn("keeping the TLS certificate, as the new files cannot be used", "error", err)
		}
	}
	return f.current
}

// load compares contents, as a file that is swapped in can have any time stamp.
func (f *Files) load() error {
	f.lookedAt = time.Now()
	chain, chainErr := os.ReadFile(f.chainPath)
	key, keyErr := os.ReadFile(f.keyPath)
	if f.current != nil && bytes.Equal(chain, f.chain) && bytes.Equal(key, f.key) {
		return nil
	}
	f.chain, f.key = chain, key
	if err := errors.Join(chainErr, keyErr); err != nil {
		return err
	}
	pair, err := tls.X509KeyPair(chain, key)
	if err != nil {
		return err
	}
	f.current = &pair
	f.log.Info("serving a TLS certificate", "file", f.chainPath, "expires", pair.Leaf.NotAfter)
	return nil
}
