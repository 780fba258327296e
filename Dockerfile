FROM python:3.11-slim AS build
RUN python -m venv /opt/dst
COPY . /source
RUN /opt/dst/bin/pip install --no-cache-dir --constraint /source/requirements.lock "/source[postgres]"
# The encoder goes into the image, so that a container needs no model hub.
RUN /opt/dst/bin/python -c "import shutil; from ontology_store.encoder import default_encoder; \
shutil.copytree(default_encoder().folder, '/opt/dst/encoder')" && chmod -R a+rX /opt/dst/encoder

FROM python:3.11-slim
COPY --from=build /opt/dst /opt/dst
ENV PATH=/opt/dst/bin:$PATH DST_ENCODER=/opt/dst/encoder
RUN useradd --uid 10001 --create-home dst && install --directory --owner dst /data
USER dst
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --start-period=30s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/readyz', timeout=5)"]
ENTRYPOINT ["dst"]
CMD ["serve", "--host", "0.0.0.0"]
