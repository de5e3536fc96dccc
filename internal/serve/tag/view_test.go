package tag_test

import (
	"net/http"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
)

// openStopped shows one ad, 100 px high, in a page where time passes only by advance(ms).
func (r *rig) openStopped(boxStyle, slotStyle string) {
	r.t.Helper()
	r.reply(r.ad("ad", nil))
	r.open("/", `<script>stopClock()</script>`+tagLine+`<body style="margin: 0; height: 500vh">
		<div id="box" style="`+boxStyle+`"><div id="slot" data-trafny style="height: 100px; `+slotStyle+`"></div></div>`)
	r.eval("settled()")
}

func (r *rig) setWindow(state browser.WindowState) {
	r.t.Helper()
	window, err := chromedp.Call(r.tab, browser.GetWindowForTarget, browser.GetWindowForTargetParams{})
	r.must(err)
	_, err = chromedp.CallBrowser(r.tab, browser.SetWindowBounds, browser.SetWindowBoundsParams{WindowID: window.WindowID, Bounds: &browser.Bounds{WindowState: state}})
	r.must(err)
	r.until("document.hidden == ('" + string(state) + "' == 'minimized')")
}

// wantViews lets time pass, and checks which views have then been sent.
func (r *rig) wantViews(ms, views string) {
	r.t.Helper()
	r.want("advance("+ms+").then(() => views)", views)
}

func TestAViewIsSentAfterARealSecondWithOriginAndNoCookie(t *testing.T) {
	r := newRig(t)
	r.site = "http://127.0.0.1" + r.site[len("http://localhost"):] // cookies ignore ports, so the network's host has this one
	r.header.Set("Set-Cookie", "reader=1")
	r.header.Set("Referrer-Policy", "no-referrer")
	r.open("/", `<script>addEventListener("trafny:filled", () => filledAt = performance.now())</script>`+tagLine+`<div data-trafny></div>`)
	view := r.await("/view/r0s0")
	if view.Method != http.MethodPost || view.Header.Get("Origin") != r.site || view.Header.Get("Sec-Fetch-Mode") != "cors" {
		t.Errorf("the view came as %s with %v", view.Method, view.Header)
	}
	if r.await("/tag.js").Header.Get("Cookie") == "" {
		t.Fatal("the browser holds no cookie for the network's host")
	}
	if cookies := view.Header.Get("Cookie") + r.await("/v1/ads").Header.Get("Cookie"); cookies != "" {
		t.Errorf("the tag sent cookies: %s", cookies)
	}
	r.until(`window.sent = performance.getEntriesByName("` + r.network + `/view/r0s0")[0]`)
	r.want("sent.startTime - filledAt >= 1000", "true")
}

func TestHalfThePixelsForASecondCountOnce(t *testing.T) {
	r := newRig(t)
	r.openStopped("padding-top: calc(100vh - 50px)", "")
	r.wantViews("999", `[]`)
	r.wantViews("101", `["ad"]`)
	r.eval("(scrollTo(0, 2000), advance(2000))")
	r.eval("scrollTo(0, 100)")
	r.wantViews("5000", `["ad"]`)
}

func TestWhatIsNotSeenDoesNotCount(t *testing.T) {
	r := newRig(t)
	for name, style := range map[string]struct{ box, slot string }{
		"below the fold":      {box: "padding-top: 200vh"},
		"just under half":     {box: "padding-top: calc(100vh - 49px)"},
		"off to the side":     {box: "position: relative; left: -60%"},
		"clipped by a parent": {box: "height: 40px; overflow: hidden"},
		"not displayed":       {box: "display: none"},
		"invisible":           {box: "visibility: hidden"},
		"transparent":         {box: "opacity: 0"},
		"scaled to nothing":   {box: "transform: scale(0)"},
		"scaled to a speck":   {box: "transform: scale(0.02)"},
		"a one-pixel slot":    {slot: "width: 1px; height: 1px"},
		"a slot of no height": {slot: "height: 0"},
	} {
		r.openStopped(style.box, style.slot)
		if views := r.eval("advance(5000).then(() => views)"); views != "[]" {
			t.Errorf("an ad that is %s counted", name)
		}
		r.eval(`(box.style = "", slot.style = "height: 100px")`)
		if views := r.eval("advance(1100).then(() => views)"); views != `["ad"]` {
			t.Errorf("an ad that was %s, and then seen, has the views %s", name, views)
		}
	}
}

func TestABrokenSecondStartsAgain(t *testing.T) {
	r := newRig(t)
	for _, interrupt := range []func(){
		func() { r.eval("(scrollTo(0, 51), advance(0).then(() => scrollTo(0, 0)))") },
		func() { r.eval("(box.style.opacity = 0, advance(100).then(() => box.style.opacity = 1))") },
		func() { r.setWindow(browser.WindowStateMinimized); r.setWindow(browser.WindowStateNormal) },
		func() {
			r.setWindow(browser.WindowStateMinimized)
			r.wantViews("5000", `[]`)
			r.setWindow(browser.WindowStateNormal)
		},
	} {
		r.openStopped("", "")
		r.wantViews("900", `[]`)
		interrupt()
		r.wantViews("999", `[]`)
		r.wantViews("201", `["ad"]`)
	}
}

func TestAnAdThatLeftThePageDoesNotCount(t *testing.T) {
	r := newRig(t)
	r.open("/a", `<script>stopClock()</script>`+tagLine+twoSlots)
	r.eval("settled().then(() => advance(900))")
	r.eval(`(slots()[1].remove(), history.pushState(0, "", "/b"), settled())`)
	r.wantViews("5000", `["r1s0"]`)
}

func TestABannerCountsOnlyOnceItHasLoaded(t *testing.T) {
	r := newRig(t)
	r.routes.HandleFunc("/slow/{width}/{height}", func(w http.ResponseWriter, req *http.Request) {
		if r.arrives("/go-on") {
			servePicture(w, req)
		}
	})
	r.reply(r.ad("ad", object{"banner": true, "image_url": r.network + "/slow/300/100"}))
	r.open("/", `<script>stopClock()</script>`+tagLine)
	r.eval(`(document.body.innerHTML = "<div data-trafny></div>", settled())`)
	r.wantViews("5000", `[]`)
	r.eval(`fetch("` + r.network + `/go-on")`)
	r.until(`part("img").complete`)
	r.wantViews("1100", `["ad"]`)
}
