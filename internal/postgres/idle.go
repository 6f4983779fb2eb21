package postgres

import (
	"context"
	"crypto/tls"
	"net"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sys/unix"
)

// maxUncheckedIdle is pgx's own default.
const maxUncheckedIdle = time.Second

// mayBeDead has the pool try a connection before lending it. PostgreSQL writes to an idle one only to end it, so after a
// restart or a failover no request is given one of those that were ended, however lately it was used.
func mayBeDead(_ context.Context, idle pgxpool.ShouldPingParams) bool {
	return idle.IdleDuration > maxUncheckedIdle || hasUnread(idle.Conn.PgConn().Conn())
}

// hasUnread reports, without waiting, whether the other end has written or hung up.
func hasUnread(conn net.Conn) (unread bool) {
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	socket, ok := conn.(syscall.Conn)
	if !ok {
		return false
	}
	raw, err := socket.SyscallConn()
	return err != nil || raw.Control(func(fd uintptr) {
		ready, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
		unread = ready > 0 || err != nil
	}) != nil || unread
}
