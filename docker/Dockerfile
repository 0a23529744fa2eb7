FROM python:3.12-slim

COPY . /source
RUN pip install --no-cache-dir /source && rm -r /source \
    && useradd --create-home --uid 1000 graphtrust

USER graphtrust
# The installed package is read-only for this user, so compiled kernels are cached here.
ENV NUMBA_CACHE_DIR=/home/graphtrust/.cache/numba
RUN mkdir /home/graphtrust/.cache
WORKDIR /files
ENTRYPOINT ["graphtrust"]
CMD ["--help"]
