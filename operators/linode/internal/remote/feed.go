package remote

import (
	"context"
	"reflect"
	"time"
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
	fetch func(context.Context) (map[int]T, error)
	// turn admits one fetch at a time.
	turn chan struct{}

	items map[int]T
	// A fetch counts only if it began in the present era. expire starts a new one.
	era, itemsEra int
	fetchedAt     time.Time
	last          attempt
	// edits are our changes since the running fetch began, which its result may lack.
	edits    []func(map[int]T)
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

// watch holds one object's questions. Each reports whether its answer has changed.
type watch[T any] struct {
	questions []func(map[int]T) (changed bool)
	hurried   bool
}

func feedOf[T any](a *account, name string, fetch func(context.Context) (map[int]T, error)) *feed[T] {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.feeds[name] == nil {
		a.feeds[name] = &feed[T]{
			account: a, fetch: fetch, turn: make(chan struct{}, 1),
			items: map[int]T{}, era: 1, watches: map[Key]*watch[T]{},
		}
	}
	f := a.feeds[name].(*feed[T])
	f.lastUsed = a.clock.Now()
	return f
}

// ask answers a question from a list no older than maxAge, and watches the answer for key.
func ask[T, A any](ctx context.Context, f *feed[T], key Key, maxAge time.Duration, question func(map[int]T) A) (A, error) {
	if err := f.refresh(ctx, maxAge); err != nil {
		var none A
		return none, err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	answer := question(f.items)
	latest, w := answer, f.watchOf(key)
	w.questions = append(w.questions, func(items map[int]T) bool {
		before := latest
		latest = question(items)
		return !reflect.DeepEqual(before, latest)
	})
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

	select {
	case f.turn <- struct{}{}:
		defer func() { <-f.turn }()
	case <-ctx.Done():
		return networkError(ctx.Err())
	}
	f.mu.Lock()
	done, err = settled()
	f.mu.Unlock()
	if done {
		return err
	}
	return f.load(ctx)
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
	f.items, f.itemsEra, f.fetchedAt, f.edits = items, f.last.era, f.last.began, nil
	f.notify(Key{})
	return nil
}

// edit records a change that an object made or saw. It must be safe to apply twice.
func (f *feed[T]) edit(by Key, change func(map[int]T)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change(f.items)
	if f.last.running {
		f.edits = append(f.edits, change)
	}
	f.notify(by)
}

func (f *feed[T]) notify(except Key) {
	for key, w := range f.watches {
		changed := false
		for _, question := range w.questions {
			changed = question(f.items) || changed
		}
		if changed && key != except {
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
