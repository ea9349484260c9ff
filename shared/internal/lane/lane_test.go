package lane

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
)

func TestAnOverdueLaneAdmitsOnePassAndFreesItsSeat(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lanes := New(1)
		begin := func() (context.Context, func()) {
			ctx, end, err := lanes.Begin(t.Context())
			require.NoError(t, err)
			return ctx, end
		}
		first, endFirst := begin()
		require.NoError(t, Enter(first, "slow"))
		done, called := Call(first, true), time.Now()

		second, endSecond := begin()
		require.Equal(t, overdueAfter, time.Since(called), "the only seat is free once the call is overdue")
		require.ErrorIs(t, Enter(second, "slow"), ErrSlow)
		require.NoError(t, Enter(second, "healthy"))

		done(true)
		require.ErrorIs(t, Enter(second, "slow"), ErrTimingOut)
		endFirst()
		require.NoError(t, Enter(second, "slow"))
		Call(second, true)(false)
		endSecond()
		require.Empty(t, lanes.byKey)
	})
}

func TestPassesThatWaitForAnOverdueReadFreeTheirSeatsToo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lanes, began := New(2), time.Now()
		for i := range 2 {
			ctx, _, err := lanes.Begin(t.Context())
			require.NoError(t, err)
			require.NoError(t, Enter(ctx, "slow"))
			if i == 0 {
				defer Wait(ctx)()
			}
		}
		for range 2 {
			_, _, err := lanes.Begin(t.Context())
			require.NoError(t, err)
		}
		require.Equal(t, overdueAfter, time.Since(began))
	})
}
