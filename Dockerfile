# One image for all four services: `roomy serve NAME` and `roomy migrate`. It leaves out the trial model.
ARG NODE_IMAGE=node:22-bookworm-slim
ARG PYTHON_IMAGE=python:3.11-slim-bookworm

FROM ${NODE_IMAGE} AS web
WORKDIR /src/web
COPY services/gateway/web/package.json services/gateway/web/package-lock.json services/gateway/web/.npmrc ./
RUN npm ci --include=dev --no-audit --no-fund
COPY services/gateway/web ./
RUN npm run build

FROM ${PYTHON_IMAGE} AS dependencies
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PATH=/opt/roomy/bin:$PATH
COPY requirements.txt /opt/
# The official images ship the standard library without bytecode, and a read-only container could never cache it.
RUN python -m compileall -q -x '/(test|tests|site-packages|lib2to3)/' "$(python -c 'import os; print(os.path.dirname(os.__file__))')" \
    && python -m venv /opt/roomy \
    && /opt/roomy/bin/pip install --no-deps --only-binary :all: --requirement /opt/requirements.txt

FROM dependencies AS package
WORKDIR /src
COPY . .
COPY --from=web /src/roomy_gateway/static services/gateway/roomy_gateway/static
# The build hook would only make the browser app again.
RUN HATCH_BUILD_NO_HOOKS=true pip install --no-deps --root /package .

FROM dependencies
LABEL org.opencontainers.image.title=Roomy
COPY --from=package /package/opt/roomy /opt/roomy
# Numeric, so that Kubernetes can check runAsNonRoot.
USER 10001:10001
# Without a cap, glibc keeps a heap for each thread that gRPC and the search index have ever used.
ENV ROOMY_HOST=0.0.0.0 ROOMY_METRICS_PORT=9464 HOME=/tmp MALLOC_ARENA_MAX=2
EXPOSE 8000 9464 50051 50052
ENTRYPOINT ["roomy"]
CMD ["--help"]
