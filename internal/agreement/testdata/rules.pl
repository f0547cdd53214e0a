% Runs translated rules as docs/measures.md reads them. It knows nothing of plans.
% A value is null, true, false, d(Rational, Places), f(Float), t(String), date(String), ts(String) or bag(Values).
% The words of a failure's reason are not in the rules: they are `reason`, which can be carried but not looked into.

:- dynamic row/3, stored/3.
:- discontiguous scenario/3, rule/3, window/5.
:- dynamic window/5, rule/3.

main :- forall(scenario(Name, Stores, Processes), report(Name, Stores, Processes)).

report(Name, Stores, Processes) :-
    retractall(stored(_, _, _)),
    forall((member(store(Store, _, Rows), Stores), member(Row-Fault, Rows)), assertz(stored(Store, Row, Fault))),
    (   catch((maplist(process(Stores), Processes), Outcome = done), Outcome, true) -> true ; Outcome = failed ),
    forall(stored(Store, Row, _), (format("~w\trow\t~w", [Name, Store]), maplist(show, Row), nl)),
    format("~w\tend\t~q~n", [Name, Outcome]).

show(null) :- !, write('\tnull').
show(reason) :- !, write('\treason').
show(V) :- text(V, S), string_codes(S, Codes), format("\t~w", [Codes]).

% A process reads the stores as they were before it.
process(Stores, Steps) :-
    retractall(row(_, _, _)),
    forall(member(store(Store, _, _), Stores),
           ( findall(Row-Fault, stored(Store, Row, Fault), Rows),
             forall(nth1(N, Rows, Row-Fault), assertz(row(Store, Row, at(N, Fault)))) )),
    maplist(step(Stores), Steps).

step(Stores, step(Rule, Head, Mode, Shape)) :-
    findall(Row-Effects, rule(Rule, Row, Effects), Solutions),
    pairs_keys_values(Solutions, Found, AllEffects),
    group(Shape, Found, Rows),
    ( Mode == replace -> retractall(stored(Head, _, _)) ; true ),
    forall(member(Row, Rows),
           (   Mode == derive -> flag(rows, N, N+1), assertz(row(Head, Row, at(N, none)))
           ;   effect(Stores, insert(Head, Row)) )),
    forall((member(Effects, AllEffects), member(Effect, Effects)), effect(Stores, Effect)).

effect(_, delete(Store, Row)) :- once(retract(stored(Store, Row, _))).
effect(Stores, insert(Store, Row)) :-
    memberchk(store(Store, Types, _), Stores),
    maplist(fit, Types, Row, Fitted),
    assertz(stored(Store, Fitted, none)).

fit(text, reason, reason) :- !.
fit(_, null, null) :- !.
fit(Type, V, Fitted) :- cast(Type, V, Fitted).

% Shape says of each argument of a head whether it is a key or a bag.
group(Shape, Rows, Rows) :- \+ memberchk(bag, Shape), !.
group(Shape, [], [Row]) :- \+ memberchk(key, Shape), !, findall(bag([]), member(_, Shape), Row).
group(Shape, Rows, Groups) :-
    map_list_to_pairs([Row, Key]>>maplist(group_key, Shape, Row, Key), Rows, Pairs),
    keysort(Pairs, Sorted), group_pairs_by_key(Sorted, Keyed),
    findall(Group, (member(_-Members, Keyed), findall(V, gathered(Shape, Members, V), Group)), Groups).

group_key(bag, _, bag).
group_key(key, V, Key) :- key(V, Key).

gathered(Shape, Rows, V) :-
    nth1(I, Shape, Part), maplist(nth1(I), Rows, Column),
    ( Part == bag -> V = bag(Column) ; Column = [V|_] ).

% key(Value, Key): equal values have one key, and keys sort as values do.
key(reason, _) :- !, throw(beyond(reason)).
key(d(Q, _), Q) :- !.
key(f(F), Q) :- !, Q is rationalize(F).
key(t(S), S) :- !.
key(date(S), Key) :- !, string_concat(S, " 00:00:00", Key).
key(ts(S), S) :- !.
key(V, V).

order(Order, A, B) :- A == B, !, Order = (=).
order(Order, A, B) :- key(A, X), key(B, Y), compare(Order, X, Y).

