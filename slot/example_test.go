package slot_test

import (
	"errors"
	"fmt"

	"github.com/savekit/savekit/slot"
	"github.com/savekit/savekit/storage"
)

func Example() {
	store := storage.InMemory() // A game would use storage.New("cave").
	thisTab, otherTab := slot.New(store, "volume"), slot.New(store, "volume")
	if _, err := otherTab.Write("11"); err != nil {
		fmt.Println("not saved:", err)
	}

	if _, err := thisTab.Write("3"); errors.Is(err, slot.ErrGuarded) {
		fmt.Println(thisTab.Guard())
		fmt.Println(thisTab.Load())
	}
	// Output:
	// conflict
	// 11 true <nil>
}
