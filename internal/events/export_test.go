package events

import (
	"context"

	"millrace/internal/events/adapter"
)

// Take hands the container messages as an adapter does.
func (c *Container) Take(ctx context.Context, messages ...adapter.Message) error {
	_, err := gate{c}.Publish(ctx, messages)
	return err
}
