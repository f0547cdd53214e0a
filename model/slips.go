package model

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// This file finds text that is valid YAML and yet not what its author meant.

var (
	unspacedColon = regexp.MustCompile(`^(\w+):(\S.*)$`)
	// After " #", these look like a number, a colour or an operator, and not like a remark.
	valueLikeComment = regexp.MustCompile(`^#(?:\w*\d|>)`)
)

// hasNoColon reports whether the pair at an index of a flow mapping is a key alone, like the b of {a: 1, b}.
func (c *converter) hasNoColon(y *yaml.Node, i int) bool {
	key := y.Content[i]
	return y.Style&yaml.FlowStyle != 0 && key.Kind == yaml.ScalarNode && isEmpty(y.Content[i+1]) &&
		c.source.at(c.source.skip(c.scalarEnd(key), "")) != ':'
}

func (c *converter) scalarEnd(y *yaml.Node) int { return c.source.locate(y).end }

// rejoin mends and reports values that a comma has cut within brackets, as in {price: decimal(10,2)},
// so that no other error follows from the pieces.
func (c *converter) rejoin(y *yaml.Node) {
	for i := 1; i < len(y.Content); i += 2 {
		value := y.Content[i]
		if !isPlain(value) || !isUnfinished(value.Value) {
			continue
		}
		for next := i + 1; next < len(y.Content) && c.hasNoColon(y, next); next += 2 {
			start := c.source.locate(value).body
			whole := c.source.text[start:c.scalarEnd(y.Content[next])]
			if isUnfinished(whole) {
				continue
			}
			value.Value = whole
			y.Content = slices.Delete(y.Content, i+1, next+2)
			c.path = append(c.path, y.Content[i-1].Value)
			c.report(Error, "split-value", value.Line, "inside { } a comma ends a value, so "+whole+" is cut in two",
				"Put it in quotes: "+doubleQuoted(whole))
			c.path = c.path[:len(c.path)-1]
			break
		}
	}
}

// isUnfinished reports whether an expression leaves a parenthesis or a string open.
func isUnfinished(text string) bool {
	return strings.Count(text, "(") > strings.Count(text, ")") || strings.Count(text, "'")%2 == 1
}

// checkStray reports a pair of a flow mapping that lacks its colon where the others have theirs.
func (c *converter) checkStray(y *yaml.Node, i int) bool {
	if !c.hasNoColon(y, i) {
		return false
	}
	key := y.Content[i]
	if parts := unspacedColon.FindStringSubmatch(key.Value); parts != nil && isPlain(key) {
		c.report(Error, "split-value", key.Line, fmt.Sprintf("%q has no space after its colon", key.Value),
			"Write "+parts[1]+": "+parts[2])
		return true
	}
	if i == 0 || isEmpty(y.Content[i-1]) {
		return false
	}
	suggestion := "Give it a colon and a value."
	if before := y.Content[i-1]; isPlain(before) {
		suggestion = "Give it a colon and a value, or quote the whole of the value before it: " + doubleQuoted(before.Value+", "+key.Value)
	}
	c.report(Error, "split-value", key.Line, fmt.Sprintf("inside { } a comma ends a value, so %q stands alone", key.Value), suggestion)
	return true
}

// checkCut warns of an unquoted value whose end has been taken for a comment.
func (c *converter) checkCut(y *yaml.Node, comment string) {
	if comment == "" || !isPlain(y) {
		return
	}
	whole := strings.TrimSpace(y.Value + " " + comment)
	if valueLikeComment.MatchString(comment) || (isUnfinished(y.Value) && !isUnfinished(whole)) {
		c.report(Warning, "cut-value", y.Line, fmt.Sprintf("a # after a space starts a comment, so this value is only %q", y.Value),
			"If the rest belongs to it, put it in quotes: "+doubleQuoted(whole))
	}
}
