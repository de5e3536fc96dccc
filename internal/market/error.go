package market

import (
	"errors"
	"fmt"
	"net/http"
)

// Code is the kind of an Error.
type Code string

// The error codes.
const (
	Invalid         Code = "invalid"
	NotFound        Code = "not_found"
	Conflict        Code = "conflict"
	Unauthenticated Code = "unauthenticated"
	Forbidden       Code = "forbidden"
	TooMany         Code = "too_many"
	Unavailable     Code = "unavailable"
	// Internal is the code of every error that is not an Error. Its text is for the log, not for users.
	Internal Code = "internal"
)

var statuses = map[Code]int{
	Invalid:         http.StatusUnprocessableEntity,
	NotFound:        http.StatusNotFound,
	Conflict:        http.StatusConflict,
	Unauthenticated: http.StatusUnauthorized,
	Forbidden:       http.StatusForbidden,
	TooMany:         http.StatusTooManyRequests,
	Unavailable:     http.StatusServiceUnavailable,
	Internal:        http.StatusInternalServerError,
}

// HTTPStatus returns the status that answers an error with this code.
func (c Code) HTTPStatus() int { return statuses[c] }

// Error is a failure that a user may be shown. Format and Args stay apart so
// that the panel can translate the format.
type Error struct {
	Code Code
	// Field is the JSON name of the input at fault, if there is one.
	Field  string
	Format string
	Args   []any
}

func (e *Error) Error() string { return fmt.Sprintf(e.Format, e.Args...) }

// Errorf returns an Error with the given code.
func Errorf(code Code, format string, args ...any) error {
	return &Error{Code: code, Format: format, Args: args}
}

// Invalidf returns an Invalid error about one field.
func Invalidf(field, format string, args ...any) error {
	return &Error{Code: Invalid, Field: field, Format: format, Args: args}
}

// CodeOf returns the code of err, or "" for nil.
func CodeOf(err error) Code {
	if err == nil {
		return ""
	}
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Code
	}
	return Internal
}
