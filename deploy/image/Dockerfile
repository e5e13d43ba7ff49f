# docker build --file deploy/image/Dockerfile --tag partwise .
# For training on a GPU, add --build-arg EXTRA=cuda.
FROM python:3.11-slim-trixie AS base
ENV PATH=/opt/partwise/bin:$PATH HOME=/tmp PYTHONUNBUFFERED=1

FROM base AS build
ARG EXTRA
ENV UV_PROJECT_ENVIRONMENT=/opt/partwise UV_PYTHON_DOWNLOADS=never UV_COMPILE_BYTECODE=1
WORKDIR /source
RUN python -m venv /opt/uv && /opt/uv/bin/pip install --no-cache-dir uv==0.14.0
COPY pyproject.toml uv.lock ./
RUN /opt/uv/bin/uv sync --frozen --no-cache --no-dev ${EXTRA:+--extra=$EXTRA} --no-install-project
COPY . .
RUN /opt/uv/bin/uv sync --frozen --no-cache --no-dev ${EXTRA:+--extra=$EXTRA} --no-editable
RUN install deploy/image/probe /opt/partwise/bin \
    && cp deploy/image/sitecustomize.py /opt/partwise/lib/python3.*/site-packages
RUN python deploy/image/compile_kernels.py && chmod -R a+rX /opt/partwise

FROM base
# A new named volume takes the owner of the folder that it covers.
RUN useradd --uid 10001 --user-group --no-create-home --home-dir /tmp partwise \
    && install -d -o 10001 -g 10001 /var/lib/partwise
COPY --from=build /opt/partwise /opt/partwise
USER 10001:10001
WORKDIR /var/lib/partwise
ENTRYPOINT ["partwise"]
CMD ["--help"]
