package main

import (
	"image"
	"image/color"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
	"golang.org/x/image/font/inconsolata"
)

const (
	zoom         = 4
	screenWidth  = columns * tileSize * zoom
	screenHeight = rows * tileSize * zoom
)

var (
	white = color.RGBA{0xf4, 0xf0, 0xe6, 0xff}
	grey  = color.RGBA{0xa3, 0xad, 0xc2, 0xff}
	gold  = color.RGBA{0xff, 0xd2, 0x3f, 0xff}
	blue  = color.RGBA{0x29, 0x40, 0x7a, 0xff}
	black = color.RGBA{0x08, 0x07, 0x14, 0xff}
	smoke = color.RGBA{0x06, 0x05, 0x10, 0xd8}

	font   = inconsolata.Bold8x16
	glyphs = ebiten.NewImageFromImage(font.Mask)
	dot    = ebiten.NewImageFromImage(&image.Gray{Pix: []byte{0xff}, Stride: 1, Rect: image.Rect(0, 0, 1, 1)})
)

func (*Game) Layout(_, _ int) (int, int) { return screenWidth, screenHeight }

func (g *Game) Draw(screen *ebiten.Image) {
	if g.drawn {
		return
	}
	g.drawn = true
	mine := ebiten.NewImageFromImage(g.picture())
	defer mine.Deallocate()
	put(screen, mine, 0, 0, zoom, zoom, color.White)

	caption := g.mine.progress()
	if m := g.menu; m != nil {
		m.draw(screen)
		caption = m.heading + " [" + strings.TrimSpace(m.items[m.at].label+" "+m.items[m.at].detail) + "]"
	} else {
		fill(screen, 8, 8, len(caption)*8+16, 24, smoke)
		write(screen, caption, 16, 12, 1, white)
	}

	if g.notice != "" {
		banner(screen, g.notice, gold, black)
	} else if g.settings.Hints && g.menu == nil {
		banner(screen, "Arrows dig. Gems feed your lamp. Esc opens the menu.", smoke, grey)
	}
	// The title puts the screen into words, for screen readers and for tests.
	setTitle(strings.Join(strings.Fields("Miner: "+caption+" "+g.notice), " "))
}

func (m *menu) draw(screen *ebiten.Image) {
	const left, panel = 12, 312 // Narrow enough to leave the miner in view.
	heading, size := wrap(m.heading, 33), 1
	if m.heading == "" {
		heading, size = []string{"MINER"}, 4
	}
	fill(screen, 0, 0, panel, screenHeight, smoke)
	y := 16 * size
	for _, line := range heading {
		write(screen, line, left+12, y, size, gold)
		y += 18 * size
	}
	y += 8
	for i, item := range m.items {
		x, height := left+12, 28
		if item.detail != "" {
			x, height = left+124, 68
		}
		if i == m.at {
			fill(screen, left, y, panel-2*left, height, blue)
			fill(screen, left, y, 4, height, gold)
		}
		if item.detail != "" {
			fill(screen, left+12, y+4, 100, 60, black)
		}
		if item.picture != nil {
			scale := 100 / float64(item.picture.Bounds().Dx())
			put(screen, item.picture, left+12, y+4, scale, scale, color.White)
		}
		write(screen, item.label, x, y+6, 1, white)
		for n, line := range strings.Split(item.detail, "\n") {
			write(screen, line, x, y+26+n*18, 1, grey)
		}
		y += height
	}
}

func banner(screen *ebiten.Image, text string, paper, ink color.Color) {
	lines := wrap(text, screenWidth/8-4)
	top := screenHeight - len(lines)*18 - 8
	fill(screen, 0, top, screenWidth, screenHeight-top, paper)
	for i, line := range lines {
		write(screen, line, (screenWidth-len(line)*8)/2, top+5+i*18, 1, ink)
	}
}

// wrap breaks text into lines of at most width letters.
func wrap(text string, width int) (lines []string) {
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(word) < width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

// write draws a line of ASCII. The font's glyphs lie in one column, from the space on.
func write(screen *ebiten.Image, text string, x, y, size int, ink color.Color) {
	height := font.Ascent + font.Descent
	for i, letter := range []byte(text) {
		top := int(letter-' ') * height
		glyph := glyphs.SubImage(image.Rect(0, top, font.Width, top+height)).(*ebiten.Image)
		put(screen, glyph, x+i*font.Advance*size, y, float64(size), float64(size), ink)
	}
}

func fill(screen *ebiten.Image, x, y, width, height int, c color.Color) {
	put(screen, dot, x, y, float64(width), float64(height), c)
}

func put(screen, picture *ebiten.Image, x, y int, scaleX, scaleY float64, tint color.Color) {
	var options ebiten.DrawImageOptions
	options.GeoM.Scale(scaleX, scaleY)
	options.GeoM.Translate(float64(x), float64(y))
	options.ColorScale.ScaleWithColor(tint)
	if scaleX < 1 {
		options.Filter = ebiten.FilterLinear
	}
	screen.DrawImage(picture, &options)
}
