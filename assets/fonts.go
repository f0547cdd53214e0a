package assets

import _ "embed" // for the fonts

//go:embed fonts/Inter-Regular.ttf
var regularFont []byte

//go:embed fonts/Inter-SemiBold.ttf
var boldFont []byte

// Font returns the TrueType file of the window's and the diagrams' typeface. It is Inter with its
// contextual alternates (calt) emptied, since they would show -> as an arrow and 3x4 as a product.
func Font(bold bool) []byte {
	if bold {
		return boldFont
	}
	return regularFont
}
