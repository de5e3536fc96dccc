package manage

import (
	"context"
	"sync"
	"time"

	"github.com/trafny/trafny/internal/store"
)

// job is background work. Every node runs it, so it must be safe to run twice, and at once.
type job struct {
	name  string
	every time.Duration
	run   func(ctx context.Context) error
}

func (s *Service) jobs() []job {
	return []job{
		{"deliver mail", 2 * time.Second, s.DeliverMail},
		{"tell publishers of crawler problems", 5 * time.Minute, s.TellProblems},
		{"delete what has expired", time.Hour, s.deleteExpired},
		{"delete unused pictures", time.Hour, s.DeleteUnusedUploads},
		{"warn of low balances", time.Minute, s.WarnOfLowBalances},
	}
}

func (s *Service) deleteExpired(ctx context.Context) error {
	keep := store.Lifetimes{IdleSession: idleSessionLifetime, IdempotencyKey: idempotencyKeyLifetime, Letter: letterLifetime}
	return s.cfg.Store.Write(ctx, func(tx *store.Tx) error { return tx.DeleteExpired(ctx, s.stamp(), keep) })
}

// Run does the background work until ctx ends. Each job runs at the start, and then at its own pace.
func (s *Service) Run(ctx context.Context) {
	var running sync.WaitGroup
	for _, job := range s.jobs() {
		running.Go(func() {
			ticker := time.NewTicker(job.every)
			defer ticker.Stop()
			for {
				if err := job.run(ctx); err != nil && ctx.Err() == nil {
					s.cfg.Log.Error("a background job failed", "job", job.name, "error", err)
				}
				select {
				case <-ctx.Done():
					return
				case <-ticker.C:
				}
			}
		})
	}
	running.Wait()
}
