package storagetest_test

import (
	"errors"
	"fmt"

	"github.com/savekit/savekit/storage"
	"github.com/savekit/savekit/storage/storagetest"
)

func ExampleFaulty() {
	fullDisk := storagetest.Faulty(storage.InMemory(), func(op storagetest.Op, _ string) error {
		if op == storagetest.Set {
			return storage.ErrQuota
		}
		return nil
	})
	fmt.Println(errors.Is(fullDisk.Save("key", "text"), storage.ErrQuota))
	// Output: true
}
