package robots

// A message is the text of a finding in each language.
type message struct {
	code            string
	severity        Severity
	english, polish wording
}

// A wording says what is wrong and what to do, with {1}, {2}… for the details.
type wording struct{ says, fix string }

// Findings about the whole file.
var (
	msgHTML = &message{"html", SeverityError,
		wording{"This is an HTML page, not a robots.txt. Crawlers find no rules in it, and may read the whole site.",
			"Serve a plain text file at /robots.txt, or answer 404 there."},
		wording{"To strona HTML, a nie plik robots.txt. Roboty nie znajdą w niej reguł i mogą czytać całą witrynę.",
			"Udostępnij pod adresem /robots.txt zwykły plik tekstowy albo zwracaj tam kod 404."}}
	msgMarkup = &message{"html", SeverityError,
		wording{"This line is HTML. Crawlers skip markup, and a tag beside a rule spoils the rule.",
			"Remove all HTML, and serve the file as plain text."},
		wording{"Ten wiersz to HTML. Roboty pomijają znaczniki, a znacznik obok reguły ją psuje.",
			"Usuń cały HTML i udostępniaj plik jako zwykły tekst."}}
	msgUTF16 = &message{"utf-16", SeverityError,
		wording{"The file is saved as UTF-16 (“Unicode” in Notepad) or UTF-32. Crawlers read only UTF-8, so they find no rules in it.",
			"Save it again with the encoding UTF-8."},
		wording{"Plik zapisano w UTF-16 (w Notatniku: „Unicode”) lub UTF-32. Roboty czytają tylko UTF-8, więc nie znajdą w nim reguł.",
			"Zapisz go ponownie w kodowaniu UTF-8."}}
	msgRichText = &message{"rich-text", SeverityError,
		wording{"The file is saved as rich text (RTF), whose formatting codes spoil the rules.",
			"Save it again as plain text."},
		wording{"Plik zapisano jako tekst sformatowany (RTF), a kody formatowania psują reguły.",
			"Zapisz go ponownie jako zwykły tekst."}}
	msgTooLarge = &message{"too-large", SeverityError,
		wording{"The file is over 500 KiB. Crawlers ignore this line and all below it.",
			"Shorten the file: replace lists of pages with their folder, or with a * pattern."},
		wording{"Plik przekracza 500 KiB. Roboty pomijają ten wiersz i wszystkie następne.",
			"Skróć plik: zastąp listy stron ich katalogiem albo wzorcem z *."}}
	msgMore = &message{"more", SeverityNote,
		wording{"Further findings of the kind “{1}” are not listed.",
			"Correct those that are, and check the file again."},
		wording{"Dalszych uwag typu „{1}” nie wymieniono.",
			"Popraw wymienione i sprawdź plik ponownie."}}
)

