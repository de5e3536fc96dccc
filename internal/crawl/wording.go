package crawl

import (
	"fmt"
	"strings"
)

// wording is what a publisher reads about a cause.
type wording struct{ title, message, fix string }

// In returns the problem with its texts in Polish for "pl", and otherwise in English.
func (p Problem) In(lang string) Problem {
	texts := english
	if lang == "pl" {
		texts = polish
	}
	w := texts[p.Cause]
	p.Title, p.Message, p.Fix = w.title, w.message, w.fix
	if p.Cause == Blocked {
		if p.Paste == "" {
			p.Fix = texts[blockedForGood].fix
		}
		p.Message = fmt.Sprintf(p.Message, p.Line, p.RobotsURL, p.Rule)
		p.Fix = strings.TrimSpace(p.Fix + "\n" + p.Paste)
	}
	return p
}

// blockedForGood keys the fix for a robots.txt that no added lines can mend.
const blockedForGood Cause = "blocked-for-good"

var english = map[Cause]wording{
	Blocked: {
		"Blocked by robots.txt",
		"Line %d of %s keeps our crawler out: “%s”.",
		"Add these lines at the end of robots.txt, then check again. They let in our crawler and no other.",
	},
	blockedForGood: {fix: "Remove that line from robots.txt, or exempt Mediapartners-Trafny from it, then check again."},
	RobotsUnreachable: {
		"robots.txt cannot be fetched",
		"The request for /robots.txt fails, and without its rules our crawler reads nothing.",
		"Make /robots.txt answer with status 200, or with 404 if you have no such file, then check again.",
	},
	AddressRefused: {
		"Address refused",
		"The site is at a private address or an unusual port, where our crawler may not go.",
		"Publish the site at a public address. If it is the operator's own, the operator can verify it and start the server with --crawl-private and its range, such as --crawl-private 127.0.0.0/8.",
	},
	DNSOrTLS: {
		"DNS or TLS error",
		"The site's name is not found in DNS, or its certificate is not accepted.",
		"Check the DNS records of both the www and the bare name, and that the certificate is valid for them and sent with its whole chain.",
	},
	Firewall: {
		"Firewall or bot challenge",
		"A firewall, a rate limit or a bot challenge turns our crawler away.",
		"Set a secret header in the site's settings and let requests that carry it through the firewall, or allow the user agent Mediapartners-Trafny.",
	},
	LoginNeeded: {
		"Login needed",
		"Our crawler gets a login or consent page in place of the text.",
		"Set a secret header in the site's settings and show the text to requests that carry it, or push the text through the API, or exclude these paths.",
	},
	ServerError: {
		"Server error",
		"The server answers with an error, too slowly or not at all.",
		"Look in the server's log for requests from Mediapartners-Trafny. Our crawler tries again by itself, at growing intervals.",
	},
	RedirectTrouble: {
		"Redirect trouble",
		"These pages redirect in a circle, more than 5 times, or to an address that is outside the site or excluded.",
		"Make each page answer without cookies, at its own address or at another on this site. If the site has moved, add its new address as a site.",
	},
	TooLarge: {
		"Page too large",
		"These pages have more than 5 MiB of HTML, or their elements are nested too deeply.",
		"Move embedded pictures, scripts and data into files of their own, or push the text through the API.",
	},
	NoText: {
		"No text",
		"These pages are not HTML, or hold no text until a script has run. Our crawler runs no scripts.",
		"Render the text on the server, or push it through the API. Declaring the site's topics helps meanwhile.",
	},
	NotFound: {
		"Page not found",
		"Ads are asked for at addresses that the server does not know.",
		"Take the tag off your error page. If these pages open in a browser, make the server answer them with status 200.",
	},
	Unread: {
		"Still unread after a week",
		"These pages have asked for ads for over a week and have never been read, so their ads fit only loosely.",
		"Mend the site's other problems, and shorten any Crawl-delay in robots.txt. Pages that must stay closed can be pushed through the API, or excluded.",
	},
}

