package shell

import "millrace/simulate"

// rowFollowing joins the panels that show tokens to the one that tells what becomes of a row.
type rowFollowing struct{ follow func(simulate.Subject) }

// OnFollowRow names the part that answers FollowRow.
func (r *rowFollowing) OnFollowRow(follow func(simulate.Subject)) { r.follow = follow }

// FollowRow shows what becomes of a token, or of a row of a store.
func (r *rowFollowing) FollowRow(subject simulate.Subject) {
	if r.follow != nil {
		r.follow(subject)
	}
}
