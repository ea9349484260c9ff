package caches

import (
	"hash/maphash"
	"reflect"
	"sync"
)

// Longer strings rarely repeat, and an Interner would keep them after their object has gone.
const maxInternedBytes = 96

// Interner makes cached objects share their equal strings, such as annotations' keys and conditions' reasons.
// A new string takes the place of the one with the same hash, so its size is fixed.
// Package unique would also keep an entry for every name, UID and version.
type Interner struct {
	mu      sync.Mutex
	strings [1024]string
}

var hashSeed = maphash.MakeSeed()

// Intern takes a pointer to an object that nobody else reads yet.
func (in *Interner) Intern(obj any) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.walk(reflect.ValueOf(obj).Elem())
}

func (in *Interner) walk(value reflect.Value) {
	if !value.CanSet() {
		return // It is a private field, or what a nil pointer points to.
	}
	switch value.Kind() {
	case reflect.String:
		value.SetString(in.shared(value.String()))
	case reflect.Pointer:
		in.walk(value.Elem())
	case reflect.Struct:
		for i := range value.NumField() {
			in.walk(value.Field(i))
		}
	case reflect.Slice:
		if value.Type().Elem().Kind() != reflect.Uint8 {
			for i := range value.Len() {
				in.walk(value.Index(i))
			}
		}
	case reflect.Map:
		texts, _ := reflect.TypeAssert[map[string]string](value)
		for key, text := range texts {
			texts[in.shared(key)] = in.shared(text) // This also replaces the stored key.
		}
	}
}

func (in *Interner) shared(s string) string {
	if s == "" || len(s) > maxInternedBytes {
		return s
	}
	slot := &in.strings[maphash.String(hashSeed, s)%uint64(len(in.strings))]
	if *slot != s {
		*slot = s
	}
	return *slot
}
