package driver

import (
	"context"
	"sync"
)

// Memory returns the object's value of type M, which lasts from pass to pass until the
// object or the process ends. Nothing may depend on it that a restart must not lose.
func Memory[M any](ctx context.Context) *M {
	p := running(ctx)
	return valueIn[M](&p.mu, &p.record.memory)
}

// Scratch returns the pass's value of type M, which ends with the pass. Outside a pass it is always new.
func Scratch[M any](ctx context.Context) *M {
	if p, ok := ctx.Value(passKey{}).(*pass); ok {
		return valueIn[M](&p.mu, &p.scratch)
	}
	return new(M)
}

// Common returns the value of type M that all objects of the kind share. M needs a lock of its own.
func Common[M any](ctx context.Context) *M {
	p := running(ctx)
	return valueIn[M](&p.commonMu, &p.common)
}

// valueIn searches a list, since a map would cost each object more than the few values that it holds.
func valueIn[M any](mu *sync.Mutex, values *[]any) *M {
	mu.Lock()
	defer mu.Unlock()
	for _, value := range *values {
		if found, ok := value.(*M); ok {
			return found
		}
	}
	made := new(M)
	*values = append(*values, made)
	return made
}
