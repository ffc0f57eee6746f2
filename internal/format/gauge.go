package format

// A Gauge follows the nesting of JSON, which may arrive in pieces. It counts
// brackets without recursing, so that it can run before any parser that does.
type Gauge struct {
	Depth             int
	inString, escaped bool
}

// Fits reports whether the next piece stays within a depth.
func (g *Gauge) Fits(text []byte, maxDepth int) bool {
	g.scan(text, maxDepth)
	return g.Depth <= maxDepth
}

// scan stops where the outermost object or array closes, or where the text gets
// too deep, and returns how much it has read.
func (g *Gauge) scan(text []byte, maxDepth int) (length int) {
	for i, c := range text {
		switch {
		case g.escaped || c == '\\':
			g.escaped = !g.escaped
		case c == '"':
			g.inString = !g.inString
		case g.inString:
		case c == '[' || c == '{':
			g.Depth++
			if g.Depth > maxDepth {
				return i + 1
			}
		case c == ']' || c == '}':
			g.Depth--
			if g.Depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}
