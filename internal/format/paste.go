package format

import (
	"bytes"
	"errors"
	"fmt"
)

// Import returns the stored bytes in what a player pasted: a code or a save
// file's own text, with any words around it. The result may refer to pasted.
func Import(pasted []byte) ([]byte, error) {
	if len(pasted) > MaxPasted {
		return nil, tooLarge(len(pasted))
	}
	text := bytes.Trim(toText(pasted), " \t\r\n`")
	before, file, after := cutFile(text)
	if _, second, _ := cutFile(after); second != nil {
		return nil, fmt.Errorf("%w: the save is doubled; paste it once", ErrCorrupt)
	}
	// A code inside a file is part of that file's data.
	stored, err := readCode(append(bytes.Clone(before), after...))
	switch {
	case err == nil:
		return stored, nil
	case file != nil:
		return checkFile(file)
	case errors.Is(err, errNoCode) && bytes.HasPrefix(text, []byte("{")):
		return checkFile(text)
	case errors.Is(err, errNoCode) && (hasName(text, "version") || hasName(text, "data")):
		return nil, fmt.Errorf("%w: part of it is missing; %s", ErrParse, copyTheFile)
	}
	return nil, err
}

const copyTheFile = "copy the whole file again, from its first { to its last }"

// checkFile adds the way out to the error that Parse would give for broken JSON.
func checkFile(file []byte) ([]byte, error) {
	if !intact(file) {
		if _, err := tidy(file); errors.Is(err, ErrParse) {
			return nil, fmt.Errorf("%w; %s", err, copyTheFile)
		}
	}
	return file, nil
}

// cutFile cuts text around the first JSON object that has a save's members,
// whole or not. If there is none, all of text is before it.
func cutFile(text []byte) (before, file, after []byte) {
	for start := 0; start < len(text); start++ {
		if text[start] != '{' || !bytes.HasPrefix(bytes.TrimLeft(text[start+1:], " \t\r\n"), []byte(`"`)) {
			continue
		}
		length := new(Gauge).scan(text[start:], len(text))
		object := text[start : start+length]
		if hasName(object, "savekit") || hasName(object, "version") && hasName(object, "timestamp") && hasName(object, "data") {
			if !hasName(object, "checksum") {
				// Nothing would show that a stray brace had ended the data early.
				length = max(length, bytes.LastIndexByte(text[start:], '}')+1)
			}
			return text[:start], text[start : start+length], text[start+length:]
		}
		start += length - 1
	}
	return text, nil, nil
}

func hasName(text []byte, name string) bool { return bytes.Contains(text, []byte(`"`+name+`"`)) }
