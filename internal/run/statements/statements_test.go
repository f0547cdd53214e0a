package statements

import (
	"fmt"
	"strings"
	"testing"

	"millrace/internal/plan"
)

func TestSplit(t *testing.T) {
	for _, c := range []struct {
		driver     plan.Driver
		text, want string
	}{
		{plan.DuckDB, "A param('y'); ; B PARAM ( 'y' ), param('y') -- end;", "[{A $1 [';]} {B $1, $2 -- end; ['; ';]}]"},
		{plan.DuckDB, `A 'it''s; param(''y'')', "x;" /* ; */, my_param('y')`, `[{A 'it''s; param(''y'')', "x;" /* ; */, my_param('y') []}]`},
		{plan.Postgres, `DO $f$ BEGIN; $$ END $f$; A E'\';'`, `[{DO $f$ BEGIN; $$ END $f$ []} {A E'\';' []}]`},
		{plan.MySQL, "A '\\';', `;` # ;\n; B param('y')", "[{A '\\';', `;` # ; []} {B ? [';]}]"},
		{plan.MySQL, "CREATE PROCEDURE p() BEGIN IF 1 THEN A; END IF; END; B", "[{CREATE PROCEDURE p() BEGIN IF 1 THEN A; END IF; END []} {B []}]"},
		{plan.SQLite, "CREATE TRIGGER t BEGIN A CASE 1 END; B; END; C [;]", "[{CREATE TRIGGER t BEGIN A CASE 1 END; B; END []} {C [;] []}]"},
		{plan.SQLite, "A; /* now */ commit", "leave out the COMMIT"},
		{plan.SQLite, "A param('z')", "no parameter z"},
	} {
		all, err := Split(c.text, c.driver, map[string]string{"y": "';"})
		if got := fmt.Sprint(all); err == nil && got != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s\ngot  %s, %v\nwant %s", c.text, got, err, c.want)
		}
	}
}
