FROM python:3.11-slim AS build
WORKDIR /src
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY cli cli
COPY client client
COPY engine engine
COPY process process
COPY server server
COPY web web
RUN python -m venv /opt/buzzroom
RUN /opt/buzzroom/bin/pip install --no-cache-dir -c constraints.txt .

FROM python:3.11-slim
COPY --from=build /opt/buzzroom /opt/buzzroom
RUN install -d -o 10001 -g 10001 /data
USER 10001:10001
ENV BUZZROOM_DATA=/data BUZZROOM_PORT=8000 BUZZROOM_JSON_LOGS=true
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=20s CMD ["/opt/buzzroom/bin/python", "-c", "import os, urllib.request; urllib.request.urlopen(f'http://127.0.0.1:{os.environ[\"BUZZROOM_PORT\"]}/livez')"]
ENTRYPOINT ["/opt/buzzroom/bin/buzzroom"]
CMD ["serve"]
