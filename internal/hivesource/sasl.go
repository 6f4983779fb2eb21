package hivesource

import (
	"encoding/binary"
	"errors"
	"io"
	"strings"
)

// What a message of Thrift's SASL negotiation starts with.
const (
	saslStart    = 1
	saslBad      = 3
	saslError    = 4
	saslComplete = 5
)

const maxSASLBytes = 64 << 10

// loginError is a server's refusal to let the client in. It shows that the URL has the right port and transport.
type loginError struct{ error }

var errPassword = loginError{errors.New("it refused the user or the password")}

// logIn uses SASL's mechanism PLAIN, which is how a password reaches any of Hive's checks.
func logIn(stream io.ReadWriter, user, password string) error {
	hello := appendFrame([]byte{saslStart}, []byte("PLAIN"))
	if _, err := stream.Write(appendFrame(append(hello, saslComplete), []byte("\x00"+user+"\x00"+password))); err != nil {
		return err
	}
	var head [5]byte
	if _, err := io.ReadFull(stream, head[:]); err != nil {
		return err
	}
	status, size := head[0], binary.BigEndian.Uint32(head[1:])
	if size > maxSASLBytes || status != saslComplete && status != saslBad && status != saslError {
		return errors.New("its answer is not SASL")
	}
	message := make([]byte, size)
	switch _, err := io.ReadFull(stream, message); {
	case status == saslComplete:
		return err
	case strings.HasPrefix(string(message), "Unsupported mechanism"):
		return loginError{errKerberos}
	default:
		return errPassword
	}
}

func appendFrame(dst, payload []byte) []byte {
	return append(binary.BigEndian.AppendUint32(dst, uint32(len(payload))), payload...)
}

// frameWriter makes a frame of each write. A server reads on across frames, so a message may take several.
type frameWriter struct{ to io.Writer }

func (w frameWriter) Write(p []byte) (int, error) {
	if _, err := w.to.Write(appendFrame(nil, p)); err != nil {
		return 0, err
	}
	return len(p), nil
}

// frameReader leaves out the lengths of frames. Unlike Thrift's own, it holds no frame in memory.
type frameReader struct {
	from io.Reader
	left uint32
}

func (r *frameReader) Read(p []byte) (int, error) {
	for r.left == 0 {
		if err := binary.Read(r.from, binary.BigEndian, &r.left); err != nil {
			return 0, err
		}
	}
	n, err := r.from.Read(p[:min(uint32(len(p)), r.left)])
	r.left -= uint32(n)
	return n, err
}
