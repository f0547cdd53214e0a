package sqlcolumns

import (
	"fmt"
	"strings"
	"testing"

	"millrace/internal/expr"
)

func described(q *Query) string {
	var parts []string
	for _, c := range q.Columns {
		switch {
		case c.Star:
			parts = append(parts, "*")
		case c.Type.Kind != expr.Untyped:
			parts = append(parts, c.Name+":"+c.Type.String())
		case c.Like.Kind != expr.Untyped:
			parts = append(parts, c.Name+"~"+c.Like.Kind.String())
		default:
			parts = append(parts, c.Name)
		}
	}
	return strings.Join(parts, " | ")
}

func TestColumns(t *testing.T) {
	for _, c := range []struct {
		dialect   Dialect
		sql, want string
	}{
		{MySQL, "select distinctrow `a b`, t.x y, 'it\\'s, ?' as 'z' # a, b\n from t", "a b | y | z:text"},
		{MySQL, "select date_add(d, interval 1 day) due, d + interval 1 day as e, count(*) from t;", "due | e~decimal | count(*):int"},
		{TSQL, "SELECT TOP (5) [Order ID], [n] = len(x), CAST(p AS decimal(9,2)) price FROM [a].[b] WITH (NOLOCK)", "Order ID~int | n:int | price:decimal(9,2)"},
		{Oracle, `select a "B", sysdate, case when a = 1 then 'x' else 'y' end kind from dual`, "B | sysdate:timestamp | kind~text"},
		{PostgreSQL, "with w as (select 1 from u) select a::date, now(), cast(b as varchar), x is distinct from y d from ${s}.w", "a:date | now:timestamp | b:text | d"},
		{PostgreSQL, "(select a.id, b.id /* , c */, t.end from a, b) union select 1, 2, 3", "id~int | id_1~int | end"},
		{Standard, "select * from (select a, sum(b) c from t group by a) s", "a | c~decimal"},
		{Standard, "select t.*, extract(year from d) as y from t", "* | y"},
	} {
		q, err := Parse(c.sql, c.dialect)
		if err != nil {
			t.Errorf("%s: %v", c.sql, err)
		} else if got := described(q); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.sql, got, c.want)
		}
	}
}

func TestRepeatedNamesGetAliases(t *testing.T) {
	q, err := Parse("select a.id, b.id from a, b; -- done", MySQL)
	if want := "select a.id, b.id AS `id_1` from a, b"; err != nil || q.SQL != want {
		t.Errorf("got %v, %v; want %s", q, err, want)
	}
}

func TestRefusals(t *testing.T) {
	for _, sql := range []string{"", "exec p", "select a into b from c", "select 1; drop table t", "select 'a", "select (a", "select a,, b", "select a)", "select " + strings.Repeat("(", 1e5)} {
		if _, err := Parse(sql, TSQL); err == nil {
			t.Errorf("%.30s was accepted", sql)
		}
	}
}

func TestLift(t *testing.T) {
	q, _ := Parse("select ? as tag, v from t where k = ? and live = 1 and (? <= a or b between date(?) and ?) order by w desc", PostgreSQL)
	l, err := q.Lift()
	if err != nil {
		t.Fatal(err)
	}
	want := `select NULL as tag, v, k AS "by_1_k", a AS "by_2_a", b AS "by_3_b", w AS "by_4_w" from t where 1 = 1 and live = 1 and 1 = 1 order by w desc`
	if l.SQL != want {
		t.Errorf("got %s", l.SQL)
	}
	want = "[{by_1_k = {1 null} []} { OR {0 null} [{by_2_a >= {2 null} []} { AND {0 null} [{by_3_b >= {3 date} []} {by_3_b <= {4 null} []}]}]}] [{by_4_w true}] map[tag:{0 null}]"
	if got := fmt.Sprint(l.Where, l.Order, l.Echoes); got != want {
		t.Errorf("got %s", got)
	}
}

func TestLiftRefusesWhatAJoinCannotDo(t *testing.T) {
	for _, sql := range []string{
		"select max(a) from t where b = ?", "select distinct a from t where b = ?", "select a from t where b = ? limit 1",
		"select a from t where b = ? union select 1", "select a from t left join u on u.x = ?", "select a from t where not b = ?",
		"select a from t where b not between ? and ?", "select a from t where b = ? or c is null", "select a + ? from t",
		"select a from t where b in (select c from u where d = ?)", "select a from t where b = ? and rownum < 2",
	} {
		q, err := Parse(sql, Standard)
		if err != nil {
			t.Fatal(err)
		}
		if l, err := q.Lift(); err == nil {
			t.Errorf("%s became %s", sql, l.SQL)
		}
	}
}

func TestBindAndEmptied(t *testing.T) {
	if got := Bind("select '?', ? -- ?\n, ?", MySQL, []string{"1", "2"}); got != "select '?', 1 -- ?\n, 2" {
		t.Errorf("got %s", got)
	}
	if table, ok := Emptied("TRUNCATE TABLE [dw].[sales];", TSQL); !ok || table != "dw.sales" {
		t.Errorf("got %s, %v", table, ok)
	}
	if _, ok := Emptied("delete from sales where old", TSQL); ok {
		t.Error("a delete of some rows empties the table")
	}
}

// A torn query may be refused, but must not crash the reader.
func TestEveryPieceOfAQuery(_ *testing.T) {
	words := strings.Fields("with w as ( select 1 ) select top ( 1 ) t . * , cast ( ? as int ) x , case when a then b end , - c :: int from ( select * from t ) u where ? between a and b or c = date ( ? ) order by 1 desc , , a")
	for from := range words {
		for to := from; to <= len(words); to++ {
			for _, start := range []string{"", "select ", "select a from t where ", "select a from t where b = ? order by "} {
				if q, err := Parse(start+strings.Join(words[from:to], " "), PostgreSQL); err == nil {
					_, _ = q.Lift()
				}
			}
		}
	}
}
