package masking

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

func TestAReplicaHas32SlotsForAllItsUsers(t *testing.T) {
	s := slots{byUser: map[catalog.UserID]int{}}
	user := func(i int) catalog.UserID { return catalog.UserID(catalog.NewDigest(fmt.Sprint(i))) }
	var release func()
	var err error
	for i := range 32 {
		release, err = s.take(user(i))
		require.NoError(t, err)
	}
	_, err = s.take(user(32))
	require.ErrorContains(t, err, "this server has 32 previews and exports")
	release()
	_, err = s.take(user(32))
	require.NoError(t, err)
}
