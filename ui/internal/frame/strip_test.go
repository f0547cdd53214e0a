package frame

import "testing"

func TestTabsLeaveRoomForTheMenuOnlyWhenSomeOverflow(t *testing.T) {
	widths := []float32{80, 50, 70}
	for room, want := range map[float32]int{200: 3, 199: 2, 190: 2, 189: 1, 10: 1} {
		if got := fitting(widths, room, 60); got != want {
			t.Errorf("%d tabs fit in %v, want %d", got, room, want)
		}
	}
}
