package remote

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/quintet-operators/quintet/shared/outside"
)

// hurriedPeriod is how old a list may get while an object waits for a change in it.
const hurriedPeriod = 2 * time.Second

// polled is a feed of any kind. Only poll may be called without the account's lock.
type polled interface {
	schedule() (due, watched, idle bool)
	poll(context.Context) error
	forget(Key)
	expire()
}

// feed is the shared copy of one list. A pass asks it a question, and the feed
// wakes that object when the answer changes. Items are replaced, never changed
// in place, so answers can share them.
type feed[T any] struct {
	*account
	fetch func(context.Context) (map[int]*T, error)
	// turn admits one fetch at a time.
	turn chan struct{}

	items map[int]*T
	// A fetch counts only if it began in the present era. expire starts a new one.
	era, itemsEra int
	fetchedAt     time.Time
	last          attempt
	// edits are our changes since the running fetch began, which its result may lack.
	edits    []func(map[int]*T)
	watches  map[Key]*watch[T]
	lastUsed time.Time
}

// attempt is the latest fetch.
type attempt struct {
	number, era int
	began       time.Time
	running     bool
	err         error
}

// watch holds one object's questions.
type watch[T any] struct {
	questions []question[T]
	hurried   bool
}

// question picks items. Only those that have changed are asked again, so a change costs the same in a long list.
type question[T any] struct {
	picks func(id int, item *T) bool
	// whichOnly says that it does not matter what else changes in a picked item.
	whichOnly bool
}

func (q question[T]) isAffectedBy(c change[T]) bool {
	was, is := c.before != nil && q.picks(c.id, c.before), c.after != nil && q.picks(c.id, c.after)
	return was != is || is && !q.whichOnly
}

// change is one item that came, went or differs.
type change[T any] struct {
	id            int
	before, after *T
}

func feedOf[T any](a *account, name string, fetch func(context.Context) (map[int]*T, error)) *feed[T] {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.feeds[name] == nil {
		a.feeds[name] = &feed[T]{
			account: a, fetch: fetch, turn: make(chan struct{}, 1),
			items: map[int]*T{}, era: 1, watches: map[Key]*watch[T]{},
		}
	}
	f := a.feeds[name].(*feed[T])
	f.lastUsed = a.clock.Now()
	return f
}

// ask answers a question from a list no older than maxAge, oldest item first, and watches the answer for key.
func (f *feed[T]) ask(ctx context.Context, key Key, maxAge time.Duration, q question[T]) ([]T, error) {
	if err := f.refresh(ctx, maxAge); err != nil {
		return nil, err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	w := f.watchOf(key)
	w.questions = append(w.questions, q)
	var ids []int
	for id, item := range f.items {
		if q.picks(id, item) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	var answer []T
	for _, id := range ids {
		answer = append(answer, *f.items[id])
	}
	return answer, nil
}

func (f *feed[T]) watchOf(key Key) *watch[T] {
	if f.watches[key] == nil {
		f.watches[key] = &watch[T]{}
	}
	return f.watches[key]
}

// refresh fetches the list unless it is recent enough. Callers that wait for the same fetch share its result.
func (f *feed[T]) refresh(ctx context.Context, maxAge time.Duration) error {
	f.mu.Lock()
	era, oldest, ended := f.era, f.clock.Now().Add(-maxAge), f.last.number
	if f.last.running {
		ended--
	}
	settled := func() (bool, error) {
		if f.last.err != nil && f.last.era >= era {
			if f.last.number > ended || isDenied(f.last.err) && f.clock.Since(f.last.began) < HoldRefusal {
				return true, f.last.err
			}
		}
		return f.itemsEra >= era && f.fetchedAt.After(oldest), nil
	}
	done, err := settled()
	f.mu.Unlock()
	if done {
		return err
	}

	if err := f.awaitTurn(ctx); err != nil {
		return err
	}
	defer func() { <-f.turn }()
	f.mu.Lock()
	done, err = settled()
	f.mu.Unlock()
	if done {
		return err
	}
	return f.load(ctx)
}

func (f *feed[T]) awaitTurn(ctx context.Context) error {
	defer outside.Wait(ctx)()
	select {
	case f.turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return networkError(ctx.Err())
	}
}

// load fetches the list. The caller has the turn.
func (f *feed[T]) load(ctx context.Context) error {
	f.mu.Lock()
	f.last, f.edits = attempt{number: f.last.number + 1, era: f.era, began: f.clock.Now(), running: true}, nil
	f.mu.Unlock()

	items, err := f.fetch(ctx)

	f.mu.Lock()
	defer f.mu.Unlock()
	f.last.running, f.last.err = false, err
	if isDenied(err) {
		// Each object should say so, or find its new token. An outage wakes none:
		// it says nothing about the resources, and Ready=False can get a machine replaced.
		for key := range f.watches {
			f.wake(key)
		}
		clear(f.watches)
	}
	if err != nil {
		return err
	}
	for _, edit := range f.edits {
		edit(items)
	}
	f.itemsEra, f.fetchedAt, f.edits = f.last.era, f.last.began, nil
	f.replace(items, Key{})
	return nil
}

// edit records a change that an object made or saw. It must be safe to apply twice.
func (f *feed[T]) edit(by Key, apply func(map[int]*T)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	items := maps.Clone(f.items)
	apply(items)
	if f.last.running {
		f.edits = append(f.edits, apply)
	}
	f.replace(items, by)
}

// replace stores the items, and wakes the other objects whose answers that changes.
func (f *feed[T]) replace(items map[int]*T, except Key) {
	var changes []change[T]
	for id, after := range items {
		if before := f.items[id]; before != after && !reflect.DeepEqual(before, after) {
			changes = append(changes, change[T]{id, before, after})
		}
	}
	for id, before := range f.items {
		if items[id] == nil {
			changes = append(changes, change[T]{id, before, nil})
		}
	}
	if f.items = items; len(changes) == 0 {
		return
	}
	for key, w := range f.watches {
		if key != except && slices.ContainsFunc(w.questions, func(q question[T]) bool { return slices.ContainsFunc(changes, q.isAffectedBy) }) {
			f.wake(key)
		}
	}
}

func (f *feed[T]) expire() { f.era++ }

func (f *feed[T]) forget(key Key) { delete(f.watches, key) }

func (f *feed[T]) schedule() (due, watched, idle bool) {
	period := f.period
	for _, w := range f.watches {
		if w.hurried {
			period = min(period, hurriedPeriod)
		}
	}
	watched = len(f.watches) > 0
	due = watched && !f.last.running && f.clock.Since(f.last.began) >= period
	return due, watched, !watched && f.clock.Since(f.lastUsed) > idleLife
}

// poll returns an error only when it begins a run of failures.
func (f *feed[T]) poll(ctx context.Context) error {
	f.mu.Lock()
	failing := f.last.err != nil
	f.mu.Unlock()
	if err := f.refresh(ctx, PollEvery); !failing {
		return ignoreNotFound(err) // The parent's list tells of a deletion.
	}
	return nil
}
