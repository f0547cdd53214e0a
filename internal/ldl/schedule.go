package ldl

// Assignment is an Equal that gives a variable its value.
type Assignment struct {
	To   Var
	From Term
}

func (*Assignment) isGoal() {}

// Schedule orders goals so that each comes after those that bind its variables: the reading atoms, then
// assignments and built-ins, then the rest. An Equal that binds comes back as an *Assignment. It marks in
// bound the variables that get a value.
func Schedule(goals []Goal, bound []bool) []Goal {
	ordered, waiting := make([]Goal, 0, len(goals)), []Goal(nil)
	bind := func(v Var) { bound[v] = true }
	for _, goal := range goals {
		if atom, ok := goal.(*Atom); ok && atom.Effect == Reads {
			bindPlain(atom.Args, bind)
			ordered = append(ordered, goal)
		} else {
			waiting = append(waiting, goal)
		}
	}
	for progress := true; progress; {
		still := waiting[:0]
		for _, goal := range waiting {
			if assignment := assigns(goal, bound); assignment != nil {
				bind(assignment.To)
				ordered = append(ordered, assignment)
			} else if builtin, ok := goal.(*Builtin); ok && areBound(bound, builtin.Args...) {
				bindPlain(builtin.Results, bind)
				ordered = append(ordered, goal)
			} else {
				still = append(still, goal)
			}
		}
		progress, waiting = len(still) < len(waiting), still
	}
	return append(ordered, waiting...)
}

func bindPlain(terms []Term, bind func(Var)) {
	for _, term := range terms {
		if v, ok := term.(Var); ok {
			bind(v)
		}
	}
}

func assigns(goal Goal, bound []bool) *Assignment {
	compare, ok := goal.(*Compare)
	if !ok || compare.Op != Equal {
		return nil
	}
	if v, ok := compare.Left.(Var); ok && !bound[v] && areBound(bound, compare.Right) {
		return &Assignment{v, compare.Right}
	}
	if v, ok := compare.Right.(Var); ok && !bound[v] && areBound(bound, compare.Left) {
		return &Assignment{v, compare.Left}
	}
	return nil
}

func areBound(bound []bool, terms ...Term) bool {
	all := true
	EachVar(func(v Var) { all = all && bound[v] }, terms...)
	return all
}
