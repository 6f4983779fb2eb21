package server

import (
	"sync"
	"time"

	"github.com/samber/lo"
	"golang.org/x/time/rate"

	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

// burstSeconds is how many seconds' worth of requests a token may save up.
const burstSeconds = 10

// rateLimits counts the requests of each token, on this replica alone.
type rateLimits struct {
	perSecond int // Zero for no limit.

	mu      sync.Mutex
	buckets map[catalog.TokenID]*rate.Limiter
	sweptAt time.Time
}

// admit returns an error with this status if principal's token has made too many requests.
func (l *rateLimits) admit(principal auth.Principal, status int) error {
	if l.perSecond == 0 || l.bucket(principal.Token.ID).Allow() {
		return nil
	}
	return withStatus(status, catalog.LimitExceeded("this token is over its limit of requests, which is %d a second; try again shortly", l.perSecond))
}

func (l *rateLimits) bucket(token catalog.TokenID) *rate.Limiter {
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Since(l.sweptAt) > time.Minute {
		// A full bucket is as good as a new one.
		l.buckets = lo.OmitBy(l.buckets, func(_ catalog.TokenID, bucket *rate.Limiter) bool { return bucket.Tokens() >= float64(bucket.Burst()) })
		l.sweptAt = time.Now()
	}
	if l.buckets[token] == nil {
		l.buckets[token] = rate.NewLimiter(rate.Limit(l.perSecond), burstSeconds*l.perSecond)
	}
	return l.buckets[token]
}
