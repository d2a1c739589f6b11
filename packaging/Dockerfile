# From the repository's root: docker build -f packaging/Dockerfile -t askdb .
FROM debian:12-slim AS page
WORKDIR /source
COPY scripts/dependencies.sh scripts/
RUN scripts/dependencies.sh install page
WORKDIR /source/web
COPY web/package.json web/package-lock.json ./
RUN npm ci --no-audit --no-fund --ignore-scripts --include=dev
COPY web ./
RUN npm run build

FROM debian:12-slim AS build
WORKDIR /source
COPY scripts/dependencies.sh scripts/
RUN scripts/dependencies.sh install build engines
COPY meson.build meson_options.txt ./
COPY bench bench
COPY include include
COPY tools tools
COPY src src
COPY --from=page /source/web/dist/page.pack web/dist/
RUN meson setup build -Dbuildtype=release -Dpostgres=enabled -Dmysql=enabled \
    && ninja -C build askdb \
    && strip build/askdb

FROM debian:12-slim
# Debian removes a version from its archive when it publishes a fix, so none is pinned.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        ca-certificates curl libcurl4 libedit2 libglib2.0-0 libhiredis0.14 libjansson4 libjwt0 \
        libmariadb3 libmicrohttpd12 libpg-query1504.0 libpq5 libsodium23 libsqlite3-0 libssl3 \
        libstemmer0d libyaml-0-2 tzdata zlib1g \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home --home-dir /var/lib/askdb askdb
COPY --from=build /source/build/askdb /usr/local/bin/askdb
USER 10001
WORKDIR /var/lib/askdb
VOLUME /var/lib/askdb
ENV HOME=/var/lib/askdb ASKDB_LISTEN=0.0.0.0 ASKDB_PORT=8000
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=15s --start-period=30s \
    CMD ["sh", "-c", "curl -fsS --noproxy '*' \"http://127.0.0.1:$ASKDB_PORT/health\" || exit 1"]
ENTRYPOINT ["askdb"]
CMD ["serve"]
