package campaign

import (
	"context"

	"github.com/trafny/trafny/internal/manage/core"
	"github.com/trafny/trafny/internal/serve/geo"
	"github.com/trafny/trafny/internal/store"
)

// The settings in which a serving node says what places it can tell. The first is short, and changes with the second.
const (
	sourcesSetting  = "places.sources"
	coverageSetting = "places.coverage"
)

// heldAtlas is the atlas of some sources, which are empty until a node has served.
type heldAtlas struct {
	*geo.Atlas
	sources string
}

func (s *Service) atlas(ctx context.Context, r *store.Reader) (*heldAtlas, error) {
	var sources string
	if err := r.Setting(ctx, sourcesSetting, &sources); err != nil {
		return nil, err
	}
	if held := s.places.Load(); held != nil && held.sources == sources {
		return held, nil
	}
	coverage := geo.Unknown
	if err := r.Setting(ctx, coverageSetting, &coverage); err != nil {
		return nil, err
	}
	held := &heldAtlas{geo.NewAtlas(coverage), sources}
	s.places.Store(held)
	return held, nil
}

// Places returns the places that campaigns can be narrowed to.
func (s *Service) Places(ctx context.Context, actor core.Actor) (*geo.Atlas, error) {
	if err := actor.May(scopeOfAnyCampaign(actor), core.ToRead); err != nil {
		return nil, err
	}
	held, err := s.atlas(ctx, s.core.Read())
	if err != nil {
		return nil, err
	}
	return held.Atlas, nil
}

// scopeOfAnyCampaign admits publishers too, whose fallback ads are campaigns.
func scopeOfAnyCampaign(actor core.Actor) core.Scope {
	if actor.Has(core.Publisher) {
		return core.Publisher
	}
	return core.Advertiser
}

// NotePlaces stores what a serving node's sources can tell, if they have changed. Of several nodes, the last to start counts.
// Reading a file takes seconds, so unless survey is set a new one is left unread, and rules out no place.
func (s *Service) NotePlaces(ctx context.Context, locator *geo.Locator, survey bool) (err error) {
	var stored string
	sources, coverage := locator.Sources(), geo.Unknown
	if err := s.core.Read().Setting(ctx, sourcesSetting, &stored); err != nil || stored == sources {
		return err
	}
	if locator.UsesAddress() && !survey {
		sources += ", unread"
	} else if coverage, err = locator.Coverage(ctx); err != nil {
		return err
	}
	return s.core.Store().Write(ctx, func(tx *store.Tx) error {
		if err := tx.PutSetting(ctx, coverageSetting, coverage); err != nil {
			return err
		}
		return tx.PutSetting(ctx, sourcesSetting, sources)
	})
}