holds(Op, A, B) :- val(call(Op, [A, B]), true).

val(Term, Value) :- value(Term, Found), !, Value = Found.

value(list(Terms), list(Values)) :- maplist(val, Terms, Values).
value(call(case, [Else]), V) :- val(Else, V).
value(call(case, [When, Then|Rest]), V) :- ( val(When, true) -> val(Then, V) ; val(call(case, Rest), V) ).
value(call(coalesce, Terms), V) :- ( member(Term, Terms), val(Term, V), V \== null -> true ; V = null ).
value(call(failure, Terms), V) :- nb_setval(failure, null), maplist(val, Terms, _), nb_getval(failure, V).
value(call(Name, Terms), V) :-
    maplist(val, Terms, Args),
    (   total(Name, Args, V) -> true
    ;   memberchk(null, Args) -> V = null
    ;   memberchk(reason, Args) -> ( Name == '||' -> V = reason ; throw(beyond(reason)) )
    ;   catch(strict(Name, Args, V), cannot, (nb_setval(failure, reason), V = null)) -> true
    ;   throw(unknown(Name, Args)) ).
value(V, V).

truth(Goal, V) :- ( call(Goal) -> V = true ; V = false ).

same(A, B) :- ( (A == null ; B == null) -> A == B ; key(A, K), key(B, L), K == L ).

% Functions that can make something of a null.
total(==, [A, B], V) :- truth(same(A, B), V).
total('~==', [A, B], V) :- truth(\+ same(A, B), V).
total(and, Args, V) :- ( memberchk(false, Args) -> V = false ; memberchk(null, Args) -> V = null ; V = true ).
total(or, Args, V) :- ( memberchk(true, Args) -> V = true ; memberchk(null, Args) -> V = null ; V = false ).
total(in, [A, list(Items)], V) :- total(is_in, [A|Items], V).
total(is_in, [A|Items], V) :- findall(call(=, [A, Item]), member(Item, Items), Tests), val(call(or, Tests), V).
total(nullif, [A, B], V) :- ( same(A, B) -> V = null ; V = A ).
total(Name, Args, V) :- memberchk(Name-Of, [greatest-max, least-min]), aggr(Of, bag(Args), V).

strict(Op, [A, B], V) :-
    memberchk(Op-Orders, [(=)-[=], '~='-[<, >], (<)-[<], '<='-[<, =], (>)-[>], (>=)-[>, =]]),
    order(Order, A, B), truth(memberchk(Order, Orders), V).
strict(not, [A], V) :- truth(A == false, V).
strict(+, [d(A, P), d(B, Q)], d(C, R)) :- C is A + B, R is max(P, Q).
strict(-, [d(A, P), d(B, Q)], d(C, R)) :- C is A - B, R is max(P, Q).
strict(*, [d(A, P), d(B, Q)], d(C, R)) :- C is A * B, R is P + Q.
strict(/, [d(A, P), d(B, _)], d(C, R)) :- able(B =\= 0), R is max(6, min(12, P + 4)), C is A rdiv B.
strict(Op, [A, B], f(C)) :- memberchk(Op, [+, -, *, /]), float_of(A, X), float_of(B, Y), able(Op/Y \= (/)/0.0), Sum =.. [Op, X, Y], C is Sum.
strict(+, [date(A), d(Days, 0)], date(B)) :- days(A, N), Stamp is (N + Days) * 86400, stamp_date_time(Stamp, Time, 0), format_time(string(B), '%F', Time).
strict(-, [date(A), d(Days, 0)], V) :- Back is -Days, strict(+, [date(A), d(Back, 0)], V).
strict(-, [date(A), date(B)], d(N, 0)) :- days(A, X), days(B, Y), N is X - Y.
strict(div, [d(A, _), d(B, _)], d(C, 0)) :- able(B =\= 0), C is truncate(A rdiv B).
strict(neg, [d(A, P)], d(B, P)) :- B is -A.
strict(round, [d(A, P), d(Places, 0)], d(B, R)) :- R is min(P, Places), rounded(A, R, B).
strict('||', [A, B], t(C)) :- text(A, X), text(B, Y), string_concat(X, Y, C).
strict(length, [t(S)], d(N, 0)) :- string_length(S, N).
strict(lower, [t(S)], t(T)) :- string_lower(S, T).
strict(upper, [t(S)], t(T)) :- string_upper(S, T).
strict(trim, [t(S)], t(T)) :- split_string(S, "", " ", [T]).
strict(initcap, [t(S)], t(T)) :- string_lower(S, L), string_chars(L, Chars), foldl(capital, Chars, Capitals, ' ', _), string_chars(T, Capitals).
strict(like, [t(S), t(Pattern)], V) :- string_chars(S, Chars), string_chars(Pattern, Wanted), truth(like(Wanted, Chars), V).
strict(piece, [t(S), t(Separator), d(N, 0)], V) :- pieces(S, Separator, Pieces), ( nth1(N, Pieces, Piece) -> V = t(Piece) ; V = null ).
strict(regexp_extract, [t(S), t("(?s)^.*?\\|(.*)"), d(1, 0)], V) :- % what a split leaves for its last column
    ( sub_string(S, _, 1, After, "|") -> sub_string(S, _, After, 0, Rest), V = t(Rest) ; V = null ).
