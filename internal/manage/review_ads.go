package manage

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"

	"github.com/trafny/trafny/internal/market"
	"github.com/trafny/trafny/internal/store"
)

// maxChosen is how many records one request may act on.
const maxChosen = 1000

// Verdict is the operator's decision on ads, feeds or sites.
type Verdict struct {
	Review market.Review `json:"review" required:"true" enum:"approved,rejected"`
	Note   string        `json:"note" doc:"The owner sees it. A rejection needs one."`
}

func (v Verdict) check(count int) error {
	if v.Review != market.Approved && v.Review != market.Rejected {
		return market.Invalidf("review", "a verdict is approved or rejected")
	}
	return cmp.Or(checkChosen(count), checkReviewNote(v.Review, v.Note))
}

func checkChosen(count int) error {
	if count < 1 || count > maxChosen {
		return market.Invalidf("", "choose from 1 to %d entries", maxChosen)
	}
	return nil
}

func checkReviewNote(review market.Review, note string) error {
	if note == "" && (review == market.Rejected || review == market.Suspended) {
		return market.Invalidf("note", "give a reason: the owner will see it")
	}
	return market.CheckLine("note", note, 500)
}

// Seen names a record as the operator saw it.
type Seen struct {
	ID market.ID `json:"id" required:"true"`
	// Version keeps an edit made meanwhile from being approved unseen. Empty takes the record as it is.
	Version string `json:"version" doc:"From the review queue. If it is given and the record has changed since, the record is skipped."`
}

// Reviewed says what came of a verdict.
type Reviewed struct {
	Done    int         `json:"done"`
	Skipped []market.ID `json:"skipped,omitempty" doc:"Those that were changed or removed since they were seen."`
}

// AdInReview is an ad with what the operator needs to judge it.
type AdInReview struct {
	market.Ad
	Version    string `json:"version"`
	Advertiser string `json:"advertiser"`
	// FoundTopics are the topics by which the ad would be matched.
	FoundTopics []string `json:"found_topics"`
}

func versionOf(parts ...any) string { return hex.EncodeToString(digest(fmt.Sprintf("%#v", parts))[:8]) }

func adVersion(ad *market.Ad) string {
	return versionOf(ad.Headline, ad.Body, ad.URL, ad.PictureID, ad.PictureURL, ad.Banner, ad.PriceTag, ad.Topics, ad.Keywords)
}

// AdsInReview lists the ads of every account that are in one state of review, oldest first, but for the products of feeds.
func (s *Service) AdsInReview(ctx context.Context, actor Actor, review market.Review, paging store.Paging) ([]AdInReview, error) {
	if err := actor.may(Operator, toRead); err != nil {
		return nil, err
	}
	ads, err := s.read().Ads(ctx, store.AdFilter{Review: review, WithoutFeeds: true, Paging: paging})
	if err != nil {
		return nil, err
	}
	names, err := ownerNames(ctx, s, ads, func(ad market.Ad) market.ID { return ad.AccountID })
	list := make([]AdInReview, len(ads))
	for i, ad := range ads {
		list[i] = AdInReview{Ad: ad, Version: adVersion(&ad), Advertiser: names[ad.AccountID]}
		for _, topic := range ad.Profile.Topics {
			list[i].FoundTopics = append(list[i].FoundTopics, topic.ID)
		}
	}
	return list, err
}

// ReviewAds approves or rejects ads, and tells each advertiser once.
func (s *Service) ReviewAds(ctx context.Context, actor Actor, seen []Seen, verdict Verdict) (Reviewed, error) {
	if err := cmp.Or(actor.may(Operator, toChange), verdict.check(len(seen))); err != nil {
		return Reviewed{}, err
	}
	return change(ctx, s, func(tx *store.Tx) (result Reviewed, err error) {
		changed := map[market.ID]int{}
		for _, item := range seen {
			ad, err := tx.Ad(ctx, item.ID)
			if errors.Is(err, store.ErrNotFound) || err == nil && item.Version != "" && item.Version != adVersion(&ad) {
				result.Skipped = append(result.Skipped, item.ID)
				continue
			} else if err != nil {
				return result, err
			}
			if result.Done++; ad.Review != verdict.Review {
				changed[ad.AccountID]++
			}
			ad.Review, ad.ReviewNote = verdict.Review, verdict.Note
			if err := cmp.Or(tx.PutAd(ctx, &ad), s.audit(ctx, tx, actor, "ad."+string(verdict.Review), ad.ID, ad.Headline)); err != nil {
				return result, err
			}
		}
		for account, count := range changed {
			err = cmp.Or(err, s.tellVerdict(ctx, tx, actor, account, "mail.ads."+string(verdict.Review), "/campaigns", "Count", count, "Note", verdict.Note))
		}
		return result, err
	})
}

// tellVerdict e-mails an account, with a link to a page of the panel, unless the verdict is its own.
func (s *Service) tellVerdict(ctx context.Context, tx *store.Tx, actor Actor, account market.ID, message, path string, args ...any) error {
	if account == actor.AccountID {
		return nil
	}
	return s.notify(ctx, tx, account, "verdict "+market.NewID().String(), message, append(args, "Link", s.cfg.PublicURL+path)...)
}

// ownerNames returns the names of the accounts that own some records.
func ownerNames[T any](ctx context.Context, s *Service, records []T, owner func(T) market.ID) (map[market.ID]string, error) {
	ids := make([]market.ID, len(records))
	for i, record := range records {
		ids[i] = owner(record)
	}
	return s.read().AccountNames(ctx, ids)
}
