package words

import "testing"

func TestPhrases(t *testing.T) {
	columns := []string{"PKEY", "QTY", "amount", "amount_due"}
	for _, c := range []struct{ got, want string }{
		{Suggest("QTTY", columns), "Did you mean QTY?"},
		{Suggest("amuont", columns), "Did you mean amount?"},
		{Suggest("due", columns), "Did you mean amount_due?"},
		{Suggest("colour", columns), "Choose from PKEY, QTY, amount or amount_due."},
		{Suggest("x", nil), ""},
		{Count(1, "row"), "1 row"},
		{Count(1234567, "process"), "1,234,567 processes"},
		{Number(-123), "-123"},
		{Clip("Münster", 4), "Mün…"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
