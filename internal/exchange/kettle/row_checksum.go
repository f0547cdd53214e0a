package kettle

import (
	"fmt"
	"strings"

	"millrace/internal/expr"
)

// digestBytes gives the length of each digest that Millrace has.
var digestBytes = map[string]int{"md5": 16, "sha1": 20, "sha256": 32}

func checkSum(s *step) {
	in := s.in()
	e := s.editing(in)
	written, form := s.text("checksumtype"), strings.ToLower(s.text("resultType"))
	function, result := strings.ToLower(strings.ReplaceAll(written, "-", "")), plainColumn(s.fixed(s.text("resultfieldName")), expr.TextType)
	digest := sqlCall(function, s.summedText(in))
	isLegacyHex := s.flagOr("compatibilityMode", !s.hop)
	switch {
	case function == "crc32":
		result.typ = expr.IntType
	case digestBytes[function] == 0:
		s.refuse("Millrace has no %s checksum", written)
	case form == "binary":
		s.refuse("its result is binary, a type that Millrace lacks")
	case form == "hexadecimal" && isLegacyHex:
		s.refuse("it writes hexadecimal in Kettle's compatibility mode, which garbles some bytes")
	case form != "hexadecimal":
		digest = decimalBytes(e.scratch("digest", expr.TextType, digest), digestBytes[function])
	}
	e.add(result, digest)
	e.give()
}

// summedText joins the fields as the step does before it sums them.
func (s *step) summedText(in stream) string {
	var columns []column
	for _, o := range s.each("fields/field") {
		columns = append(columns, s.column(in, o.text("name")))
	}
	if len(columns) == 0 {
		columns = in.columns
	}
	byMask := s.flagOr("oldChecksumBehaviour", !s.hop)
	var parts, present []string
	for _, c := range columns {
		x := quote(c.name)
		present = append(present, x+" IS NOT NULL")
		switch {
		case byMask:
			x = sqlCall("coalesce", s.format(x, c), "'null'")
		case c.typ.IsTime():
			s.refuse("the sum of %s depends on the time zone of the machine", c.name)
		case c.typ.Kind != expr.Bool:
			x = s.unmasked(c)
		}
		parts = append(parts, x)
	}
	if byMask {
		return sqlCall("concat", parts...)
	}
	if !s.hop {
		s.differs("NULL fields are left out of the sum, on which the versions of Kettle disagree")
	}
	return caseOf(strings.Join(present, " OR "), sqlCall("concat", parts...))
}

// decimalBytes rewrites a hexadecimal digest as its bytes in decimal, with hyphens between.
func decimalBytes(hex string, count int) string {
	bytes := make([]string, count)
	for i := range bytes {
		const digit = "strpos('123456789abcdef', substring(%s, %d, 1))"
		bytes[i] = fmt.Sprintf("16 * "+digit+" + "+digit, hex, 2*i+1, hex, 2*i+2)
	}
	return emptyAsNull(sqlCall("concat_ws", append([]string{"'-'"}, bytes...)...))
}
