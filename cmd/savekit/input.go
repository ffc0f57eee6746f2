package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/savekit/savekit/internal/format"
)

// read returns the stored bytes that an argument means: a file's, a code's, or
// those on standard input.
func read(argument string, stdin io.Reader) ([]byte, error) {
	input, err := readFile(argument)
	if argument == "-" {
		input, err = readAll(stdin)
	}
	if err != nil {
		stored, codeErr := format.Import([]byte(argument))
		if errors.Is(codeErr, format.ErrParse) {
			return nil, err
		}
		return stored, codeErr
	}
	if format.IsBundle(input) {
		return input, nil
	}
	// A save file is judged as the game would judge it, with any litter after it.
	stored, err := format.Import(input)
	if errors.Is(err, format.ErrParse) || err == nil && bytes.HasPrefix(input, stored) {
		return input, nil
	}
	return stored, err
}

func readFile(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return readAll(file)
}

func readAll(r io.Reader) ([]byte, error) { return io.ReadAll(io.LimitReader(r, format.MaxPasted+1)) }

// saveOfSlot picks one save out of a code of all slots.
func saveOfSlot(stored []byte, slot string) ([]byte, error) {
	saves, err := format.Unbundle(stored)
	if err != nil {
		return nil, err
	}
	for _, value := range saves {
		if save, err := format.Parse(value); err == nil && save.Slot == slot {
			return value, nil
		}
	}
	return nil, fmt.Errorf("it has no slot %q", slot)
}
