FROM python:3.11-slim

COPY . /source
RUN pip install --no-cache-dir /source && rm -r /source \
    && useradd --create-home termweave && install -d -o termweave /data

USER termweave
# The kernels are compiled for the processor that they run on, so they go beside the data.
ENV TERMWEAVE_DATA_DIR=/data NUMBA_CACHE_DIR=/data/kernels
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["termweave"]
CMD ["serve", "--host", "0.0.0.0"]