strict(Name, [t(Part), Day], d(N, 0)) :-
    memberchk(Name, [extract, date_part]), text(Day, S), split_string(S, "- ", "", Parts),
    nth1(I, ["year", "month", "day"], Part), nth1(I, Parts, Digits), number_string(N, Digits).
strict(cast, [A, t(Name)], V) :- term_string(Type, Name), cast(Type, A, V).
strict(convert, [A, t(Name)], V) :-
    term_string(Type, Name), cast(Type, A, V),
    (   V = d(Q, _), (A = t(_) ; Type == int), exact(A, Exact) -> able(Q =:= Exact) ; true ).

able(Goal) :- ( call(Goal) -> true ; throw(cannot) ).
rounded(A, Places, B) :- B is round(A * 10^Places) rdiv 10^Places.
float_of(f(F), F).
float_of(d(Q, _), F) :- F is float(Q).
days(Day, N) :- split_string(Day, "-", "", Parts), maplist(number_string, [Y, M, D], Parts), date_time_stamp(date(Y, M, D, 0, 0, 0, 0, -, -), Stamp), N is round(Stamp / 86400).
capital(C, U, Before, C) :- ( char_type(Before, alnum) -> U = C ; upcase_atom(C, U) ).
pieces(S, Separator, Pieces) :- atomic_list_concat(Atoms, Separator, S), maplist(atom_string, Atoms, Pieces).

like([], []).
like(['%'|Pattern], Chars) :- !, append(_, Rest, Chars), like(Pattern, Rest).
like([P|Pattern], [C|Chars]) :- memberchk(P, ['_', C]), like(Pattern, Chars).

exact(d(Q, _), Q).
exact(f(F), Q) :- Q is rationalize(F).
exact(true, 1).
exact(false, 0).
exact(t(S), Q) :- catch(number_string(N, S), _, fail), Q is rationalize(N).

cast(text, V, t(S)) :- text(V, S).
cast(bool, V, V) :- memberchk(V, [true, false]).
cast(int, V, d(N, 0)) :- able(exact(V, Q)), able((V = t(_) -> integer(Q) ; true)), N is round(Q).
cast(decimal(Digits, Places), V, d(R, Places)) :- able(exact(V, Q)), rounded(Q, Places, R), able(abs(R) < 10^(Digits - Places)).
cast(float, V, f(F)) :- able(exact(V, Q)), F is float(Q).
cast(date, V, date(Day)) :- cast(timestamp, V, ts(S)), sub_string(S, 0, 10, _, Day).
cast(timestamp, t(S), V) :- !, able(split_string(S, "-", "", [_, _, _])), ( string_length(S, 10) -> cast(timestamp, date(S), V) ; V = ts(S) ).
cast(timestamp, V, ts(S)) :- key(V, S).

text(d(Q, Places), S) :- !, N is round(Q * 10^Places), format(string(S), "~*d", [Places, N]).
text(f(F), S) :- !, ( F =:= round(F) -> N is round(F) ; N = F ), number_string(N, S).
text(V, S) :- ( atom(V) -> atom_string(V, S) ; arg(1, V, S) ).

unnest(null, _, null).
unnest(reason, _, _) :- throw(beyond(reason)).
unnest(t(S), t(Separator), t(Piece)) :- pieces(S, Separator, Pieces), member(Piece, Pieces).

