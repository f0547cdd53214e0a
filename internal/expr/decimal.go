package expr

import (
	"math/big"
	"strconv"
	"strings"
)

// DecimalValue returns unscaled / 10^scale.
func DecimalValue(unscaled int64, scale uint8) Value {
	return Value{kind: Decimal, low: unscaled, high: unscaled >> 63, scale: scale}
}

// WideDecimalValue returns a decimal from the two halves of its unscaled 128-bit integer.
func WideDecimalValue(high int64, low uint64, scale uint8) Value {
	return Value{kind: Decimal, low: int64(low), high: high, scale: scale}
}

// BigDecimalValue returns unscaled / 10^t.Scale, or NULL when that has too many digits for t.
func BigDecimalValue(unscaled *big.Int, t Type) Value {
	if unscaled.CmpAbs(pow10(int(t.Precision))) >= 0 {
		return Null
	}
	if unscaled.IsInt64() {
		return DecimalValue(unscaled.Int64(), t.Scale)
	}
	high := new(big.Int).Rsh(unscaled, 64)
	low := new(big.Int).Sub(unscaled, new(big.Int).Lsh(high, 64))
	return WideDecimalValue(high.Int64(), low.Uint64(), t.Scale)
}

// Halves returns a decimal's unscaled 128-bit integer.
func (v Value) Halves() (high int64, low uint64) { return v.high, uint64(v.low) }

// Scale returns a decimal's number of places.
func (v Value) Scale() uint8 { return v.scale }

// Unscaled returns an int, or a decimal's digits without the point.
func (v Value) Unscaled() *big.Int {
	if v.isNarrow() {
		return big.NewInt(v.low)
	}
	n := big.NewInt(v.high)
	return n.Add(n.Lsh(n, 64), new(big.Int).SetUint64(uint64(v.low)))
}

func (v Value) isNarrow() bool { return v.kind == Int || v.high == v.low>>63 }

func (v Value) rat() *big.Rat { return new(big.Rat).SetFrac(v.Unscaled(), pow10(int(v.scale))) }

func (v Value) appendDecimal(out []byte) []byte {
	var buffer [48]byte
	var digits []byte
	if v.isNarrow() {
		digits = strconv.AppendInt(buffer[:0], v.low, 10)
	} else {
		digits = v.Unscaled().Append(buffer[:0], 10)
	}
	if digits[0] == '-' {
		out, digits = append(out, '-'), digits[1:]
	}
	whole := len(digits) - int(v.scale)
	switch {
	case v.scale == 0:
		return append(out, digits...)
	case whole > 0:
		return append(append(append(out, digits[:whole]...), '.'), digits[whole:]...)
	}
	return append(append(append(out, "0."...), strings.Repeat("0", -whole)...), digits...)
}

var powersOfTen = func() (powers [4 * MaxPrecision]*big.Int) {
	powers[0] = big.NewInt(1)
	for i := 1; i < len(powers); i++ {
		powers[i] = new(big.Int).Mul(powers[i-1], big.NewInt(10))
	}
	return powers
}()

// pow10 returns a shared number that must not be changed.
func pow10(n int) *big.Int {
	if n < len(powersOfTen) {
		return powersOfTen[n]
	}
	return new(big.Int).Exp(powersOfTen[1], big.NewInt(int64(n)), nil)
}

// roundedQuotient divides, with a half going away from zero.
func roundedQuotient(a, b *big.Int) *big.Int {
	quotient, rest := new(big.Int).QuoRem(a, b, new(big.Int))
	if rest.Lsh(rest, 1).CmpAbs(b) >= 0 {
		quotient.Add(quotient, big.NewInt(int64(a.Sign()*b.Sign())))
	}
	return quotient
}

// shift multiplies by 10^places, rounding when places is negative.
func shift(n *big.Int, places int) *big.Int {
	if places < 0 {
		return roundedQuotient(n, pow10(-places))
	}
	return new(big.Int).Mul(n, pow10(places))
}

// exactValue returns n as an int or as the unscaled digits of a decimal, or NULL when t cannot hold it.
func exactValue(n *big.Int, t Type) Value {
	switch {
	case t.Kind == Decimal:
		return BigDecimalValue(n, t)
	case n.IsInt64():
		return IntValue(n.Int64())
	}
	return Null
}

// quotient divides two exact numbers to t's places. The scaled dividend must itself fit in a decimal, as it must in SQL.
func quotient(a, b Value, t Type) Value {
	up, down := quotientShifts(a.scale, b.scale, t.Scale)
	dividend, divisor := shift(a.Unscaled(), up), shift(b.Unscaled(), down)
	if divisor.Sign() == 0 || dividend.CmpAbs(pow10(MaxPrecision)) >= 0 || divisor.CmpAbs(pow10(MaxPrecision)) >= 0 {
		return Null
	}
	return BigDecimalValue(roundedQuotient(dividend, divisor), t)
}

// quotientShifts gives the powers of ten by which to scale dividend and divisor before an integer division.
func quotientShifts(dividend, divisor, result uint8) (up, down int) {
	places := int(result) + int(divisor) - int(dividend)
	return max(places, 0), max(-places, 0)
}
