package tag_test

import (
	"fmt"
	"net/url"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestWhyThisAd(t *testing.T) {
	r := newRig(t)
	r.answer = func(int, url.Values) object {
		return object{"language": "pl", "ads": []object{
			r.ad("a", nil), r.ad("b", object{"kind": "run-of-network", "topic": nil}), r.ad("c", object{"kind": "affiliate"}),
			r.ad("d", object{"kind": "sponsorship", "topic": nil}), r.ad("e", object{"kind": "house", "topic": nil}),
		}}
	}
	page := `<script>stopClock()</script>` + tagLine + strings.Repeat(`<div data-trafny style="height: 100px"></div>`, 5)
	r.open("/", `<html lang="en">`+page)
	r.want(`settled().then(() => part("details").innerText.split("\n"))`, `["Ad","Tyre Depot","Why this ad?","i"]`)
	for slot, want := range []string{
		"Paid for by: Tyre Depot. Chosen for this page's topic: Cars.",
		"Paid for by: Tyre Depot. Shown whatever this page's topic.",
		"Affiliate link: Tyre Depot. Chosen for this page's topic: Cars.",
		"Sponsor: Tyre Depot. Shown whatever this page's topic.",
		"This site's own ad: Tyre Depot. Shown whatever this page's topic.",
	} {
		r.click(fmt.Sprintf(`part("i", %d)`, slot))
		r.want(fmt.Sprintf(`part("details", %d).innerText.split("\n").pop()`, slot), strconv.Quote(want))
	}
	if requests := r.received("/"); len(requests) != 2 {
		t.Errorf("%d requests, want only the script's and the ads'", len(requests))
	}

	for _, polish := range []string{`<html lang="PL-pl">`, "<html>"} {
		r.open("/", polish+page)
		r.eval("settled()")
		r.click(`part("i")`)
		r.want(`part("details").innerText.split("\n")`, `["Reklama","Tyre Depot","Dlaczego ta reklama?","i","Płaci za nią: Tyre Depot. Dobrana do tematu strony: Cars."]`)
	}
}

func TestClicksFollowThePagesReferrerPolicy(t *testing.T) {
	r := newRig(t)
	for i, c := range []struct{ policy, referer string }{{"no-referrer", ""}, {"origin", r.site + "/"}, {"unsafe-url", r.site + "/post"}} {
		r.open("/post", `<meta name="referrer" content="`+c.policy+`">`+tagLine+`<div data-trafny></div>`)
		r.want(`settled().then(() => [part("a").rel, part("a").target])`, `["sponsored noopener","_blank"]`)
		r.eval(`part("a").target = ""`) // a new tab could open over another test's, and hide it
		_, err := chromedp.RunResponse(r.tab, r.clickOn(`part("strong")`))
		r.must(err)
		if got := r.await(fmt.Sprintf("/click/r%ds0", i)).Referer(); got != c.referer {
			t.Errorf("under %s, the click's Referer is %q", c.policy, got)
		}
	}
}

func TestStrictPolicyAndMarkupInAds(t *testing.T) {
	r := newRig(t)
	r.header.Set("Content-Security-Policy", "default-src 'none'; script-src NETWORK; connect-src NETWORK; img-src NETWORK; "+
		"require-trusted-types-for 'script'; trusted-types 'none'")
	const markup = `<img src=x> &amp; <b>`
	r.reply(r.ad("a", object{"headline": markup, "body": markup, "advertiser": markup, "price": markup, "topic": markup, "image_url": r.network + "/picture/90/90"}))
	for _, script := range []string{"tag.js", "auto.js"} {
		r.open("/", strings.Replace(tagLine, "tag.js", script, 1)+`<div data-trafny></div><div data-trafny><template>Own</template></div>`+paragraphs(20))
		r.until("views.length")
		r.want(`[part("img").naturalWidth, slots()[0].offsetHeight, slots()[1].innerText, problems]`, `[90,140,"Own",[]]`)
		r.want(`part("aside").textContent.split("`+markup+`").length - 1`, "6")
	}
	r.await("/view/a")
}

func TestStylesStayApartButForTheTextColour(t *testing.T) {
	r := newRig(t)
	r.open("/", tagLine+`<style>body { color: rgb(1, 2, 3); font: italic 40px/3 serif; text-align: right; text-transform: uppercase; letter-spacing: 9px }
		.dark { color: rgb(240, 240, 240) } a, strong, aside, p { display: none !important }</style><div data-trafny></div><span>Own</span>`)
	r.eval(`settled().then(() => window.style = getComputedStyle(part("strong")))`)
	r.want(`[part("strong").checkVisibility(), style.color, style.fontStyle, style.textAlign, style.textTransform, style.letterSpacing]`,
		`[true,"rgb(1, 2, 3)","normal","start","none","normal"]`)
	r.want(`(document.body.className = "dark", style.color)`, `"rgb(240, 240, 240)"`)
	r.want(`getComputedStyle(document.querySelector("span")).overflow`, `"visible"`)
}

func TestAFailedPictureLeavesATextAd(t *testing.T) {
	r := newRig(t)
	r.reply(r.ad("a", object{"image_url": r.network + "/gone"}), r.ad("b", object{"image_url": r.network + "/gone", "banner": true}))
	r.open("/", tagLine+twoSlots)
	r.until("views.length == 2")
	r.want(`[0, 1].map((i) => [part("img", i), part("strong", i).checkVisibility()])`, `[[null,true],[null,true]]`)
}

func TestEveryAdFitsEverySizeAndMovesNothing(t *testing.T) {
	r := newRig(t)
	sizes := [][2]int{{160, 600}, {300, 600}, {300, 250}, {336, 280}, {200, 200}, {120, 240}, {728, 90}, {320, 50}, {320, 100}, {680, 140}, {288, 140}, {468, 60}, {970, 250}}
	long := object{
		"headline":   string([]rune(strings.Repeat("Opony zimowe z bezpłatną wymianą i przechowaniem przez cały sezon. ", 3))[:150]),
		"body":       string([]rune(strings.Repeat("Zamów do południa, a jutro założymy je w jednym z naszych warsztatów. ", 6))[:400]),
		"advertiser": "Przedsiębiorstwo Handlowo-Usługowe Ogumienie", "domain": "sklep.opony-i-felgi-dla-kazdego.example",
	}
	short := object{"headline": "Winter tyres, fitted free", "body": "Order by noon and we fit them tomorrow at a garage near you."}
	checks, err := os.ReadFile("testdata/layout.js")
	r.must(err)
	r.must(chromedp.Do(r.tab, chromedp.EmulateViewport(1500, 1150)))
	for _, kind := range []string{"text", "product", "banner"} {
		for length, words := range map[string]object{"short": short, "long": long} {
			r.answer = func(_ int, query url.Values) object {
				var ads []object
				for size := range strings.SplitSeq(query.Get("slots"), ",") {
					ad := r.ad(size, words)
					switch kind {
					case "product":
						ad["image_url"], ad["price"] = r.network+"/picture/300/300", "1 299,00 zł"
					case "banner":
						ad["image_url"], ad["banner"] = r.network+"/picture/"+map[string]string{"short": size, "long": "300/250"}[length], true
					}
					ads = append(ads, ad)
				}
				return object{"ads": ads}
			}
			page := map[string]string{"short": `<html lang="en" style="color: #222">`, "long": `<html lang="pl" style="color: #ddd; background: #16181d">`}[length]
			page += tagLine + `<script>` + string(checks) + `</script><body style="display: flex; flex-wrap: wrap; gap: 12px">`
			for _, size := range sizes {
				page += fmt.Sprintf(`<div data-trafny="%d/%d" style="width: %[1]dpx; height: %[2]dpx"></div>`, size[0], size[1])
			}
			r.open("/"+kind+"-"+length, page)
			r.eval("settled()")
			r.until(`slots().every((_, i) => part("img", i)?.complete ?? true)`)
			r.screenshot("sizes-" + kind + "-" + length)
			r.want("shifts().then((count) => [location.pathname, count, misfits()])", `["/`+kind+"-"+length+`",0,[]]`)
			r.eval(`slots().forEach((_, i) => part("details", i).open = true)`)
			r.screenshot("why-" + kind + "-" + length)
		}
	}
}
