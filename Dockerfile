# nacred, with its modules compiled. This file is untested: it has not been built. See docs/hosting.md.
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /out/ ./cmd/nacre ./cmd/nacred && mkdir /data

FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /out/ /usr/local/bin/
COPY --from=build --chown=65532:65532 /data /data
# The two commands share this cache. It is for the builder's kind of processor; another compiles its own.
ENV XDG_CACHE_HOME=/home/nonroot/.cache
RUN ["/usr/local/bin/nacre", "warm"]
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["/usr/local/bin/nacred", "--data", "/data"]
CMD ["--listen", "0.0.0.0:8080"]
