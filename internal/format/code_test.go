package format_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"net/url"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/matryer/is"

	"github.com/savekit/savekit/internal/format"
)

func TestUTF16IsReadInEitherByteOrder(t *testing.T) {
	is := is.New(t)
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		file, _ := binary.Append(nil, order, utf16.Encode([]rune("\uFEFF"+string(small))))
		text, err := format.TidyData(file)
		is.NoErr(err)
		is.Equal(text, small)
		_, err = format.TidyData(append(file, ' '))
		is.True(errors.Is(err, format.ErrParse)) // half a unit is damage

		file, _ = binary.Append(nil, order, []uint16{0xFEFF, '"', 0xD83D, 'a', 0xDC09, '"'})
		text, err = format.TidyData(file)
		is.NoErr(err)
		is.Equal(string(text), "\"\uFFFDa\uFFFD\"")
	}
}

func wrapped(text, separator string, width int) string {
	var lines []string
	for runes := []rune(text); len(runes) > 0; runes = runes[min(width, len(runes)):] {
		lines = append(lines, string(runes[:min(width, len(runes))]))
	}
	return strings.Join(lines, separator)
}

// A code goes through a phone, then a link, then a message, each chosen at random.
func TestACodeSurvivesAnyJourney(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	same := func(s string) string { return s }
	spaced := strings.NewReplacer("+", " ").Replace
	wrap := func(separator string) func(string) string {
		return func(s string) string { return wrapped(s, separator, 1+random.IntN(80)) }
	}
	stages := [][]func(string) string{{
		same,
		strings.NewReplacer("savekit", "Savekit", "-", "–").Replace,
		strings.NewReplacer("savekit", "SAVEKIT", "-end", "—End", "-", "\u2011").Replace,
		strings.NewReplacer("1-", "１ー", "-", "−", "/", "／").Replace,
	}, {
		same, spaced, url.QueryEscape, url.PathEscape,
		strings.NewReplacer("+", "%2b", "/", "%2f", "-", "%2d").Replace,
		func(s string) string { return url.PathEscape(spaced(s)) },
		func(s string) string { return "https://example.com/?off=5%&save=" + url.QueryEscape(s) + "&a=b+c#end" },
		func(s string) string {
			return url.QueryEscape("/?save=" + url.QueryEscape(url.QueryEscape(s)) + "&a=1")
		},
	}, {
		same, wrap("\r\n"), wrap("\n> "), wrap("\n>> "), wrap("\u200B"), wrap("\u00AD"),
		strings.NewReplacer(" ", "\r\n> ").Replace,
		strings.NewReplacer(" ", "\u00A0", "/", `\/`).Replace,
		func(s string) string {
			return `Savekit 2 - the front-end says {"timestamp":1} at 100% ` + s + " SAVEKIT 1 - bye"
		},
	}}
	for range 3000 {
		stored := make([]byte, random.IntN(400))
		for i := range stored {
			stored[i] = byte(random.Uint32())
		}
		pasted := format.Export(stored)
		for _, stage := range stages {
			pasted = stage[random.IntN(len(stage))](pasted)
		}
		input := []byte(pasted)
		if imported, err := format.Import(input); err != nil || !bytes.Equal(imported, stored) || string(input) != pasted {
			t.Fatalf("%q gave the error %v", pasted, err)
		}
	}
}

func TestNoFlippedByteOrCutOfAPastedFileImportsDifferentData(t *testing.T) {
	eachDamage([]byte("Mine: "+string(samples()[0].stored)+" ok?"), func(damaged []byte) {
		imported, err := format.Import(damaged)
		classified(t, err)
		if _, data, err := open(imported, ""); err == nil && !bytes.Equal(data, small) {
			t.Fatalf("%q imported as %q", damaged, data)
		}
	})
}

// hostile returns texts that a careless search would read again from each byte.
func hostile(size int) map[string][]byte {
	texts := map[string][]byte{}
	for _, parts := range [][3]string{
		{"", "{", ""}, {"", `{"`, ""}, {"", `{"":1}`, ""}, {"{", " ", "x"}, {"", "savekit1-", ""}, {"", "savekit1-AAAA-end", ""},
		{"savekit1-", "A ", "-end"}, {"savekit1-", "A-end", ""}, {"savekit", "1", ""}, {"s", " ", "x"}, {"", "- ", ""},
		{"%", "25", ""}, {"", "%", ""}, {"", "\xFF", ""}, {"\xFF\xFE", "\xD8", ""},
	} {
		texts[strings.Join(parts[:], "…")] = []byte(parts[0] + strings.Repeat(parts[1], size/len(parts[1])) + parts[2])
	}
	return texts
}

// At this size, work that grew with the square of the length would never finish.
func TestHostileTextIsRefusedInBoundedMemory(t *testing.T) {
	for name, text := range hostile(2 << 20) {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		imported, err := format.Import(text)
		runtime.ReadMemStats(&after)
		if err == nil {
			_, err = format.Parse(imported)
		}
		if used := after.TotalAlloc - before.TotalAlloc; !format.Damaged(err) || used > uint64(10*len(text)) {
			t.Errorf("%q took %d bytes, and gave the error %v", name, used, err)
		}
	}
}

func BenchmarkImportHostileText(b *testing.B) {
	for _, size := range []int{1 << 20, 8 << 20} {
		texts := hostile(size)
		b.Run(strconv.Itoa(size>>20)+"MB", func(b *testing.B) {
			b.SetBytes(int64(size * len(texts)))
			for b.Loop() {
				for _, text := range texts {
					_, _ = format.Import(text)
				}
			}
		})
	}
}
