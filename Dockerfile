FROM python:3.13-slim AS build
WORKDIR /source
COPY pyproject.toml constraints.txt README.md ./
COPY api api
COPY clients/js/client.js clients/js/
COPY levels levels
COPY schemas schemas
RUN python -m venv --without-pip /opt/flipgames \
    && python -m pip --python /opt/flipgames/bin/python install --no-cache-dir --constraint constraints.txt ".[mcp,png,redis]"

FROM python:3.13-slim
COPY --from=build /opt/flipgames /opt/flipgames
RUN useradd --uid 10001 flipgames && install --directory --owner flipgames /data
USER 10001
WORKDIR /data
ENV PATH=/opt/flipgames/bin:$PATH FLIPGAMES_HOST=0.0.0.0 \
    FLIPGAMES_READY_FILE=/dev/shm/flipgames.url
EXPOSE 8000
# The ready file holds the address that the server really took, whatever set it.
HEALTHCHECK --interval=15s --timeout=5s --start-period=10s \
    CMD ["python", "-c", "import os, urllib.request as r; url = open(os.environ['FLIPGAMES_READY_FILE']).read().strip(); r.build_opener(r.ProxyHandler({})).open(url + '/healthz')"]
ENTRYPOINT ["flipgames"]
CMD ["serve"]
