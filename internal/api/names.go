package api

import (
	"cmp"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"
)

// publicNames are for the Go types whose names say too little outside their packages.
// Generated clients use these names, so a Go type that is renamed needs a row that keeps its old one.
var publicNames = map[string]string{
	"Batch":        "RefundScope",
	"Crawling":     "SiteProblems",
	"Diagnosed":    "Diagnosis",
	"Example":      "ProblemPage",
	"Finding":      "RobotsFinding",
	"KeyRequest":   "NewAPIKey",
	"Link":         "OpenInvitation",
	"Load":         "CrawlLoad",
	"Network":      "NetworkSettings",
	"NewKey":       "APIKeyWithSecret",
	"Problem":      "CrawlProblem",
	"PurseAfter":   "NewBalance",
	"Seen":         "AdVersion",
	"SiteStanding": "SiteReviewChange",
	"Standing":     "CampaignStatus",
	"Visit":        "CrawlVisit",
}

// schemaName names a type in the OpenAPI document.
func schemaName(t reflect.Type, hint string) string {
	name := huma.DefaultSchemaNamer(t, hint)
	if strings.HasPrefix(t.Name(), "List[") {
		item := strings.TrimPrefix(name, "List")
		return cmp.Or(publicNames[item], item) + "List"
	}
	return cmp.Or(publicNames[name], name)
}
