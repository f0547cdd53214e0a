package frame

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

const (
	tabGap = 2
	// captionRoom is kept for the buttons of any panel, so that the tabs stay put from one panel to the next.
	captionRoom = 300
)

// panelsOfView are the tabs that matter most under each view. The others follow while there is room.
var panelsOfView = map[string][]string{
	"Design":       {"Problems", "Data", "Lineage", "Runs", "Goals", "Advice"},
	"Architecture": {"Problems", "Data", "Lineage", "Advice", "Perspectives"},
	"LDL":          {"Problems", "Data", "Lineage", "Advice"},
}

var panelsOfNets = []string{"Problems", "Marking", "Trace", "Verify", "Row"}

// strip is the row of the panels' tabs, with the caption of the one on show. Tabs that do not fit go in a menu.
type strip struct {
	box     *fyne.Container
	tabs    *tabs
	more    *look.Button
	caption *fyne.Container
	first   []string // the titles that get room before the others
	ahead   []bool   // by tab: it gets room before those
}

func newStrip(t *tabs, caption *fyne.Container) *strip {
	s := &strip{tabs: t, caption: caption}
	s.more = look.NewButton("down", "More", s.listOthers)
	s.more.Tip = "The other panels"
	s.box = container.New(s)
	for _, button := range t.buttons {
		s.box.Objects = append(s.box.Objects, button)
	}
	s.box.Objects = append(s.box.Objects, s.more, caption)
	return s
}

// suit gives the first places to the panels that go with a view.
func (s *strip) suit(view string) {
	var found bool
	if s.first, found = panelsOfView[view]; !found {
		s.first = panelsOfNets
	}
	s.arrange()
}

// favour gives places to the panels that the design calls for.
func (s *strip) favour(panels []shell.Panel) {
	ahead := make([]bool, len(panels))
	for i, panel := range panels {
		ahead[i] = panel.Prominent != nil && panel.Prominent()
	}
	if !slices.Equal(ahead, s.ahead) {
		s.ahead = ahead
		s.arrange()
	}
}

func (s *strip) arrange() { look.Arrange(s.box, s.box.Size()) }

func (s *strip) listOthers() {
	var items []*fyne.MenuItem
	for i, button := range s.tabs.buttons {
		if !s.tabs.away[i] && !button.Visible() {
			items = append(items, fyne.NewMenuItem(button.Label, button.OnTap))
		}
	}
	look.MenuUnder(s.more, items)
}

// byRank lists the tabs from the one that most needs a place to the one that least does.
func (s *strip) byRank() []int {
	var ranked []int
	for i := range s.tabs.titles {
		if !s.tabs.away[i] {
			ranked = append(ranked, i)
		}
	}
	rank := func(i int) int {
		if i == s.tabs.current {
			return -2
		}
		if i < len(s.ahead) && s.ahead[i] {
			return -1
		}
		if at := slices.Index(s.first, s.tabs.titles[i]); at >= 0 {
			return at
		}
		return len(s.first)
	}
	slices.SortStableFunc(ranked, func(a, b int) int { return rank(a) - rank(b) })
	return ranked
}

// fitting returns how many of some widths fit in the room, leaving space for the menu unless all do. The first always does.
func fitting(widths []float32, room, menu float32) int {
	count, total := 0, float32(0)
	for i, width := range widths {
		if total += width; i == 0 || total+menu <= room {
			count = i + 1
		}
	}
	if total <= room {
		return len(widths)
	}
	return count
}

func (*strip) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(160, 28) }

func (s *strip) Layout(_ []fyne.CanvasObject, size fyne.Size) {
	ranked := s.byRank()
	widths := make([]float32, len(ranked))
	for at, i := range ranked {
		widths[at] = s.tabs.buttons[i].MinSize().Width + tabGap
	}
	room := size.Width - max(min(captionRoom, size.Width/2), s.caption.MinSize().Width)
	placed, x := ranked[:fitting(widths, room, s.more.MinSize().Width+tabGap)], float32(0)
	place := func(button *look.Button, shown bool) {
		if shown != button.Visible() {
			setVisible(button, shown)
		}
		if shown {
			button.Move(fyne.NewPos(x, 0))
			button.Resize(fyne.NewSize(button.MinSize().Width, size.Height))
			x += button.Size().Width + tabGap
		}
	}
	for i, button := range s.tabs.buttons {
		place(button, slices.Contains(placed, i))
	}
	place(s.more, len(placed) < len(ranked))
	s.caption.Move(fyne.NewPos(x, 0))
	s.caption.Resize(fyne.NewSize(max(0, size.Width-x), size.Height))
}
