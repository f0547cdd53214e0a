package comparison

func (c *Comparer) race(sides []side, show func([]side, string)) {}
