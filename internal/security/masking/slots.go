package masking

import (
	"sync"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// How many previews and exports a replica serves at once. Each holds a connection to its source.
const (
	maxReads     = 32
	maxUserReads = 8 // So that one user's slow downloads shut nobody else out.
)

// slots counts the reads under way.
type slots struct {
	mu     sync.Mutex
	all    int
	byUser map[catalog.UserID]int
}

// take is Unavailable while the user or the replica has no slot left.
func (s *slots) take(user catalog.UserID) (release func(), err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.byUser[user] == maxUserReads:
		return nil, unavailable(nil, "you have %d previews and exports under way; try again when one has ended", maxUserReads)
	case s.all == maxReads:
		return nil, unavailable(nil, "this server has %d previews and exports under way; try again shortly", maxReads)
	}
	s.all++
	s.byUser[user]++
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.all--
		if s.byUser[user]--; s.byUser[user] == 0 {
			delete(s.byUser, user)
		}
	}, nil
}
