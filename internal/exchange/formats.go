package exchange

import (
	"slices"

	"millrace/internal/exchange/bpmn"
	"millrace/internal/exchange/build"
	"millrace/internal/exchange/kettle"
	"millrace/internal/exchange/ssis"
	"millrace/internal/exchange/xmltree"
)

// format is one kind of design, which is known by its root element.
type format struct {
	root, product string
	read          func(*xmltree.Node, *build.Builder) error
}

var formats = []format{
	{"transformation", "Kettle transformation", kettle.Import},
	{"job", "Kettle job", kettle.Import},
	{"pipeline", "Hop pipeline", kettle.Import},
	{"workflow", "Hop workflow", kettle.Import},
	{"Executable", "SSIS package", ssis.Import},
	{"definitions", "BPMN diagram", bpmn.Import},
}

const products = "Kettle, Hop, SSIS or BPMN"

// Extensions are the endings by which designs are found in a folder.
var Extensions = []string{".ktr", ".kjb", ".hpl", ".hwf", ".dtsx", ".bpmn"}

// Types lists the types of step that the importers map.
func Types() []build.Type { return slices.Concat(kettle.Types(), ssis.Types()) }
