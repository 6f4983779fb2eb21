package hivesource

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"

	"github.com/apache/thrift/lib/go/thrift"
)

// MaxAnswerBytes bounds what one call may return.
const MaxAnswerBytes = 64 << 20

// ErrTooLarge is the error for an answer that has more.
var ErrTooLarge = fmt.Errorf("an answer has more than the limit of %d MB", MaxAnswerBytes>>20)

// wire is a [thrift.TClient] that connects when it is needed, and hangs up after a call that failed.
type wire struct {
	address address
	client  thrift.TClient
	hangUp  func()
	budget  budget
	cookies http.CookieJar
}

func (w *wire) Call(ctx context.Context, method string, args, result thrift.TStruct) (thrift.ResponseMeta, error) {
	w.budget = MaxAnswerBytes
	err := w.connect(ctx)
	if err == nil {
		err = w.exchange(ctx, func() error {
			_, err := w.client.Call(ctx, method, args, result)
			return err
		})
	}
	if err != nil {
		w.close()
	}
	return thrift.ResponseMeta{}, err
}

// exchange runs a call, which only hanging up can interrupt.
func (w *wire) exchange(ctx context.Context, call func() error) error {
	stop := context.AfterFunc(ctx, w.hangUp)
	err := call()
	thrown, isProtocol := errors.AsType[thrift.TProtocolException](err)
	switch {
	case !stop() || err != nil && ctx.Err() != nil:
		return context.Cause(ctx)
	case w.budget < 0 || isProtocol && thrown.TypeId() == thrift.SIZE_LIMIT:
		return ErrTooLarge
	default:
		return err
	}
}

func (w *wire) connect(ctx context.Context) error {
	if w.client != nil {
		return nil
	}
	open := w.openSocket
	if w.address.httpPath != "" {
		open = w.openHTTP
	}
	transport, err := open(ctx)
	if err != nil {
		return err
	}
	protocol := thrift.NewTBinaryProtocolConf(transport, &thrift.TConfiguration{MaxMessageSize: MaxAnswerBytes, TBinaryStrictRead: new(true)})
	w.client = thrift.NewTStandardClient(protocol, protocol)
	return nil
}

func (w *wire) openSocket(ctx context.Context) (thrift.TTransport, error) {
	socket, err := new(net.Dialer).DialContext(ctx, "tcp", w.address.hostPort)
	if err != nil {
		return nil, err
	}
	w.hangUp = func() { _ = socket.Close() }
	stream := socket
	if w.address.tls != nil {
		secure := tls.Client(socket, w.address.tls)
		if err := secure.HandshakeContext(ctx); err != nil {
			return nil, err
		}
		stream = secure
	}
	if !w.address.sasl {
		return thrift.NewStreamTransport(w.budget.limit(stream), stream), nil
	}
	err = w.exchange(ctx, func() error { return logIn(stream, w.address.user, w.address.password) })
	return thrift.NewStreamTransport(w.budget.limit(&frameReader{from: stream}), frameWriter{stream}), err
}

func (w *wire) close() {
	if w.hangUp != nil {
		w.hangUp()
	}
	w.client, w.hangUp = nil, nil
}

// budget is how many bytes the present answer may still have. Thrift itself bounds only each string and list.
type budget int

func (b *budget) limit(r io.Reader) io.Reader { return budgetedReader{r, b} }

type budgetedReader struct {
	from io.Reader
	left *budget
}

func (r budgetedReader) Read(p []byte) (int, error) {
	n, err := r.from.Read(p)
	if *r.left -= budget(n); *r.left < 0 {
		return 0, ErrTooLarge
	}
	return n, err
}
