package storage_test

import (
	"fmt"

	"github.com/savekit/savekit/storage"
)

func Example() {
	store := storage.InMemory() // A game would use storage.New("cave").
	if err := store.Save("best-time", "1:07"); err != nil {
		fmt.Println("not saved:", err)
	}
	fmt.Println(store.Load("best-time"))
	// Output: 1:07 true <nil>
}

func ExampleStorage_CompareAndSwap() {
	store := storage.InMemory()
	fmt.Println(store.CompareAndSwap("owner", nil, "first"))
	fmt.Println(store.CompareAndSwap("owner", nil, "second"))
	// Output:
	// true <nil>
	// false <nil>
}
