# From the top of a clone: docker build -f deploy/Dockerfile -t trafny .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY cmd cmd
COPY internal internal
COPY robots robots
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w" -o /out/trafny ./cmd/trafny && mkdir /out/data

FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /out/trafny /usr/local/bin/trafny
COPY --from=build --chown=65532:65532 /out/data /data
# The volume holds the database, the spool and the model.
ENV TRAFNY_DATA=/data XDG_CACHE_HOME=/data/cache TRAFNY_LISTEN=:8080
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["trafny"]
CMD ["serve"]
