package api

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/trafny/trafny/internal/market"
)

// problem turns an error into RFC 9457's form. The text of an unexpected one goes to the log alone.
func (a *API) problem(ctx context.Context, route string, err error) huma.StatusError {
	known, ok := errors.AsType[*market.Error](err)
	if !ok || known.Code == market.Internal {
		if ctx.Err() == nil {
			a.log.Error("an API call failed", "route", route, "error", err)
		}
		return huma.Error500InternalServerError("something went wrong on the server; its log says what")
	}
	if known.Field == "" {
		return huma.NewError(known.Code.HTTPStatus(), err.Error())
	}
	return huma.NewError(known.Code.HTTPStatus(), known.Field+": "+err.Error(), &huma.ErrorDetail{Location: known.Field, Message: known.Error()})
}

// refuse answers with an error from outside an operation.
func (a *API) refuse(w http.ResponseWriter, r *http.Request, err error) {
	problem := a.problem(r.Context(), r.Pattern, err)
	if problem.GetStatus() == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(problem.GetStatus())
	_ = json.NewEncoder(w).Encode(problem) // it fails only if the client has gone
}
