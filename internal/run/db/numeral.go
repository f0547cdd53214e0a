package db

import (
	"math"
	"strconv"
	"strings"
)

// isNumeral reports whether text is digits, with perhaps a minus sign and a point.
func isNumeral(text string) bool {
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(text, "-"), ".")
	return whole != "" && strings.Trim(whole, "0123456789") == "" && strings.Trim(fraction, "0123456789") == ""
}

// shortest drops the zeros that do not change a numeral's value.
func shortest(numeral string) string {
	digits, negative := strings.CutPrefix(numeral, "-")
	whole, fraction, _ := strings.Cut(digits, ".")
	if digits = strings.TrimLeft(whole, "0"); digits == "" {
		digits = "0"
	}
	if fraction = strings.TrimRight(fraction, "0"); fraction != "" {
		digits += "." + fraction
	}
	if negative && digits != "0" {
		return "-" + digits
	}
	return digits
}

// placesOf counts the places that a numeral needs: 2 for 1.250, and -2 for 300.
func placesOf(numeral string) int {
	whole, fraction, _ := strings.Cut(shortest(numeral), ".")
	switch {
	case fraction != "":
		return len(fraction)
	case whole == "0":
		return math.MinInt32
	}
	return len(strings.TrimRight(whole, "0")) - len(whole)
}

// survivesFloat reports whether the float nearest to a numeral reads back as that numeral.
func survivesFloat(numeral string) bool {
	f, err := strconv.ParseFloat(numeral, 64)
	return err == nil && strconv.FormatFloat(f, 'f', -1, 64) == shortest(numeral)
}
