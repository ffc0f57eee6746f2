package format_test

import (
	"encoding/binary"
	"errors"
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