// Findings about how a line is written.
var (
	msgLongLine = &message{"long-line", SeverityWarning,
		wording{"Google reads only the first 16,663 bytes of a line.",
			"Shorten the line, or split it into several rules."},
		wording{"Google czyta tylko pierwsze 16 663 bajty wiersza.",
			"Skróć wiersz albo podziel go na kilka reguł."}}
	msgInvisible = &message{"invisible-character", SeverityError,
		wording{"The line has an invisible character, {1}, which crawlers take for part of the text.",
			"Type the line again instead of pasting it."},
		wording{"W wierszu jest niewidoczny znak {1}, który roboty biorą za część tekstu.",
			"Wpisz ten wiersz od nowa, zamiast go wklejać."}}
	msgTypo = &message{"typo", SeverityWarning,
		wording{"“{1}” is a misspelling of “{2}”. Trafny forgives it, but not every crawler does.",
			"Write “{3}”."},
		wording{"„{1}” to błędny zapis „{2}”. Trafny go zrozumie, ale nie każdy robot to potrafi.",
			"Napisz „{3}”."}}
	msgBadTypo = &message{"typo", SeverityError,
		wording{"Crawlers do not know “{1}”, and skip the line.",
			"Write “{2}”."},
		wording{"Roboty nie znają „{1}” i pomijają ten wiersz.",
			"Napisz „{2}”."}}
	msgNoColon = &message{"missing-colon", SeverityWarning,
		wording{"The colon is missing. Trafny and Google forgive that, but not every crawler does.",
			"Write “{1}”."},
		wording{"Brakuje dwukropka. Trafny i Google sobie z tym poradzą, ale nie każdy robot to potrafi.",
			"Napisz „{1}”."}}
	msgUnknown = &message{"unknown-line", SeverityWarning,
		wording{"Crawlers do not understand “{1}”, and skip it.",
			"Write a rule as “Disallow: /path”, and start a comment with #."},
		wording{"Roboty nie rozumieją wiersza „{1}” i go pomijają.",
			"Regułę zapisz jako „Disallow: /ścieżka”, a komentarz zacznij od #."}}
	msgOneLine = &message{"joined-lines", SeverityError,
		wording{"A rule stands on the User-agent line, where crawlers do not see it.",
			"Put each rule on a line of its own."},
		wording{"Reguła stoi w wierszu User-agent, gdzie roboty jej nie widzą.",
			"Umieść każdą regułę w osobnym wierszu."}}
	msgNoindex = &message{"noindex", SeverityError,
		wording{"Noindex is no part of robots.txt, and Google has ignored it since 2019. The page can still be listed in search results.",
			`Remove the line. Put <meta name="robots" content="noindex"> in the page, and leave it open to crawlers so that they see the tag.`},
		wording{"Noindex nie jest częścią robots.txt, a Google pomija go od 2019 roku. Strona nadal może trafić do wyników wyszukiwania.",
			`Usuń ten wiersz. Dodaj do strony <meta name="robots" content="noindex"> i nie blokuj jej, żeby roboty zobaczyły ten znacznik.`}}
	msgSitemap = &message{"sitemap-url", SeverityError,
		wording{"Crawlers ignore a sitemap that is not given by its full URL.",
			"Write it like “Sitemap: https://example.com/sitemap.xml”."},
		wording{"Roboty pomijają mapę witryny, jeśli nie podano jej pełnego adresu.",
			"Zapisz ją na wzór „Sitemap: https://example.com/sitemap.xml”."}}
	msgCrawlDelay = &message{"crawl-delay", SeverityError,
		wording{"“{1}” is not a number of seconds, so crawlers ignore it.",
			"Write just the number, as in “Crawl-delay: 5”."},
		wording{"„{1}” nie jest liczbą sekund, więc roboty to pomijają.",
			"Podaj samą liczbę, np. „Crawl-delay: 5”."}}
)

