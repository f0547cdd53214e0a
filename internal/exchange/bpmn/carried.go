package bpmn

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"millrace/internal/exchange/xmltree"
	"millrace/model"
)

const namespace = "urn:millrace:bpmn:1"

func carrier(root *xmltree.Node) *xmltree.Node {
	for _, node := range root.All("process/extensionElements/scenario") {
		if node.Space == namespace {
			return node
		}
	}
	return nil
}

// Carried returns the scenario inside an exported file. It is nil for any other file, and for one whose steps or arrows were changed since.
func Carried(root *xmltree.Node) *model.Scenario {
	node := carrier(root)
	if node == nil || node.Attr("drawing") != fingerprint(root) {
		return nil
	}
	return model.Parse("", []byte(node.Raw("")))
}

// fingerprint sums up the steps and arrows, in whatever order an editor has saved them.
func fingerprint(root *xmltree.Node) string {
	var lines []string
	for _, kind := range append([]string{"sequenceFlow"}, flowNodes...) {
		for _, node := range root.Find(kind) {
			lines = append(lines, fmt.Sprintf("%q", []string{kind, node.Attr("id"), nameOf(node), node.Attr("sourceRef"), node.Attr("targetRef"),
				node.Attr("attachedToRef"), node.Attr("calledElement"), node.Text("conditionExpression"), triggerOf(node)}))
		}
	}
	slices.Sort(lines)
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(lines, "\n"))))
}
