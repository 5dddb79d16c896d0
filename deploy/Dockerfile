# From the repository's root: docker build --file deploy/Dockerfile --tag matchbox .
FROM python:3.14-slim

# "[atari]" adds the Atari 2600 games. Their ROMs are then in the image, so do not publish it.
ARG EXTRAS=""
# On Linux, PyPI's torch brings its own CUDA libraries, so a GPU needs no other base image.
RUN --mount=type=bind,target=/source \
    pip install --no-cache-dir "/source${EXTRAS}" \
    && useradd --uid 1000 --create-home matchbox \
    && install --directory --owner matchbox --mode 700 /data

USER 1000
ENV MATCHBOX_DATA_DIR=/data NUMBA_CACHE_DIR=/data/compiled
WORKDIR /data
VOLUME /data
ENTRYPOINT ["matchbox"]
CMD ["run"]