// Findings about a rule's path.
var (
	msgNoSlash = &message{"missing-slash", SeverityWarning,
		wording{"The path does not start with a slash. Trafny reads it as {1} and stays out, but Google's crawlers ignore the rule.",
			"Write “Disallow: {1}”."},
		wording{"Ścieżka nie zaczyna się od ukośnika. Trafny czyta ją jako {1} i tam nie wchodzi, ale roboty Google pomijają tę regułę.",
			"Napisz „Disallow: {1}”."}}
	msgAllowNoSlash = &message{"missing-slash", SeverityWarning,
		wording{"The path does not start with a slash. Trafny reads it as {1}, but Google's crawlers ignore the rule.",
			"Write “Allow: {1}”."},
		wording{"Ścieżka nie zaczyna się od ukośnika. Trafny czyta ją jako {1}, ale roboty Google pomijają tę regułę.",
			"Napisz „Allow: {1}”."}}
	msgFilePath = &message{"missing-slash", SeverityError,
		wording{"“{1}” is written like a path on a disk, and matches no page.",
			"Write “{2}”."},
		wording{"„{1}” wygląda jak ścieżka na dysku i nie pasuje do żadnej strony.",
			"Napisz „{2}”."}}
	msgFullURL = &message{"full-url", SeverityError,
		wording{"A rule takes a path, not a full URL, so this one matches nothing.",
			"Write “{1}”, in the robots.txt of that host."},
		wording{"Reguła przyjmuje ścieżkę, a nie pełny adres, więc ta do niczego nie pasuje.",
			"Napisz „{1}” w pliku robots.txt tego hosta."}}
	msgQuoted = &message{"quoted-path", SeverityError,
		wording{"Crawlers take the quotation marks for part of the path, so the rule matches nothing.",
			"Write “{1}”."},
		wording{"Roboty biorą cudzysłów za część ścieżki, więc reguła do niczego nie pasuje.",
			"Napisz „{1}”."}}
	msgSpace = &message{"space-in-path", SeverityWarning,
		wording{"“{1}” is read as one path with a space in it, which Google matches to no page.",
			"Give each path a line of its own, and write a space within a path as %20."},
		wording{"„{1}” to dla robotów jedna ścieżka ze spacją, której Google nie dopasuje do żadnej strony.",
			"Podaj każdą ścieżkę w osobnym wierszu, a spację w ścieżce zapisz jako %20."}}
	msgNotUTF8 = &message{"not-utf-8", SeverityError,
		wording{"“{1}” is not in UTF-8, so it does not match addresses with these letters.",
			"Save the file again with the encoding UTF-8."},
		wording{"Ścieżki „{1}” nie zapisano w UTF-8, więc nie pasuje do adresów z tymi literami.",
			"Zapisz plik ponownie w kodowaniu UTF-8."}}
	msgFragment = &message{"fragment", SeverityWarning,
		wording{"# starts a comment, so crawlers read only “{1}”.",
			"Remove the rule: what follows # in an address never reaches the server. If it is a comment, put a space before it."},
		wording{"Znak # zaczyna komentarz, więc roboty czytają tylko „{1}”.",
			"Usuń regułę: część adresu po # nigdy nie trafia do serwera. Jeśli to komentarz, poprzedź go spacją."}}
	msgDollar = &message{"dollar-inside", SeverityNote,
		wording{"$ marks the end of an address only at the end of a rule. Here it stands for a dollar sign.",
			"If you meant the end of the address, remove what follows it."},
		wording{"Znak $ oznacza koniec adresu tylko na końcu reguły. Tutaj jest zwykłym znakiem dolara.",
			"Jeśli chodzi o koniec adresu, usuń to, co stoi po nim."}}
	msgPrefix = &message{"prefix", SeverityNote,
		wording{"This blocks every path that starts with {1}: {1}file.html as well as {1}/.",
			"For the folder alone, write “Disallow: {1}/”. For the one page, write “Disallow: {1}$”."},
		wording{"Reguła blokuje każdą ścieżkę zaczynającą się od {1}: nie tylko {1}/, ale też {1}file.html.",
			"Dla samego katalogu napisz „Disallow: {1}/”, a dla jednej strony „Disallow: {1}$”."}}
	msgEmptyAllow = &message{"empty-allow", SeverityNote,
		wording{"An Allow with no path does nothing.",
			"To allow everything, write “Allow: /”. To allow nothing, write “Disallow: /”."},
		wording{"Allow bez ścieżki niczego nie zmienia.",
			"Aby zezwolić na wszystko, napisz „Allow: /”. Aby wszystko zablokować, napisz „Disallow: /”."}}
	msgOverridden = &message{"shadowed", SeverityWarning,
		wording{"This rule never applies: line {1}, “{2}”, covers the same pages and wins. The longer rule wins, and Allow wins a tie.",
			"Remove the one that you do not mean."},
		wording{"Ta reguła nigdy nie działa: wiersz {1}, „{2}”, obejmuje te same strony i ma pierwszeństwo. Wygrywa dłuższa reguła, a przy równej długości Allow.",
			"Usuń tę z nich, która jest niezamierzona."}}
	msgRedundant = &message{"redundant", SeverityNote,
		wording{"This rule adds nothing: line {1}, “{2}”, already covers it.",
			"Remove it, or narrow line {1} if that covers too much."},
		wording{"Ta reguła nic nie wnosi: obejmuje ją już wiersz {1}, „{2}”.",
			"Usuń ją albo zawęź wiersz {1}, jeśli obejmuje zbyt wiele."}}
)