position(at(N, _), d(N, 0)).
fault(at(_, none), null, null, null).
fault(at(_, bad(Line, Raw, Error)), Line, Raw, Error).

sql(_, _) :- throw(beyond(sql)).

aggr(Name, bag(All), V) :- exclude(==(null), All, Values), ( fold(Name, Values, Found) -> V = Found ; throw(unknown(Name, Values)) ).

fold(count, Values, d(N, 0)) :- length(Values, N).
fold(count_distinct, Values, V) :- maplist(key, Values, Keys), sort(Keys, Distinct), fold(count, Distinct, V).
fold(_, [], null).
fold(sum, [First|Rest], V) :- foldl([A, B, C]>>val(call(+, [A, B]), C), Rest, First, V).
fold(avg, Values, V) :- fold(sum, Values, Sum), fold(count, Values, N), val(call(/, [Sum, N]), V).
fold(min, Values, V) :- predsort(order, Values, [V|_]).
fold(max, Values, V) :- predsort(order, Values, Sorted), last(Sorted, V).
fold(bool_or, Values, V) :- total(or, Values, V).
fold(bool_and, Values, V) :- total(and, Values, V).

% over(Name, Window, At, V): window/5 gives each row's place, group, sort keys, and then its columns and arguments.
over(Name, Window, At, V) :-
    once(window(Window, At, Group, Keys, Columns-Args)),
    findall(w(K, C, A, Other), (window(Window, Other, G, K, C-A), maplist(same, G, Group)), Rows),
    predsort(total_order, Rows, Sorted),
    once(nth1(N, Sorted, w(Keys, Columns, Args, At))),
    ( frame(Name, Sorted, N, Keys, Args, Found) -> V = Found ; throw(unknown(Name, Args)) ).

total_order(Order, w(K1, C1, _, At1), w(K2, C2, _, At2)) :-
    maplist([C, by(asc, last, C)]>>true, C1, T1), maplist([C, by(asc, last, C)]>>true, C2, T2),
    append(K1, T1, All1), append(K2, T2, All2), keys_order(First, All1, All2),
    ( First == (=) -> compare(Order, At1, At2) ; Order = First ).

keys_order(=, [], []).
keys_order(Order, [by(Way, Nulls, A)|As], [by(_, _, B)|Bs]) :-
    (   A == B -> First = (=)
    ;   A == null -> ( Nulls == last -> First = (>) ; First = (<) )
    ;   B == null -> ( Nulls == last -> First = (<) ; First = (>) )
    ;   Way == asc -> order(First, A, B)
    ;   order(First, B, A) ),
    ( First == (=) -> keys_order(Order, As, Bs) ; Order = First ).

is_before(Orders, Keys, w(K, _, _, _)) :- keys_order(Order, K, Keys), memberchk(Order, Orders).

frame(row_number, _, N, _, _, d(N, 0)).
frame(rank, Rows, _, Keys, _, d(N, 0)) :- include(is_before([<], Keys), Rows, Before), length([_|Before], N).
frame(dense_rank, Rows, _, Keys, _, d(N, 0)) :-
    include(is_before([<, =], Keys), Rows, Before), maplist(arg(1), Before, All), predsort(keys_order, All, Distinct), length(Distinct, N).
frame(Name, Rows, N, _, [_|More], V) :-
    memberchk(Name-Way, [lag-(-1), lead-1]), ( More = [d(Step, _)|_] -> true ; Step = 1 ), M is N + Way * Step,
    ( M > 0, nth1(M, Rows, w(_, _, [V|_], _)) -> true ; More = [_, V] -> true ; V = null ).
frame(first_value, [w(_, _, [V], _)|_], _, _, _, V).
frame(Name, Rows, N, Keys, _, V) :-
    (   atom_concat(running_, Of, Name) -> length(Within, N), append(Within, _, Rows)
    ;   atom_concat(range_, Of, Name) -> include(is_before([<, =], Keys), Rows, Within)
    ;   Of = Name, Within = Rows ),
    findall(A, (member(w(_, _, Args, _), Within), ( Args = [A|_] -> true ; A = true )), Values),
    aggr(Of, bag(Values), V).
