//go:build !js

package main

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/savekit/savekit/storage"
)

// A place is an empty store, and the baseline's file beside it.
type place struct {
	store *storage.Storage
	dir   string
}

func newPlace() place {
	dir := must(os.MkdirTemp("", "savekit-bench"))
	return place{storage.InDirectory(dir), dir}
}

func (p place) remove()      { check(os.RemoveAll(p.dir)) }
func (p place) read() []byte { return must(os.ReadFile(filepath.Join(p.dir, "bare.json"))) }

func (p place) write(data []byte) {
	temp := must(os.CreateTemp(p.dir, "bare"))
	must(temp.Write(data))
	check(errors.Join(temp.Sync(), temp.Close(), os.Rename(temp.Name(), filepath.Join(p.dir, "bare.json"))))
	dir := must(os.Open(p.dir))
	check(errors.Join(dir.Sync(), dir.Close()))
}

// offer has no frame loop to hand a function to.
func offer(func()) {}
