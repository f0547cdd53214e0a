package expr

import (
	"encoding/base64"
	"hash/crc32"
	"strconv"
	"strings"
	"unicode/utf8"
)

// base64Digits is base 64 with or without its padding.
const base64Digits = `(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}(?:==)?|[A-Za-z0-9+/]{3}=?)?`

var isBase64 = whole(base64Digits)

func encodings() []*Function {
	return []*Function{
		{
			Name: "crc32", Usage: "crc32(text)", Doc: "The CRC-32 checksum of the UTF-8 bytes, as an int.", Example: "crc32('123456789')", Result: "3421780262",
			check: takes(IntType, 0, TextType), sql: crc32SQL,
			eval: func(_ *Call, v []Value) Value { return IntValue(int64(crc32.ChecksumIEEE([]byte(v[0].text)))) },
		},
		{
			Name: "to_base64", Usage: "to_base64(text)", Doc: "The UTF-8 bytes in base 64, on one line.", Example: "to_base64('Köln')", Result: "S8O2bG4=",
			check: takes(TextType, 0, TextType), sql: sql("to_base64(encode($1))"),
			eval: func(_ *Call, v []Value) Value { return TextValue(base64.StdEncoding.EncodeToString([]byte(v[0].text))) },
		},
		{
			Name: "from_base64", Usage: "from_base64(text)", Doc: "The UTF-8 text that base 64 stands for. The padding may be left out.", Example: "from_base64('S8O2bG4')", Result: "Köln",
			check: takes(TextType, 0, TextType), fails: func(c *Call) Expr { return Sentence("%v is not a text in base 64", c.Args[0]) },
			sql:  sql("CASE WHEN regexp_full_match($1, '" + base64Digits + "') THEN TRY(decode(from_base64($1 || repeat('=', (4 - length($1) % 4) % 4)))) END"),
			eval: evalFromBase64,
		},
	}
}

func evalFromBase64(_ *Call, v []Value) Value {
	bytes, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(v[0].text, "="))
	if err != nil || !isBase64.MatchString(v[0].text) || !utf8.Valid(bytes) {
		return Null
	}
	return TextValue(string(bytes))
}

// crc32SQL folds the bytes through the usual table, since DuckDB has no such function.
func crc32SQL(*Call) string {
	entries := make([]string, len(crc32.IEEETable))
	for i, entry := range crc32.IEEETable {
		entries[i] = strconv.FormatUint(uint64(entry), 10)
	}
	const bytes = "[CAST('0x' || pair AS BIGINT) FOR pair IN regexp_extract_all(hex(encode($1)), '..')]"
	return "CASE WHEN $1 IS NOT NULL THEN xor(list_reduce(list_prepend(4294967295, " + bytes + "), lambda crc, octet: xor(CAST([" +
		strings.Join(entries, ",") + "] AS BIGINT[])[(xor(crc, octet) & 255) + 1], crc >> 8)), 4294967295) END"
}
