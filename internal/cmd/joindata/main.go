// Command joindata rewrites a Go wasm module so that it holds its data in one
// segment. The code and the memory that it starts with stay the same.
//
// Go's linker leaves out every run of zeros, which cuts the data into tens of
// thousands of segments. Their addresses compress far worse than the zeros, so
// joining them takes about 80 KB off the gzipped download.
package main

import (
	"bytes"
	"encoding/binary"
	"log"
	"os"
)

// These are from the WebAssembly binary format.
const (
	headerSize  = 8
	dataSection = 11
	// A segment starts with "memory 0, at the constant", an address, and "end".
	beforeAddress = "\x00\x41"
	afterAddress  = "\x0B"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: joindata module.wasm")
	}
	module, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	in := bytes.NewBuffer(module)
	out := bytes.Clone(in.Next(headerSize))
	for in.Len() > 0 {
		id, section := in.Next(1)[0], readSized(in)
		if id == dataSection {
			section = join(bytes.NewBuffer(section))
		}
		out = appendSized(append(out, id), section)
	}
	if err := os.WriteFile(os.Args[1], out, 0o666); err != nil {
		log.Fatal(err)
	}
}

// join returns a data section with one segment, which starts at address 0.
func join(section *bytes.Buffer) []byte {
	var memory []byte
	for range readNumber(section) {
		expect(section, beforeAddress)
		address := readNumber(section)
		expect(section, afterAddress)
		data := readSized(section)
		memory = append(memory, make([]byte, max(0, address+len(data)-len(memory)))...)
		copy(memory[address:], data)
	}
	const count, address = "\x01", "\x00"
	return appendSized([]byte(count+beforeAddress+address+afterAddress), memory)
}

func expect(in *bytes.Buffer, want string) {
	if got := in.Next(len(want)); string(got) != want {
		log.Fatalf("a data segment has % x where Go's linker writes % x", got, want)
	}
}

func readNumber(in *bytes.Buffer) int {
	n, err := binary.ReadUvarint(in)
	if err != nil {
		log.Fatal("the module is cut short: ", err)
	}
	return int(n)
}

func readSized(in *bytes.Buffer) []byte { return in.Next(readNumber(in)) }

func appendSized(out, data []byte) []byte {
	return append(binary.AppendUvarint(out, uint64(len(data))), data...)
}
