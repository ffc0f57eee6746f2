package main

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"strings"
)

const (
	tileSize = 8
	rows     = 12
	shades   = 6 // From darkness to full light.
)

// Each letter of a sprite is one of these colours. A space shows what is behind.
const letters = "*nNmgGeEdtTrRLcCWfbB123"

var colours = [len(letters)]uint32{
	0xfff6d5, 0x1d2b53, 0x29407a, 0x2f3566, 0x3e8948, 0x63c74d, 0x8f563b, 0xa86b46, 0x6e4030, 0x2b1d26, 0x38262e,
	0x4a5068, 0x747d99, 0xa3adc2, 0x1fa3c9, 0x4ff0e8, 0xffffff, 0xf5c396, 0x2c4a9e, 0x4b78db, 0xffd23f, 0xf0484f, 0x7be06a,
}

var helmets = []string{"yellow", "red", "green"} // The colours 1, 2 and 3.

type sprite [tileSize]string

var (
	soil   = sprite{"eeeeeeee", "eEEeeeee", "eeeeedee", "eeeeeeee", "edeeeeEe", "eeeeeeee", "eeeEeedd", "eeeeeeee"}
	hollow = sprite{"tttttttt", "ttTTtttt", "tttttttt", "ttttttTt", "tttttttt", "tTtttttt", "ttttTTtt", "tttttttt"}
	grass  = sprite{"GGGGGGGG", "gGggGGgg", "dgddggdg", " d  dd d", "        ", "        ", "        ", "        "}
	rock   = sprite{"        ", "  LLLR  ", " LLRRRR ", "LLRRRRRr", "LRRRRRrr", "RRRRRrrr", " rrrrrrd", "  ddddd "}
	jewel  = sprite{"        ", "  CWCc  ", " CWCCcc ", " CCCccc ", "  CCccd ", "   Ccd  ", "    d   ", "        "}
	miner  = sprite{"  1111 L", " 1111*LR", " 11111 R", "  ftft E", "  ffff E", " fBBBBfE", "  BbbB  ", "  r  r  "}
)

// palette holds every colour in every shade.
var palette = func() (p color.Palette) {
	for _, c := range colours {
		for shade := range uint32(shades) {
			mix := func(lit, dark uint32) uint8 {
				light := 2 + shade*18/(shades-1)
				return uint8((lit&0xff*light + dark*(20-light)) / 20)
			}
			p = append(p, color.RGBA{mix(c>>16, 8), mix(c>>8, 7), mix(c, 20), 0xff})
		}
	}
	return p
}()

// picture paints the miner's surroundings. It uses no GPU, so a thumbnail never
// waits for one, and can be made after the window has closed.
func (g *Game) picture() *image.Paletted {
	m := &g.mine
	picture := image.NewPaletted(image.Rect(0, 0, columns*tileSize, rows*tileSize), palette)
	top := m.Y - rows/2
	for y := top; y < top+rows; y++ {
		for x := range columns {
			layers := g.sprites(x, y)
			for i := range tileSize * tileSize {
				px, py := x*tileSize+i%tileSize, y*tileSize+i/tileSize
				letter := skyAt(px, py)
				for _, s := range layers {
					if l := s[i/tileSize][i%tileSize]; l != ' ' {
						letter = l
					}
				}
				if letter == '1' {
					letter += byte(g.settings.Helmet % uint(len(helmets)))
				}
				picture.SetColorIndex(px, py-top*tileSize, uint8(strings.IndexByte(letters, letter)*shades+m.shade(px, py)))
			}
		}
	}
	return picture
}

// sprites returns what stands on a tile, from back to front.
func (g *Game) sprites(x, y int) []*sprite {
	here := g.mine.at(x, y)
	layers := [][]*sprite{sky: nil, tunnel: {&hollow}, earth: {&soil}, boulder: {&soil, &rock}, gem: {&soil, &jewel}}[here]
	if y == 1 && here == earth {
		layers = append(layers, &grass)
	}
	if x == g.mine.X && y == g.mine.Y {
		layers = append(layers, &miner)
	}
	return layers
}

// skyAt returns the colour of the hills, the moon, a star or the night.
func skyAt(px, py int) byte {
	x, y := float64(px), float64(py)
	switch {
	case py >= tileSize:
		return 't'
	case y > -4+5*math.Sin(x/13)+2*math.Sin(x/5):
		return 'm'
	case math.Hypot(x-134, y+32) < 6.5 && math.Hypot(x-131, y+34) > 5.5, (px*px*31+py*py*17+px*py*7)%193 == 5 && py < -18:
		return '*'
	case py+(px+py)&1*4 > -14:
		return 'N'
	default:
		return 'n'
	}
}

// shade returns how well the lamp or the moon lights a pixel.
func (m *Mine) shade(px, py int) int {
	lamp := 1.5 - 1.3*math.Hypot(float64(px-m.X*tileSize-4), float64(py-m.Y*tileSize-4))/float64(max(m.Lamp, 1))
	moon := 1.3 - float64(py)/40
	dither := float64((px+py)&1) / 2
	return min(int(max(lamp, moon, 0)*(shades-1)+dither), shades-1)
}

func (g *Game) thumbnail() []byte {
	var file bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, g.picture()) // A buffer takes everything.
	return file.Bytes()
}
