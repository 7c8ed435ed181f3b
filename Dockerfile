FROM python:3.15-slim

WORKDIR /src
COPY pyproject.toml constraints.txt hatch_build.py README.md LICENSE ./
COPY fsm fsm
COPY skullbot skullbot
RUN pip install --no-cache-dir --constraint constraints.txt .

# /data holds the embedded Redis, for a container that is given no SKULLBOT_REDIS_URL.
RUN useradd --uid 10001 skullbot && install -d -o skullbot -m 700 /data
USER 10001
WORKDIR /data
ENV SKULLBOT_DATA_DIR=/data SKULLBOT_HOST=0.0.0.0 SKULLBOT_PORT=8080

# The empty ProxyHandler keeps HTTP_PROXY from applying to this request.
HEALTHCHECK --interval=10s --timeout=5s --start-period=10s \
    CMD ["python", "-c", "import os, urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:' + os.environ['SKULLBOT_PORT'] + '/healthz')"]
ENTRYPOINT ["skullbot"]
CMD ["run"]
