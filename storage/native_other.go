//go:build !js

package storage

import (
	"errors"
	"path/filepath"
)

// InDirectory returns a store that keeps its files in dir, which is created by
// the first write. It suits tools, tests, portable installs and Android.
func InDirectory(dir string) *Storage {
	if dir == "" {
		return unavailable(errors.New("the folder's name is empty"))
	}
	// Resolved now, so that the saves do not follow a later os.Chdir.
	dir, err := filepath.Abs(dir)
	if err != nil {
		return unavailable(err)
	}
	return On(newFiles(dir, osDisk{}, osDisk{quick: true}))
}

// Directory returns the folder that holds the store's files, if it has one.
func (s *Storage) Directory() (dir string, ok bool) {
	if f, ok := s.backend.(*files); ok {
		return f.dir, true
	}
	return "", false
}

func onPlatform(namespace, application string) *Storage {
	data, err := dataFolder()
	if err != nil {
		return unavailable(err)
	}
	return InDirectory(filepath.Join(data, fileName(namespace), fileName(application)))
}