var polish = map[Cause]wording{
	Blocked: {
		"Blokada w robots.txt",
		"Wiersz %d pliku %s nie wpuszcza naszego robota: „%s”.",
		"Dopisz te wiersze na końcu pliku robots.txt i sprawdź ponownie. Wpuszczą naszego robota i żadnego innego.",
	},
	blockedForGood: {fix: "Usuń ten wiersz z pliku robots.txt albo wyłącz spod niego robota Mediapartners-Trafny i sprawdź ponownie."},
	RobotsUnreachable: {
		"Nie można pobrać robots.txt",
		"Żądanie pliku /robots.txt kończy się błędem, a bez jego reguł nasz robot niczego nie czyta.",
		"Zadbaj, by /robots.txt odpowiadał kodem 200 (albo 404, jeśli nie masz tego pliku), i sprawdź ponownie.",
	},
	AddressRefused: {
		"Niedozwolony adres",
		"Witryna działa pod adresem prywatnym albo na nietypowym porcie, gdzie nasz robot nie ma wstępu.",
		"Udostępnij witrynę pod adresem publicznym. Jeśli należy do operatora, może on ją zweryfikować i uruchomić serwer z opcją --crawl-private i jej zakresem, np. --crawl-private 127.0.0.0/8.",
	},
	DNSOrTLS: {
		"Błąd DNS lub TLS",
		"Nazwy witryny nie ma w DNS albo jej certyfikat jest nieprawidłowy.",
		"Sprawdź rekordy DNS nazwy z www i bez www oraz to, czy certyfikat jest dla nich ważny i wysyłany z całym łańcuchem.",
	},
	Firewall: {
		"Zapora lub test antybotowy",
		"Naszego robota zatrzymuje zapora, limit żądań albo test antybotowy.",
		"Ustaw tajny nagłówek w ustawieniach witryny i przepuszczaj przez zaporę żądania, które go mają, albo dopuść klienta Mediapartners-Trafny.",
	},
	LoginNeeded: {
		"Wymagane logowanie",
		"Zamiast treści nasz robot dostaje stronę logowania albo prośbę o zgodę.",
		"Ustaw tajny nagłówek w ustawieniach witryny i pokazuj treść żądaniom, które go mają, przesyłaj treść przez API albo wyklucz te ścieżki.",
	},
	ServerError: {
		"Błąd serwera",
		"Serwer odpowiada błędem, zbyt wolno albo wcale.",
		"Poszukaj w dzienniku serwera żądań od Mediapartners-Trafny. Nasz robot sam ponawia próby, w coraz dłuższych odstępach.",
	},
	RedirectTrouble: {
		"Kłopot z przekierowaniem",
		"Te strony przekierowują w kółko, więcej niż 5 razy albo pod adres wykluczony lub spoza witryny.",
		"Zadbaj, by każda strona odpowiadała bez ciasteczek, pod własnym adresem albo innym w tej witrynie. Jeśli witryna się przeniosła, dodaj jej nowy adres jako witrynę.",
	},
	TooLarge: {
		"Zbyt duża strona",
		"Te strony mają ponad 5 MiB kodu HTML albo zbyt głęboko zagnieżdżone elementy.",
		"Przenieś osadzone obrazy, skrypty i dane do osobnych plików albo przesyłaj treść przez API.",
	},
	NoText: {
		"Brak tekstu",
		"Te strony nie są w formacie HTML albo nie mają tekstu, dopóki nie zadziała skrypt. Nasz robot nie uruchamia skryptów.",
		"Generuj treść na serwerze albo przesyłaj ją przez API. Do tego czasu pomoże podanie tematów witryny.",
	},
	NotFound: {
		"Nie znaleziono strony",
		"O reklamy proszą adresy, których serwer nie zna.",
		"Usuń kod reklam ze strony błędu. Jeśli te strony otwierają się w przeglądarce, zadbaj, by serwer odpowiadał na nie kodem 200.",
	},
	Unread: {
		"Nieprzeczytane od tygodnia",
		"Te strony od ponad tygodnia proszą o reklamy, a nie udało się ich przeczytać, więc reklamy pasują do nich tylko z grubsza.",
		"Rozwiąż pozostałe problemy witryny i skróć Crawl-delay w robots.txt, jeśli go używasz. Strony, które muszą pozostać zamknięte, możesz przesyłać przez API albo wykluczyć.",
	},
}