// Findings about groups and the names of crawlers.
var (
	msgNoGroup = &message{"no-group", SeverityError,
		wording{"No User-agent line stands above this one, so it binds no crawler.",
			"Put “User-agent: *” above it."},
		wording{"Nad tym wierszem nie ma wiersza User-agent, więc nie dotyczy on żadnego robota.",
			"Wstaw nad nim „User-agent: *”."}}
	msgSharedGroup = &message{"shared-group", SeverityWarning,
		wording{"No Allow or Disallow follows this line, so its crawler shares the rules of the one on line {1}. Neither a blank line nor Crawl-delay ends a group.",
			"To leave this crawler free, put an empty “Disallow:” below this line."},
		wording{"Po tym wierszu nie ma Allow ani Disallow, więc tego robota obowiązują reguły robota z wiersza {1}. Ani pusty wiersz, ani Crawl-delay nie kończy grupy.",
			"Aby nie ograniczać tego robota, wstaw pod tym wierszem puste „Disallow:”."}}
	msgNoAgent = &message{"agent-name", SeverityError,
		wording{"“{1}” names no crawler: a name starts with a letter, and * works only by itself.",
			"Write “User-agent: *” for all crawlers, or one crawler's exact name."},
		wording{"„{1}” nie wskazuje żadnego robota: nazwa zaczyna się od litery, a * działa tylko samodzielnie.",
			"Napisz „User-agent: *” dla wszystkich robotów albo podaj dokładną nazwę jednego."}}
	msgAgentName = &message{"agent-name", SeverityError,
		wording{"No major crawler answers to “{1}”: a name must match in full.",
			"Write “User-agent: {2}”."},
		wording{"Żaden ze znanych robotów nie reaguje na nazwę „{1}”: nazwa musi zgadzać się w całości.",
			"Napisz „User-agent: {2}”."}}
	msgAgentCut = &message{"agent-cut", SeverityWarning,
		wording{"Crawlers read only “{1}” here, and ignore the rest of the line.",
			"Give each crawler a User-agent line of its own, with its one-word name."},
		wording{"Roboty czytają tu tylko „{1}”, a resztę wiersza pomijają.",
			"Podaj każdego robota w osobnym wierszu User-agent, jego jednowyrazową nazwą."}}
	msgAdsOnly = &message{"ads-only", SeverityNote,
		wording{"A group for {1} binds ad crawlers alone, and shuts nobody else out. With no “User-agent: *” group, every crawler that the file does not name may read the whole site.",
			"If only ad crawlers should read the site, add “User-agent: *” with “Disallow: /” below it."},
		wording{"Grupa dla {1} dotyczy tylko robotów reklamowych i nikogo innego nie blokuje. Bez grupy „User-agent: *” każdy robot niewymieniony w pliku może czytać całą witrynę.",
			"Jeśli witrynę mają czytać tylko roboty reklamowe, dodaj „User-agent: *”, a pod nim „Disallow: /”."}}
	msgAdsBlocked = &message{"ads-blocked", SeverityWarning,
		wording{"This rule shuts out {1}, so ads cannot be matched to what the pages say.",
			"To let it in, add “User-agent: {1}” with “{2}” below it, and repeat there the rules that should still bind it."},
		wording{"Ta reguła blokuje robota {1}, więc reklam nie da się dopasować do treści stron.",
			"Aby go wpuścić, dodaj „User-agent: {1}”, pod nim „{2}”, i powtórz tam reguły, które nadal mają go obowiązywać."}}
)
