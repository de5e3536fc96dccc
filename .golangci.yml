version: "2"
run:
  allow-parallel-runners: true
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    # The rows of docs/architecture.md. Each rule covers its row and all those above it,
    # and denies them that row's packages, so a package imports only from rows above its own.
    depguard:
      rules:
        robots:
          files: ["**/robots/*.go", "!$test"]
          allow: [$gostd]
        words:
          files: ["**/internal/{market,words,tally}/*.go", "!$test"]
          deny:
            - pkg: github.com/trafny/trafny/internal/words$
            - pkg: github.com/trafny/trafny/internal/tally$
        page:
          files: ["**/internal/{market,words,tally,page,encoder,modelhub,adfile,adstxt,picture,offer,sheet,locale,geo,gate,datadir}/*.go", "!$test"]
          deny:
            - pkg: github.com/trafny/trafny/internal/page$
            - pkg: github.com/trafny/trafny/internal/encoder$
            - pkg: github.com/trafny/trafny/internal/modelhub$
            - pkg: github.com/trafny/trafny/internal/adfile$
            - pkg: github.com/trafny/trafny/internal/adstxt$
            - pkg: github.com/trafny/trafny/internal/picture$
            - pkg: github.com/trafny/trafny/internal/offer$
            - pkg: github.com/trafny/trafny/internal/sheet$
            - pkg: github.com/trafny/trafny/internal/locale$
            - pkg: github.com/trafny/trafny/internal/geo$
            - pkg: github.com/trafny/trafny/internal/gate$
            - pkg: github.com/trafny/trafny/internal/datadir$
        topic:
          files: ["**/internal/{market,words,tally,page,encoder,modelhub,adfile,adstxt,picture,offer,sheet,locale,geo,gate,datadir,topic,auction,traffic}/*.go", "!$test"]
          deny:
            - pkg: github.com/trafny/trafny/internal/topic$
            - pkg: github.com/trafny/trafny/internal/auction$
            - pkg: github.com/trafny/trafny/internal/traffic$
        store:
          files: ["**/internal/{market,words,tally,page,encoder,modelhub,adfile,adstxt,picture,offer,sheet,locale,geo,gate,datadir,topic,auction,traffic,store,fetch,mail}/*.go", "!$test"]
          deny:
            - pkg: github.com/trafny/trafny/internal/store$
            - pkg: github.com/trafny/trafny/internal/fetch$
            - pkg: github.com/trafny/trafny/internal/mail$
        crawl:
          files: ["**/internal/{market,words,tally,page,encoder,modelhub,adfile,adstxt,picture,offer,sheet,locale,geo,gate,datadir,topic,auction,traffic,store,fetch,mail,crawl,catalog,ledger,gallery}/*.go", "!$test"]
          deny:
            - pkg: github.com/trafny/trafny/internal/crawl$
            - pkg: github.com/trafny/trafny/internal/catalog$
            - pkg: github.com/trafny/trafny/internal/ledger$
            - pkg: github.com/trafny/trafny/internal/gallery$
        decide:
          files: ["**/internal/{market,words,tally,page,encoder,modelhub,adfile,adstxt,picture,offer,sheet,locale,geo,gate,datadir,topic,auction,traffic,store,fetch,mail,crawl,catalog,ledger,gallery,decide,backup}/*.go", "!$test"]
          deny:
            - pkg: github.com/trafny/trafny/internal/decide$
            - pkg: github.com/trafny/trafny/internal/backup$
        serve:
          files: ["**/internal/{market,words,tally,page,encoder,modelhub,adfile,adstxt,picture,offer,sheet,locale,geo,gate,datadir,topic,auction,traffic,store,fetch,mail,crawl,catalog,ledger,gallery,decide,backup,serve,manage}/*.go", "!$test"]
          deny:
            - pkg: github.com/trafny/trafny/internal/serve$
            - pkg: github.com/trafny/trafny/internal/manage$
        panel:
          files: ["**/internal/{market,words,tally,page,encoder,modelhub,adfile,adstxt,picture,offer,sheet,locale,geo,gate,datadir,topic,auction,traffic,store,fetch,mail,crawl,catalog,ledger,gallery,decide,backup,serve,manage,panel,api}/*.go", "!$test"]
          deny:
            - pkg: github.com/trafny/trafny/internal/panel$
            - pkg: github.com/trafny/trafny/internal/api$
        app:
          files: ["**/internal/{market,words,tally,page,encoder,modelhub,adfile,adstxt,picture,offer,sheet,locale,geo,gate,datadir,topic,auction,traffic,store,fetch,mail,crawl,catalog,ledger,gallery,decide,backup,serve,manage,panel,api,app}/*.go", "!$test"]
          deny:
            - pkg: github.com/trafny/trafny/internal/app$
        demo:
          files: ["**/internal/{market,words,tally,page,encoder,modelhub,adfile,adstxt,picture,offer,sheet,locale,geo,gate,datadir,topic,auction,traffic,store,fetch,mail,crawl,catalog,ledger,gallery,decide,backup,serve,manage,panel,api,app,demo,doctor}/*.go", "!$test"]
          deny:
            - pkg: github.com/trafny/trafny/internal/demo$
            - pkg: github.com/trafny/trafny/internal/doctor$
        cli:
          files: ["**/internal/{market,words,tally,page,encoder,modelhub,adfile,adstxt,picture,offer,sheet,locale,geo,gate,datadir,topic,auction,traffic,store,fetch,mail,crawl,catalog,ledger,gallery,decide,backup,serve,manage,panel,api,app,demo,doctor,cli}/*.go", "!$test"]
          deny:
            - pkg: github.com/trafny/trafny/internal/cli$
  exclusions:
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
