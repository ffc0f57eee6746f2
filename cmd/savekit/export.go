package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/savekit/savekit/internal/format"
)

// export returns the code for a save file. A file that was edited is taken as
// typed, and given a new checksum.
func export(argument string, stdin io.Reader, notes io.Writer, o options) (string, error) {
	stored, err := read(argument, stdin)
	if err != nil {
		return "", err
	}
	if format.IsBundle(stored) {
		return "", errors.New("that holds all of a game's slots: write out one with show --raw --slot NAME")
	}
	save, err := format.Parse(stored)
	if errors.Is(err, format.ErrEdited) {
		_, _ = fmt.Fprintln(notes, "savekit: the file's checksum does not match, so it is taken as edited")
		save, err = format.ParseAsTyped(stored)
	}
	if err != nil {
		return "", err
	}
	if o.secret == "" && !save.Edited {
		return format.Export(stored) + "\n", nil
	}
	if o.secret == "" && save.Signed() {
		return "", errors.New("the save is signed, so the game would refuse an edit: give its secret with --secret")
	}
	data, err := dataOf(save)
	if err != nil {
		return "", err
	}
	return format.Export(format.Encode(save.Header, data, o.secret, false)) + "\n", nil
}

func dataOf(save *format.Save) ([]byte, error) {
	data, err := save.Open("")
	if err != nil {
		return nil, err
	}
	return format.TidyData(data)
}
