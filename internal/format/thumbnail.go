package format

import (
	"bytes"
	"encoding/base64"
	"fmt"

	"github.com/savekit/savekit/storage"
)

// MaxThumbnail is the limit on a picture, in bytes.
const MaxThumbnail = 64 << 10

// A Thumbnail is a picture in standard base64, as a save holds it and as a data
// URL needs it.
type Thumbnail []byte

var errLargeThumbnail = fmt.Errorf("%w: the limit for a thumbnail is %d KiB", storage.ErrTooLarge, MaxThumbnail>>10)

// NewThumbnail fails if the picture is too large.
func NewThumbnail(picture []byte) (Thumbnail, error) {
	if len(picture) > MaxThumbnail {
		return nil, errLargeThumbnail
	}
	return base64.StdEncoding.AppendEncode(nil, picture), nil
}

// Picture returns nil if there is none, or if it is not base64.
func (t Thumbnail) Picture() []byte {
	picture, err := base64.StdEncoding.AppendDecode(nil, t)
	if err != nil {
		return nil
	}
	return picture
}

// MediaType names the kind of picture by its first bytes. It is empty for
// anything but the kinds that a browser shows and that cannot hold a script.
func (t Thumbnail) MediaType() string {
	start := t[:min(len(t), 16)].Picture()
	for _, kind := range [...]struct {
		at         int
		sign, name string
	}{{0, "\x89PNG", "png"}, {0, "\xFF\xD8\xFF", "jpeg"}, {0, "GIF8", "gif"}, {8, "WEBP", "webp"}, {4, "ftypavif", "avif"}, {0, "BM", "bmp"}} {
		if len(start) > kind.at && bytes.HasPrefix(start[kind.at:], []byte(kind.sign)) {
			return "image/" + kind.name
		}
	}
	return ""
}
