package cpn

// arrivals numbers the tokens of a place by when they first came there on the current trace. Their own numbers
// depend on what else has been tried, so a random choice that went by those would not be repeatable.
type arrivals struct {
	ranks []Token // by token, from 1
	order []arrival
}

type arrival struct {
	token Token
	after int32 // firings
}

// rank gives a token that is new here the next number.
func (a *arrivals) rank(token Token, firings int) Token {
	if a.ranks = Reach(a.ranks, int(token)); a.ranks[token] == 0 {
		a.order = Push(a.order, arrival{token, int32(firings)})
		a.ranks[token] = Token(len(a.order))
	}
	return a.ranks[token] - 1
}

// forget drops the tokens that first came with the firing after so many.
func (a *arrivals) forget(firings int) {
	for n := len(a.order); n > 0 && int(a.order[n-1].after) > firings; n-- {
		a.ranks[a.order[n-1].token], a.order = 0, a.order[:n-1]
	}
}
