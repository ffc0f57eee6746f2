package format_test

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math/rand/v2"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/savekit/savekit/internal/format"
	"github.com/savekit/savekit/storage"
)

var (
	header = format.Header{Game: "cave", Slot: "勇者", Sequence: 7, Version: 2, Timestamp: 1e12, Line: 3, From: 5, Summary: map[string]string{"a": "b c", "": `"`}}
	small  = []byte(`{"gold":1250,"name":"Zoë 🐉 \" x","tiles":[1,22,333]}`)
	large  = []byte(`[` + strings.Repeat(string(small)+",", 60) + `0]`)
)

type sample struct {
	stored, data []byte
	secret       string
}

func samples() []sample {
	return []sample{
		{format.Encode(header, small, "", false), small, ""},
		{format.Encode(header, small, "s", false), small, "s"},
		{format.Encode(header, large, "", true), large, ""},
	}
}

func open(stored []byte, secret string) (format.Header, []byte, error) {
	save, err := format.Parse(stored)
	if err != nil {
		return format.Header{}, nil, err
	}
	data, err := save.Open(secret)
	return save.Header, data, err
}

// eachDamage cuts text everywhere, and gives each of its bytes every other value.
func eachDamage(text []byte, check func(damaged []byte)) {
	for i := range text {
		check(text[:i])
		check(text[i+1:])
		damaged := bytes.Clone(text)
		for range 255 {
			damaged[i]++
			check(damaged)
		}
	}
}

func TestNoFlippedByteOrCutLoadsDifferentData(t *testing.T) {
	for _, s := range samples() {
		h, data, err := open(s.stored, s.secret)
		is.New(t).True(err == nil && bytes.Equal(data, s.data) && reflect.DeepEqual(h, header))
		eachDamage(s.stored, func(damaged []byte) {
			if _, _, err := open(damaged, s.secret); !format.Damaged(err) {
				t.Fatalf("%q gave the error %v", damaged, err)
			}
		})
	}
}

func TestNoFlippedByteOrCutOfACodeImportsDifferentData(t *testing.T) {
	stored := samples()[0].stored
	eachDamage([]byte(format.Export(stored)), func(damaged []byte) {
		imported, err := format.Import(damaged)
		if _, parseErr := format.Parse(imported); err == nil && parseErr == nil && !bytes.Equal(imported, stored) {
			t.Fatalf("%q imported as %q", damaged, imported)
		}
	})
}

func TestPackingHoldsForEveryLengthAndStaysInItsAlphabet(t *testing.T) {
	is := is.New(t)
	random := rand.New(rand.NewPCG(1, 1))
	data := append([]byte(`"`), bytes.Repeat([]byte("x"), 2048)...)
	for range 200 {
		data = strconv.AppendUint(data, random.Uint64N(100), 36)
		stored := format.Encode(format.Header{}, append(data, '"'), "", true)
		_, got, err := open(stored, "")
		is.NoErr(err)
		is.Equal(got, append(data, '"'))
		is.True(!bytes.ContainsFunc(stored, func(r rune) bool { return r > 127 && (r < 0x4E00 || r > 0xCDFF) }))
	}
}

func TestACodeHoldsThePlainSaveWithItsSignature(t *testing.T) {
	imported, err := format.Import([]byte(format.Export(format.Encode(header, large, "s", true))))
	is.New(t).NoErr(err)
	is.New(t).Equal(imported, format.Encode(header, large, "s", false))
}

// codeOf builds a code by the book, with no help from the package.
func codeOf(size uint32, deflated []byte) []byte {
	payload := append(binary.BigEndian.AppendUint32(nil, size), deflated...)
	payload = binary.BigEndian.AppendUint32(payload, crc32.ChecksumIEEE(payload))
	return []byte("savekit1-" + base64.RawStdEncoding.EncodeToString(payload) + "-end")
}

func TestABombIsRefusedInBoundedMemory(t *testing.T) {
	is := is.New(t)
	var megabyte bytes.Buffer
	w, _ := flate.NewWriter(&megabyte, flate.BestCompression)
	_, _ = w.Write(make([]byte, 1<<20))
	is.NoErr(w.Flush())
	gigabyte := bytes.Repeat(megabyte.Bytes(), 1024)

	for _, c := range []struct {
		declared uint32
		want     error
	}{{1 << 30, storage.ErrTooLarge}, {1<<32 - 1, storage.ErrTooLarge}, {100, format.ErrCorrupt}, {format.MaxStored, format.ErrCorrupt}} {
		code := codeOf(c.declared, gigabyte)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := format.Import(code)
		runtime.ReadMemStats(&after)
		is.True(errors.Is(err, c.want))
		allowed := uint64(8 * len(code))
		if c.declared <= format.MaxStored {
			allowed += uint64(c.declared)
		}
		is.True(after.TotalAlloc-before.TotalAlloc < allowed)
	}
}

func TestNestingHasALimit(t *testing.T) {
	is := is.New(t)
	nested := func(depth int) []byte {
		return []byte(strings.Repeat("[", depth) + `"[[\"[["` + strings.Repeat("]", depth))
	}
	_, err := format.TidyData(nested(format.MaxDepth))
	is.NoErr(err)
	for _, depth := range []int{format.MaxDepth + 1, 1_000_000} {
		_, err := format.TidyData(nested(depth))
		is.True(errors.Is(err, storage.ErrTooLarge))
	}
}

func classified(t *testing.T, err error) {
	if err != nil && !format.Damaged(err) && !errors.Is(err, format.ErrVersionUnsupported) && !errors.Is(err, storage.ErrTooLarge) {
		t.Fatalf("an error of no known kind: %v", err)
	}
}

// withChecksum lets the fuzzer past the checksum.
func withChecksum(rest []byte) []byte {
	sum := strconv.FormatUint(uint64(crc32.ChecksumIEEE(rest))|1<<32, 16)[1:]
	return append([]byte(`{"savekit":1,"checksum":"`+sum), rest...)
}

func FuzzParse(f *testing.F) {
	f.Add([]byte("\uFEFF{\"data\": [1],\r\n\"version\": 1, \"timestamp\": 2e3, \"sig\": \"x\"}"))
	for _, s := range samples() {
		f.Add(s.stored)
		f.Add(s.stored[len(withChecksum(nil)):])
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		for _, stored := range [][]byte{input, withChecksum(input)} {
			before := bytes.Clone(stored)
			h, data, err := open(stored, "")
			classified(t, err)
			is.New(t).Equal(stored, before)
			if data, err = format.TidyData(data); err == nil {
				again, sameData, err := open(format.Encode(h, data, "s", true), "s")
				is.New(t).True(err == nil && bytes.Equal(sameData, data) && again.Sequence == h.Sequence && again.Timestamp == h.Timestamp)
			}
		}
	})
}

func FuzzImport(f *testing.F) {
	for _, s := range samples() {
		f.Add([]byte(format.Export(s.stored)), uint16(len(s.stored)))
	}
	f.Add([]byte{1, 1, 0, 0xFE, 0xFF, 'x'}, uint16(1))
	f.Fuzz(func(t *testing.T, input []byte, size uint16) {
		for _, pasted := range [][]byte{input, codeOf(uint32(size), input)} {
			_, err := format.Import(pasted)
			classified(t, err)
		}
		imported, err := format.Import([]byte(format.Export(input)))
		if save, _ := format.Parse(input); err != nil || !bytes.Equal(imported, input) && !save.Compressed() {
			t.Fatalf("a round trip gave %q, %v", imported, err)
		}
	})
}
