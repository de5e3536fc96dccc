package panel

import (
	"net/http"
	"net/url"
)

// Cookies are set only in answer to a form of the panel, so no reader ever gets one.
// Being SameSite, they also stay out of the ad requests of a user who reads a publisher's site.
const (
	sessionCookie = "trafny_session"
	flashCookie   = "trafny_flash"
	// sessionCookieAge is the most that browsers allow, in seconds. The server ends idle sessions sooner.
	sessionCookieAge = 400 * 24 * 60 * 60
)

// cookieName adds the prefix under which browsers let no neighbouring subdomain set the cookie.
func (v *visit) cookieName(name string) string {
	if v.panel.https {
		return "__Host-" + name
	}
	return name
}

func (v *visit) cookie(name string) string {
	cookie, err := v.r.Cookie(v.cookieName(name))
	if err != nil {
		return ""
	}
	return cookie.Value
}

// setCookie sets a cookie for some seconds, or removes it if they are negative.
func (v *visit) setCookie(name, value string, seconds int) {
	http.SetCookie(v.w, &http.Cookie{
		Name: v.cookieName(name), Value: value, Path: "/", MaxAge: seconds, HttpOnly: true, Secure: v.panel.https, SameSite: http.SameSiteLaxMode,
	})
}

// takeFlash returns the message that the last action left, and removes it.
func (v *visit) takeFlash() string {
	message, _ := url.QueryUnescape(v.cookie(flashCookie))
	if message != "" {
		v.setCookie(flashCookie, "", -1)
	}
	return message
}
