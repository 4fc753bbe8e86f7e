# Build from the repository's root: docker build -f docker/Dockerfile -t pagesieve .
FROM python:3.13-slim

RUN --mount=type=bind,target=/source pip install --no-cache-dir "/source[cluster]"

# A new volume takes its owner from this folder.
RUN useradd --create-home --uid 1000 pagesieve && install -d -o pagesieve -g pagesieve /workspace
USER 1000
WORKDIR /workspace

# The encoder is part of the image, so that no container fetches it, and workers need no internet.
ENV PAGESIEVE_CACHE=/home/pagesieve/.cache/pagesieve
ARG HF_ENDPOINT=https://huggingface.co
RUN python -c "import pagesieve; pagesieve.Model.load().require_encoder()"

EXPOSE 8000
# `serve` needs the index, which `solr start` creates on the Solr that PAGESIEVE_SOLR names.
CMD ["sh", "-c", "pagesieve solr start && exec pagesieve serve --host 0.0.0.0"]
