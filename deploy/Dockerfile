# Build from the top of the repository: docker build -f deploy/Dockerfile -t headwater .

FROM node:24.16.0-alpine AS portal
WORKDIR /src/portal
COPY portal/package.json portal/package-lock.json portal/.npmrc ./
RUN npm ci
COPY . /src
RUN npm run build

FROM golang:1.26.8-alpine AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
COPY --from=portal /src/server/portal/built server/portal/built
ARG VERSION=dev
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X main.version=${VERSION}" -o /headwater ./cmd/headwater

FROM alpine:3.22.1
# PostgreSQL runs only in the embedded profile, when HEADWATER_POSTGRES_URL is unset.
RUN apk add --no-cache postgresql17 \
    && adduser -D -u 10001 headwater \
    && install -d -o headwater -m 700 /data
COPY --from=build /headwater /usr/local/bin/headwater
USER 10001
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=3s --start-period=60s \
    CMD ["wget", "-q", "-O", "/dev/null", "http://127.0.0.1:8080/readyz"]
ENTRYPOINT ["headwater"]
CMD ["serve", "--listen", "0.0.0.0:8080", "--data-dir", "/data"]
